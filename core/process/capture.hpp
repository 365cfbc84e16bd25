#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "disk/file.hpp"
#include "process/spawn.hpp"

namespace tokgate {

struct Captured {
  bool succeeded = false;
  std::string out{};
  std::string err{};
};

/// For output to go to. Unlike a pipe it never fills up, so neither side waits for the other.
File nameless_file();

/// Runs a program from PATH, with no shell, to its end. Throws if it can't be started.
Captured capture(std::vector<std::string> words, std::string_view input = {},
                 const ProcessOptions& options = {});

}  // namespace tokgate
