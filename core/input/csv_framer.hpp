#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "input/table.hpp"

namespace tokgate {

/// Finds tables separated by commas, semicolons or tabs among other lines, as a tool wrote them
/// or as a spreadsheet saved them again.
class CsvFramer {
 public:
  /// `again` gets the lines that were held for an open quote, but turned out to be no row.
  CsvFramer(PieceSink& sink, LineSink again) : sink_(sink), again_(std::move(again)) {}

  bool may_take(std::string_view text) const {
    // No header starts with a digit, and most lines of a log do.
    return (table_ || (!text.empty() && !sdk::is_digit(text.front()))) && may_belong(text);
  }
  /// False if the line turns out to be no part of a claimed table.
  bool take(const Line& line);
  /// Whether a quoted cell goes on below the last line. If so, each line goes to continue_row.
  bool is_in_quotes() const { return !open_row_.empty(); }
  void continue_row(const Line& line);
  void finish();

 private:
  bool may_belong(std::string_view text) const;
  bool take_header(const Line& line);
  bool ends_table(const std::vector<std::string>& names) const;
  bool take_row(const Line& line);
  bool looks_cut(std::string_view last_cell) const;
  void resolve_marks(std::vector<std::string>& cells);
  void give_up_row();

  PieceSink& sink_;
  LineSink again_;
  std::vector<HeldLine> open_row_;
  bool may_hold_ = true;
  std::optional<Table> table_;
  char separator_ = ',';
  std::uint16_t header_tabs_ = 0;
  bool after_gap_ = false;
  /// The fewest decimals that a row has ended with, where it had any.
  std::optional<std::size_t> last_decimals_;
  /// The fewest digits that a row has ended with, where it ended with a whole number.
  std::optional<std::size_t> last_digits_;
  bool seen_empty_last_cell_ = false;
  bool seen_decimal_point_ = false;
  std::set<std::size_t> decimal_comma_columns_;
};

}  // namespace tokgate
