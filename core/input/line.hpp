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
  std::uint16_t tabs = 0;  ///< That were trimmed from its start. They may stand for empty cells.
  bool is_marked = false;
  std::uint64_t marks = 0;  ///< What PieceSink::marks_in gives for `text`, if it is marked.
};

/// A copy of a line that outlives the call which brought it. It keeps no marks.
struct HeldLine {
  HeldLine() = default;
  explicit HeldLine(const Line& line)
      : text(line.text), number(line.number), unterminated(line.unterminated), tabs(line.tabs) {}
  Line line() const { return {text, number, unterminated, tabs}; }

  std::string text;
  std::uint64_t number = 0;
  bool unterminated = false;
  std::uint16_t tabs = 0;
};

using LineSink = std::function<void(const Line&)>;

}  // namespace tokgate
