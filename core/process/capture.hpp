#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tokgate {

struct Captured {
  bool succeeded = false;
  std::string out{};
  std::string err{};
};

/// Runs a program from PATH, with no shell, to its end. Throws if it can't be started.
Captured capture(std::vector<std::string> words, std::string_view input = {});

}  // namespace tokgate
