#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tokgate {

struct Line {
  std::string_view text;
  std::uint64_t number = 0;
  bool unterminated = false;
  bool is_marked = false;
  std::uint64_t marks = 0;  ///< What PieceSink::marks_in gives for `text`, if it is marked.
};

/// A copy of a line that outlives the call which brought it. It keeps no marks.
struct HeldLine {
  HeldLine() = default;
  explicit HeldLine(const Line& line)
      : text(line.text), number(line.number), unterminated(line.unterminated) {}
  Line line() const { return {text, number, unterminated}; }

  std::string text;
  std::uint64_t number = 0;
  bool unterminated = false;
};

using LineSink = std::function<void(const Line&)>;

}  // namespace tokgate
