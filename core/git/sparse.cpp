#include "git/sparse.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "process/spawn.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

// Most checkouts plainly aren't sparse, and then git needn't be started, or even installed. In a
// linked worktree .git is a file, and only git can tell.
bool may_be_sparse(const fs::path& top) {
  std::error_code ignored;
  return fs::is_regular_file(top / ".git", ignored) ||
         fs::exists(top / ".git/info/sparse-checkout", ignored);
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
  const fs::path top = work_tree_top(whole);
  if (!may_be_sparse(top)) return;
  const fs::path inner = whole.lexically_relative(top);
  const std::string listing = tracked_in(top, inner);
  std::size_t absent = 0;
  for (const std::string_view entry : sdk::split(listing, {"\0", 1})) {
    if (!entry.starts_with("S ") || !entry.ends_with(".json")) continue;
    const fs::path file = top / entry.substr(2);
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
