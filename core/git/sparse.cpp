#include "git/sparse.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "process/spawn.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

// The top of the work tree that holds `path`, unless that is plainly whole: most are, and then
// git needn't be started, or even installed.
std::optional<fs::path> top_if_maybe_sparse(fs::path path) {
  std::error_code ignored;
  for (; path.has_relative_path(); path = path.parent_path()) {
    const fs::file_status status = fs::status(path / ".git", ignored);
    if (!fs::exists(status)) continue;
    if (fs::is_directory(status) && !fs::exists(path / ".git/info/sparse-checkout", ignored)) break;
    return path;
  }
  return std::nullopt;
}

// Each name has a letter and a space in front; S is for a file that the checkout skips.
std::string tracked_in(const fs::path& top, const fs::path& inner) {
  try {
    return capture({"git", "-C", top, "--literal-pathspecs", "ls-files", "-z", "-t", "--", inner})
        .out;
  } catch (const Error&) {
    // Without git, nothing can tell.
    return {};
  }
}

}  // namespace

void require_checked_out(const std::string& folder) {
  std::error_code ignored;
  fs::path whole = fs::weakly_canonical(fs::absolute(folder, ignored), ignored);
  if (!whole.has_filename()) whole = whole.parent_path();
  const std::optional<fs::path> top = top_if_maybe_sparse(whole);
  if (!top) return;
  const fs::path inner = whole.lexically_relative(*top);
  const std::string listing = tracked_in(*top, inner);
  std::size_t absent = 0;
  for (const std::string_view entry : sdk::split(listing, {"\0", 1})) {
    if (!entry.starts_with("S ") || !entry.ends_with(".json")) continue;
    const fs::path file = *top / entry.substr(2);
    if (file.parent_path() == whole && !fs::exists(file, ignored)) ++absent;
  }
  if (absent == 0) return;
  throw Error({folder},
              fmt::format("git tracks {} of this baseline that the sparse checkout leaves out",
                          counted(absent, "record")),
              fmt::format("run `git sparse-checkout add {}` at the top of the work tree",
                          shell_quoted(inner.string())));
}

}  // namespace tokgate
