#pragma once

#include <optional>
#include <string>
#include <vector>

#include "input/markdown_framer.hpp"

namespace tokgate {

/// Finds tables that are drawn with box characters, or with +, - and |. All other lines, and those
/// of a table that nobody claims, go to `next`.
class BoxFramer {
 public:
  BoxFramer(PieceSink& sink, MarkdownFramer& next) : sink_(sink), next_(next) {}

  void take(const Line& line) {
    const bool may_begin = line.text.starts_with('+') || line.text.starts_with('\xE2');
    state_ == State::outside && !may_begin ? next_.take(line) : consider(line);
  }
  void finish();

 private:
  enum class State { outside, header, rows, foreign };

  void consider(const Line& line);
  void take_rule(const Line& line);
  void begin_table(const Line& rule);
  void take_row(const Line& line);
  void end_row();

  PieceSink& sink_;
  MarkdownFramer& next_;
  State state_ = State::outside;
  std::vector<HeldLine> header_;
  std::optional<Table> table_;
  std::vector<std::string> row_;
  std::uint64_t row_line_ = 0;
  bool wraps_ = false;  ///< A header with heavy bars: long cells continue on the next line.
  bool is_ascii_ = false;
  bool after_rule_ = false;
};

}  // namespace tokgate
