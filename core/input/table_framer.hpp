#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/pieces.hpp"

namespace tokgate {

/// Finds Markdown tables among other lines. Foreign lines between rows don't end a table, since
/// standard error runs into standard output.
class TableFramer {
 public:
  explicit TableFramer(PieceSink& sink) : sink_(sink) {}

  void take(const Line& line);
  /// Passes on the line that is held back because it may be a header.
  void flush();
  void finish();

 private:
  struct Table {
    std::vector<std::string> columns;
    std::uint64_t line = 0;
    bool closes_rows = true;  ///< Its lines end with a bar.
    bool has_rows = false;
    bool after_gap = false;
  };

  void begin_table(const HeldLine& header);
  bool offer_row(const Line& line);
  bool offer(std::uint32_t kind, const std::vector<std::string_view>& cells, std::uint64_t line);
  void end_table();

  PieceSink& sink_;
  std::optional<HeldLine> held_;
  /// Only a table that a plugin claimed.
  std::optional<Table> table_;
};

}  // namespace tokgate
