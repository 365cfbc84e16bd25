#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "context/tool_words.hpp"
#include "input/line.hpp"

namespace tokgate {

/// The signs of a crash in one input, less those that a model wrote.
class Crashes {
 public:
  struct Sign {
    std::uint64_t line = 0;
    bool is_fatal = false;  ///< Otherwise the run may still complete.
    bool after_text = false;
  };

  explicit Crashes(const ToolWords& tools) : tools_(tools) {}

  /// Every sign has one of these.
  static std::vector<std::string> markers(const ToolWords& tools);
  /// For a line with a crash marker, before it is offered to plugins.
  void consider(const Line& line);
  /// A command line, or a piece that a plugin claimed.
  void take_output(std::uint64_t line) { last_output_ = line; }
  /// Any other line.
  void take_text(const Line& line) {
    if (line.text.empty()) return;
    last_text_ = line.number;
    if (line.text.starts_with("Exception ignored")) ignored_ = line.number;
  }
  /// See generated_text in plugin.h.
  void forget_generated(std::uint64_t first_line);

  const std::vector<Sign>& signs() const { return signs_; }

 private:
  const ToolWords& tools_;
  std::vector<Sign> signs_;
  std::uint64_t last_output_ = 0;
  std::uint64_t last_text_ = 0;
  std::uint64_t ignored_ = 0;  ///< Python goes on after the traceback below this line.
};

}  // namespace tokgate
