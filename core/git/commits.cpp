#include "git/commits.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/folder.hpp"
#include "git/program.hpp"

namespace tokgate {

std::string commit_of_work_tree(const std::string& ignored_folder) {
  namespace fs = std::filesystem;
  // Without --no-optional-locks, it would write to the index.
  std::vector<std::string> status{"--no-optional-locks",  "status", "--porcelain",
                                  "--untracked-files=no", "--",     ":/"};
  const fs::path inner = fs::absolute(ignored_folder.empty() ? "." : ignored_folder)
                             .lexically_normal()
                             .lexically_relative(work_tree_top(fs::current_path()));
  if (!ignored_folder.empty() && *inner.begin() != ".." && inner != ".")
    status.push_back(":(top,literal,exclude)" + inner.string());
  try {
    return git(status).empty() ? git_line({"rev-parse", "--verify", "HEAD"}) : "";
  } catch (const Error&) {
    return {};
  }
}

std::string commit_title(const std::string& commit) {
  return fmt::format("{} ({})", short_commit(commit),
                     git_line({"log", "-1", "--no-show-signature", "--format=%s", commit, "--"}));
}

std::string first_parent(const std::string& commit) {
  return first_line(capture({"git", "rev-parse", "--verify", "--quiet", commit + "^"}).out);
}

bool is_ancestor(const std::string& older, const std::string& newer) {
  return capture({"git", "merge-base", "--is-ancestor", older, newer}).succeeded;
}

std::vector<std::string> bisection_candidates(const std::string& bad,
                                              std::span<const std::string> good) {
  std::vector<std::string> words{"rev-list", "--bisect-all", bad, "--not"};
  append_range(words, good);
  words.emplace_back("--");
  const std::string listing = git(words);
  std::vector<std::string> commits;
  for (const std::string_view line : sdk::split(listing, "\n")) {
    if (!line.empty()) commits.emplace_back(line.substr(0, line.find(' ')));
  }
  return commits;
}

}  // namespace tokgate
