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

/// A line that outlives the call which brought it.
struct HeldLine {
  HeldLine() = default;
  explicit HeldLine(const Line& line)
      : text(line.text),
        number(line.number),
        unterminated(line.unterminated),
        is_marked(line.is_marked),
        marks(line.marks) {}
  Line line() const { return {text, number, unterminated, is_marked, marks}; }

  std::string text;
  std::uint64_t number = 0;
  bool unterminated = false;
  bool is_marked = false;  ///< Whoever changes `text` clears it.
  std::uint64_t marks = 0;
};

using LineSink = std::function<void(const Line&)>;

}  // namespace tokgate
