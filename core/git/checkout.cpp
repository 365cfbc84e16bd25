#include "git/checkout.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "disk/tree.hpp"
#include "disk/writing.hpp"
#include "git/program.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view nul("\0", 1);

// A submodule's own work tree may be gone, so git is given one that it won't use.
std::vector<std::string> in_repository(const std::string& git_dir,
                                       std::initializer_list<std::string> words) {
  std::vector<std::string> all{"--git-dir=" + git_dir, "--work-tree=."};
  all.insert(all.end(), words);
  return all;
}

Captured ask(const std::string& git_dir, std::initializer_list<std::string> words) {
  std::vector<std::string> all = in_repository(git_dir, words);
  all.insert(all.begin(), "git");
  return capture(std::move(all), {}, {.unset = repository_variables});
}

std::string path_in(const std::string& git_dir, const std::string& name) {
  return fs::absolute(git_line(in_repository(git_dir, {"rev-parse", "--git-path", name}),
                               {.unset = repository_variables}));
}

// By path.
std::map<std::string, std::string> submodule_names(const CheckoutPart& part) {
  constexpr std::string_view prefix = "submodule.";
  const std::string listing =
      ask(part.git_dir, {"config", "-z", "--blob", part.commit + ":.gitmodules", "--get-regexp",
                         R"(^submodule\..*\.path$)"})
          .out;
  std::map<std::string, std::string> names;
  for (const std::string_view entry : sdk::split(listing, nul)) {
    const std::size_t end = entry.find(".path\n");
    if (end != npos && end > prefix.size())
      names.emplace(sdk::after(entry, "\n"), entry.substr(prefix.size(), end - prefix.size()));
  }
  return names;
}

std::vector<CheckoutPart> submodules_of(const CheckoutPart& parent, const fs::path& top) {
  std::vector<CheckoutPart> parts;
  for (const auto& [path, name] : submodule_names(parent)) {
    // "160000 commit ID\tPATH"
    const std::string entry = ask(parent.git_dir, {"--literal-pathspecs", "ls-tree", "--full-tree",
                                                   parent.commit, "--", path})
                                  .out;
    if (!entry.starts_with("160000 ")) continue;
    CheckoutPart part{path_in(parent.git_dir, "modules/" + name),
                      std::string(sdk::before(sdk::after(entry, " commit "), "\t")),
                      fs::path(parent.path) / path};
    if (!is_folder(part.git_dir)) part.git_dir = top / part.path / ".git";
    if (!disk().has(part.git_dir)) continue;
    if (!ask(part.git_dir, {"cat-file", "-e", part.commit}).succeeded) {
      throw Error(fmt::format("{} needs the commit {} of its submodule {}, which this clone lacks",
                              short_commit(parent.commit), short_commit(part.commit), part.path),
                  fmt::format("fetch it: git -C {} fetch origin {}",
                              shell_quoted((top / part.path).string()), part.commit));
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

void check_out_part(const CheckoutPart& part, const fs::path& folder) {
  constexpr std::size_t sha1_digits = 40;
  make_folder(folder);
  const fs::path own = folder / ".git";
  ProcessOptions there{folder,
                       {{"GIT_DEFAULT_HASH", part.commit.size() == sha1_digits ? "sha1" : "sha256"},
                        {"GIT_DEFAULT_REF_FORMAT", "files"}},
                       repository_variables};
  git({"init", "--quiet", "--template="}, {}, there);
  replace_file(own / "objects/info/alternates", path_in(part.git_dir, "objects") + "\n");
  replace_file(own / "HEAD", part.commit + "\n");
  replace_file(
      own / "packed-refs",
      ask(part.git_dir, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}).out);
  if (const std::string shallow = path_in(part.git_dir, "shallow"); disk().has(shallow))
    fs::copy_file(shallow, own / "shallow");
  // A build that fetches submodules itself finds them from here.
  if (const std::string url = ask(part.git_dir, {"config", "remote.origin.url"}).out; !url.empty())
    git({"config", "remote.origin.url", std::string(sdk::before(url, "\n"))}, {}, there);
  // Through the user's repository, which knows its filters, and where a partial clone's files are.
  there.environment["GIT_INDEX_FILE"] = own / "index";
  git(in_repository(part.git_dir,
                    {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false", "-c",
                     "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "read-tree",
                     "--no-recurse-submodules", "--reset", "-u", part.commit}),
      {}, there);
}

}  // namespace

std::vector<CheckoutPart> checkout_parts(const std::string& commit) {
  const fs::path top = git_line({"rev-parse", "--show-toplevel"});
  std::vector<CheckoutPart> parts{{git_line({"rev-parse", "--absolute-git-dir"}), commit}};
  for (std::size_t i = 0; i < parts.size(); ++i) append_range(parts, submodules_of(parts[i], top));
  return parts;
}

void check_out(std::span<const CheckoutPart> parts, const std::string& folder) {
  for (const CheckoutPart& part : parts) check_out_part(part, fs::path(folder) / part.path);
}

}  // namespace tokgate
