#include "input/csv_framer.hpp"

#include <algorithm>
#include <utility>

#include "base/charset.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

using sdk::decimals_of;

constexpr Charset separators(",;\t");
constexpr Charset name_characters = Charset("_ \"-/().%[]#@+").with_letters_and_digits();

struct Split {
  std::vector<std::string> cells;
  bool in_quotes = false;  ///< The line ends there.
};

// A spreadsheet pads every row to the widest, so empty cells past `width` go.
Split split_cells(std::string_view text, char separator, std::size_t width) {
  Split split{{{}}};
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string& cell = split.cells.back();
    if (text[i] == separator && !split.in_quotes) {
      split.cells.emplace_back();
    } else if (split.in_quotes && text.substr(i, 2) == "\"\"") {
      cell += text[i++];
    } else if (text[i] == '"' && (split.in_quotes || sdk::trim(cell).empty())) {
      split.in_quotes = !split.in_quotes;
    } else {
      cell += text[i];
    }
  }
  for (std::string& cell : split.cells) cell = std::string(sdk::trim(cell));
  while (split.cells.size() > width && split.cells.back().empty()) split.cells.pop_back();
  return split;
}

// The separator of a line that starts with plain names; 0 for any other line. Nearly every line of
// a log fails within its first few characters.
[[gnu::flatten]] char header_separator(std::string_view text) {
  constexpr std::string_view pandas_index = "Unnamed: 0";
  constexpr int enough_names = 4;

  if (text.starts_with('[') || text.starts_with("# ")) return 0;
  char separator = 0;
  int names = 0;
  for (const char c : text.substr(text.starts_with(pandas_index) ? pandas_index.size() : 0)) {
    // Any script's letters, but not the lines of a drawn box, which start with this byte.
    if (name_characters.has(c) || (static_cast<unsigned char>(c) >= 0x80 && c != '\xE2')) continue;
    if (!separators.has(c) || (separator != 0 && separator != c)) return 0;
    separator = c;
    if (++names == enough_names) break;
  }
  return separator;
}

// 4 520,48 in France, and 4'520.48 in Switzerland.
void ungroup(std::string& cell) {
  const std::string_view whole = std::string_view(cell).substr(0, cell.find_first_of(".,"));
  if (sdk::is_grouped(whole, ' ') || sdk::is_grouped(whole, '\''))
    std::erase_if(cell, [](char c) { return c == ' ' || c == '\''; });
}

// The mark in a number such as 1,234 or 1.234, which may stand for decimals or thousands; or 0.
char ambiguous_mark(std::string_view cell) {
  const char mark = sdk::contains(cell, ",") ? ',' : '.';
  return sdk::is_grouped(cell, mark) && cell.find(mark) == cell.rfind(mark) ? mark : '\0';
}

}  // namespace

bool CsvFramer::may_belong(std::string_view text) const {
  if (table_ && (text.empty() || text.find(separator_) != npos || text.starts_with('"')))
    return !text.starts_with('|');
  return header_separator(text) != 0;
}

bool CsvFramer::take(const Line& line) {
  if (line.text.find_first_not_of(",;\t\"") == npos) {
    after_gap_ = true;
    return table_ && !line.text.empty();
  }
  if (take_header(line)) return true;
  if (!table_) return false;
  if (separator_ != '\t' || line.tabs == header_tabs_) return take_row(line);
  // Trimming took unnamed first columns from the header, or empty first cells from this row. Where
  // the cells fit as they are, the tabs were only indentation.
  const std::size_t cells = split_cells(line.text, '\t', 0).cells.size();
  if (line.tabs < header_tabs_ && cells == table_->width() + header_tabs_ - line.tabs) {
    table_->add_first_columns(cells - table_->width());
    header_tabs_ = line.tabs;
  }
  if (line.tabs <= header_tabs_ || cells >= table_->width()) return take_row(line);
  const std::string text = std::string(line.tabs - header_tabs_, '\t').append(line.text);
  return take_row({text, line.number, line.unterminated, header_tabs_});
}

// An unclaimed line of names may head another table, or be a row whose run gave no figure.
bool CsvFramer::ends_table(const std::vector<std::string>& names) const {
  const auto is_no_figure = [](const std::string& name) {
    return sdk::is_among(sdk::lowercase(name), {"oom", "n/a", "nan", "-"});
  };
  const auto is_column = [&](const std::string& name) { return table_->has_column(name); };
  return table_ && std::ranges::none_of(names, is_no_figure) &&
         (after_gap_ || std::ranges::any_of(names, is_column));
}

bool CsvFramer::take_header(const Line& line) {
  const char separator = header_separator(line.text);
  if (separator == 0) return false;
  const std::vector<std::string> names = split_cells(line.text, separator, 0).cells;
  const auto is_figure = [](const std::string& name) {
    const bool is_percentile = sdk::contains(name, "%(") || sdk::contains(name, "th ");
    return !name.empty() && sdk::is_digit(name.front()) && !is_percentile;
  };
  if (names.size() < 2 || std::ranges::any_of(names, is_figure)) return false;
  auto table = Table::open(sink_, "csv", {names.begin(), names.end()}, line.number);
  if (!table) {
    // People put a space behind a comma, and another table would have rows that don't fit anyway.
    const bool is_prose =
        table_ && names.size() != table_->width() && sdk::contains(line.text, ", ");
    if (!is_prose && ends_table(names)) replace_table(table_);
    return false;
  }
  replace_table(table_, std::move(table));
  separator_ = separator;
  header_tabs_ = line.tabs;
  after_gap_ = false;
  return true;
}

bool CsvFramer::take_row(const Line& line) {
  const std::size_t width = table_->width();
  auto [cells, in_quotes] = split_cells(line.text, separator_, width);
  if (in_quotes && may_hold_ && !line.unterminated && cells.size() <= width) {
    open_row_.emplace_back(line);
    return true;
  }
  // Trimming the line took the tabs before its empty last cells.
  if (separator_ == '\t' && !line.unterminated && 2 * cells.size() > width && cells.size() < width)
    cells.resize(width);
  const bool open_end = line.unterminated && !line.text.ends_with('"');
  const bool cut = in_quotes || (open_end && cells.size() == width && looks_cut(cells.back()));
  if (!cut) {
    if (cells.size() == width) resolve_marks(cells);
    if (table_->offer({cells.begin(), cells.end()}, line.number)) {
      seen_empty_last_cell_ = seen_empty_last_cell_ || cells.back().empty();
      if (const std::size_t decimals = decimals_of(cells.back()))
        last_decimals_ = std::min(last_decimals_.value_or(decimals), decimals);
      if (const std::size_t digits = cells.back().size();
          decimals_of(cells.back()) == 0 && digits > 0)
        last_digits_ = std::min(last_digits_.value_or(digits), digits);
      return true;
    }
    if (cells.size() == width) return false;
  }
  // Standard error runs into the table, and its lines have commas too.
  if (cells.front().find_first_of("=[]{}:") != npos) return false;
  const bool is_quoted = line.text.starts_with('"') || (in_quotes && cells.size() > 2);
  const bool has_figures =
      cells.size() > 2 && sdk::parse_plain(cells[1]) && sdk::parse_plain(cells[2]);
  const bool is_row = is_quoted
                          ? !after_gap_ || cells.size() > 2
                          : !after_gap_ && (open_end || has_figures || 2 * cells.size() > width);
  if (is_row)
    table_->refuse(cut || (open_end && cells.size() < width) ? 0 : cells.size(), line.number);
  return is_row;
}

void CsvFramer::continue_row(const Line& line) {
  constexpr std::size_t max_lines = 1000;
  open_row_.emplace_back(line);
  const auto quotes = std::ranges::count(line.text, '"');
  // Inside a cell, quotes come in pairs. So this is the next row, and the one above was cut off.
  const bool is_row = quotes > 0 && quotes % 2 == 0 &&
                      split_cells(line.text, separator_, 0).cells.size() == table_->width();
  if (is_row || open_row_.size() == max_lines) return give_up_row();
  if (quotes % 2 == 0) return;
  std::string text;
  for (const HeldLine& held : open_row_) text.append(held.text).append("\n");
  text.pop_back();
  const Split row = split_cells(text, separator_, table_->width());
  if (row.cells.size() != table_->width()) return give_up_row();
  // The lines stay apart until the row ends, since they may yet be handed back.
  if (row.in_quotes) return;
  const std::uint64_t number = std::exchange(open_row_, {}).front().number;
  take_row({text, number, line.unterminated});
}

void CsvFramer::give_up_row() {
  const std::vector<HeldLine> lines = std::exchange(open_row_, {});
  const bool held_before = std::exchange(may_hold_, false);
  for (const HeldLine& held : lines) again_(held.line());
  may_hold_ = held_before;
}

void CsvFramer::finish() {
  give_up_row();
  replace_table(table_);
}

// Whole files often lack their last line end too. So a last cell counts as cut off only if it has
// fewer decimals or digits than those above it.
bool CsvFramer::looks_cut(std::string_view last_cell) const {
  if (last_cell.empty() && seen_empty_last_cell_) return false;
  if (last_cell.find_first_not_of("0123456789.,") != npos || last_cell == "0") return false;
  if (!last_decimals_ && last_digits_) return last_cell.size() < *last_digits_;
  return decimals_of(last_cell) < last_decimals_.value_or(2);
}

// Tells whether the mark in 1,234 or 1.234 stands for decimals or thousands, from the file's
// unambiguous numbers: one file has one locale.
void CsvFramer::resolve_marks(std::vector<std::string>& cells) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    std::string& cell = cells[column];
    ungroup(cell);
    const std::size_t decimals = decimals_of(cell);
    if (decimals == 0 || ambiguous_mark(cell) != 0 || sdk::is_grouped(cell, ',') ||
        !sdk::parse_number(cell))
      continue;
    const bool has_point = cell[cell.size() - decimals - 1] == '.';
    // 0,1 may be a list of devices, unless semicolons show that commas are for decimals.
    seen_decimal_point_ = seen_decimal_point_ || has_point;
    if (!has_point && (cell.size() > 3 || separator_ == ';')) decimal_comma_columns_.insert(column);
  }
  if (seen_decimal_point_ == !decimal_comma_columns_.empty()) return;
  // One column of cells such as "16,32" may be a setting's list, beside figures such as 45.123.
  const bool points_group =
      !seen_decimal_point_ && (separator_ == ';' || decimal_comma_columns_.size() > 1);
  for (std::string& cell : cells) {
    const char mark = ambiguous_mark(cell);
    if (mark == ',' && !seen_decimal_point_) {
      cell[cell.find(mark)] = '.';
    } else if (mark == ',' || (mark == '.' && points_group)) {
      std::erase(cell, mark);
    }
  }
}

}  // namespace tokgate
