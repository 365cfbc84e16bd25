// Calling the `git` program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "process/spawn.hpp"

namespace tokgate {

/// The variables by which git, as in a hook, is told to use another repository than the one here.
inline const std::vector<std::string> repository_variables{
    "GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
    "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"};

inline std::string first_line(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

/// What it prints. Throws if it fails.
std::string git(std::vector<std::string> words, std::string_view input = {},
                const ProcessOptions& options = {});

/// The first line of that.
std::string git_line(std::vector<std::string> words, const ProcessOptions& options = {});

bool is_shallow_clone();

}  // namespace tokgate
