#pragma once

#include <optional>

#include "input/table.hpp"

namespace tokgate {

/// Finds Markdown tables among other lines. Foreign lines between rows don't end a table, since
/// standard error runs into standard output.
class MarkdownFramer {
 public:
  explicit MarkdownFramer(PieceSink& sink) : sink_(sink) {}

  void take(const Line& line);
  /// Passes on the line that is held back because it may be a header.
  void flush();
  void finish();

 private:
  void begin_table(const HeldLine& header);
  bool offer_row(const Line& line);

  PieceSink& sink_;
  std::optional<HeldLine> held_;
  std::optional<Table> table_;
  bool closes_rows_ = true;  ///< The table's lines end with a bar.
  bool after_gap_ = false;
};

}  // namespace tokgate
