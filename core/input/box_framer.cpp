#include "input/box_framer.hpp"

#include <algorithm>
#include <utility>

#include "base/charset.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

bool is_bar(std::string_view character) { return sdk::is_among(character, {"|", "│", "┃", "║"}); }

bool is_rule(std::string_view text) {
  static constexpr Charset of_rules("+-=:|");
  if (text.size() < 3) return false;
  if (of_rules.covers(text)) return sdk::contains(text, "+-") || sdk::contains(text, "+=");
  if (is_bar(first_character(text))) return false;
  for (; !text.empty(); text.remove_prefix(first_character(text).size())) {
    if (!is_within(code_point(first_character(text)), {{0x2500, 0x257F}})) return false;
  }
  return true;
}

bool has_cells(std::string_view text) { return !text.empty() && is_bar(first_character(text)); }

// The cells of a row, and then the text behind its last bar, which is empty unless the line is cut
// off.
std::vector<std::string> cells_of(std::string_view text) {
  const bool is_ascii = text.starts_with('|');
  std::vector<std::string> cells;
  for (; !text.empty(); text.remove_prefix(first_character(text).size())) {
    const std::string_view character = first_character(text);
    if (is_bar(character) && (character == "|") == is_ascii) {
      cells.emplace_back();
    } else {
      cells.back() += character;
    }
  }
  for (std::string& cell : cells) cell = std::string(sdk::trim(cell));
  return cells;
}

void continue_cells(std::vector<std::string>& cells, const std::vector<std::string>& more) {
  cells.resize(std::max(cells.size(), more.size()));
  for (std::size_t i = 0; i < more.size(); ++i) add_sentence(cells[i], more[i]);
}

}  // namespace

void BoxFramer::consider(const Line& line) {
  constexpr std::size_t max_header_lines = 8;
  if (is_rule(line.text)) {
    take_rule(line);
    after_rule_ = true;
    return;
  }
  after_rule_ = false;
  if (!has_cells(line.text)) {
    // Only a bottom border ends a box, since standard error may run into it.
    if (state_ != State::rows || is_ascii_) finish();
    end_row();
    return next_.take(line);
  }
  if (state_ == State::outside && line.text.starts_with("┃")) state_ = State::header;
  if (state_ == State::rows && line.text.starts_with('|') == is_ascii_) return take_row(line);
  if (state_ == State::rows || header_.size() == max_header_lines) finish();
  if (state_ != State::header) return next_.take(line);
  header_.emplace_back(line);
}

void BoxFramer::take_rule(const Line& line) {
  if (state_ == State::header && has_cells(header_.back().text)) return begin_table(line);
  const std::string_view corner = first_character(line.text);
  const bool is_top = sdk::is_among(corner, {"┌", "┏", "╭", "╔", "╒"}) ||
                      (corner == "+" && (after_rule_ || state_ == State::outside));
  if (is_top) {
    finish();
    state_ = State::header;
    header_.emplace_back(line);
    return;
  }
  const bool is_claimed = state_ == State::rows;
  end_row();
  if (state_ == State::header || sdk::is_among(corner, {"└", "┗", "╰", "╚", "╘"})) finish();
  if (!is_claimed) next_.take(line);
}

void BoxFramer::begin_table(const Line& rule) {
  std::vector<std::string> columns;
  std::uint64_t first_line = 0;
  for (const HeldLine& held : header_) {
    if (!has_cells(held.text) || is_rule(held.text)) continue;
    if (first_line == 0) first_line = held.number;
    continue_cells(columns, cells_of(held.text));
  }
  wraps_ = header_.back().text.starts_with("┃");
  is_ascii_ = header_.back().text.starts_with('|');
  next_.finish();
  if (columns.size() > 2)
    table_ = Table::open(sink_, "box", {columns.begin(), columns.end() - 1}, first_line);
  if (table_) {
    header_.clear();
    state_ = State::rows;
    return;
  }
  finish();
  state_ = State::foreign;
  next_.take(rule);
}

void BoxFramer::take_row(const Line& line) {
  std::vector<std::string> cells = cells_of(line.text);
  const bool is_closed = cells.back().empty();
  cells.pop_back();
  if (!is_closed || cells.size() != table_->width()) {
    end_row();
    return table_->refuse(is_closed ? cells.size() : 0, line.number);
  }
  // A wrapped row has its figures on its first line, so a line with a figure starts a new row.
  const bool continues =
      wraps_ && !row_.empty() && (cells.front().empty() || cells.back().empty()) &&
      std::none_of(cells.begin() + 1, cells.end(),
                   [](const std::string& cell) { return sdk::parse_number(cell).has_value(); });
  if (!continues) {
    end_row();
    row_line_ = line.number;
  }
  continue_cells(row_, cells);
}

void BoxFramer::end_row() {
  if (!row_.empty()) table_->offer({row_.begin(), row_.end()}, row_line_);
  row_.clear();
}

void BoxFramer::finish() {
  end_row();
  replace_table(table_);
  for (const HeldLine& held : std::exchange(header_, {})) next_.take(held.line());
  state_ = State::outside;
}

}  // namespace tokgate
