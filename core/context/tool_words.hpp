// What the plugins declare about their tools: programs, flags and lines.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tokgate/plugin.h"

namespace tokgate {

class ToolWords {
 public:
  /// `kind` is a TOKGATE_WORD_ constant. One that only a later ABI has is ignored.
  void add(std::uint32_t kind, const std::string& glob);
  bool has(std::uint32_t kind, std::string_view text) const;
  /// For each glob of that kind, the longest text that every match contains.
  std::vector<std::string> markers(std::uint32_t kind) const;

  std::vector<std::string> programs;

 private:
  std::array<std::vector<std::string>, TOKGATE_WORD_FATAL_LINE + 1> globs_;
};

}  // namespace tokgate
