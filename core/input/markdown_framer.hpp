#pragma once

#include <optional>
#include <string>

#include "input/table.hpp"

namespace tokgate {

/// Finds Markdown tables among other lines. Foreign lines between rows don't end a table, since
/// standard error runs into standard output.
class MarkdownFramer {
 public:
  explicit MarkdownFramer(PieceSink& sink) : sink_(sink) {}

  void take(const Line& line) {
    if (held_ || line.text.empty() || line.text.front() == '|' || line.text.back() == '|')
      return consider(line);
    sink_.line(line);
  }
  /// Passes on the line that is held back because it may be a header.
  void flush() {
    if (held_) release();
  }
  void finish();

 private:
  void consider(const Line& line);
  void release();
  void begin_table(const Line& header);
  bool offer_row(const Line& line);

  PieceSink& sink_;
  std::optional<Line> held_;
  std::string held_text_;  ///< Used again and again, since a server's log has many such lines.
  std::optional<Table> table_;
  bool closes_rows_ = true;  ///< The table's lines end with a bar.
  bool after_gap_ = false;
};

}  // namespace tokgate
