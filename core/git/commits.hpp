// Questions about the history of the repository that holds the working directory.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace tokgate {

/// HEAD, if no tracked file outside `ignored_folder` differs from it. Otherwise empty, as it is
/// outside a repository.
std::string commit_of_work_tree(const std::string& ignored_folder = "");

/// "3f2a9c1b07de (Tile the kernel)".
std::string commit_title(const std::string& commit);

/// Empty for a root commit.
std::string first_parent(const std::string& commit);

bool is_ancestor(const std::string& older, const std::string& newer);

/// `bad` and those of its ancestors that no good commit has. Those that halve them best come first.
std::vector<std::string> bisection_candidates(const std::string& bad,
                                              std::span<const std::string> good);

}  // namespace tokgate
