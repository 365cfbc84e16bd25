#include "input/markdown_framer.hpp"

#include <utility>

#include "base/charset.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

bool is_dashed_row(std::string_view text) {
  static constexpr Charset of_rules("|-: \t");
  return of_rules.covers(text) && sdk::contains(text, "|") && sdk::contains(text, "-");
}

// Whatever precedes the first bar is another stream's unfinished line.
Cells cells_of(std::string_view text, std::string_view separator) {
  text.remove_prefix(text.find('|') + 1);
  if (text.ends_with('|')) text.remove_suffix(1);
  return sdk::split(text, separator);
}

}  // namespace

void MarkdownFramer::consider(const Line& line) {
  if (held_ && is_dashed_row(line.text)) {
    return begin_table(*std::exchange(held_, std::nullopt));
  }
  flush();
  if (line.text.starts_with('|') || line.text.ends_with('|')) {
    held_.emplace(line).text = held_text_.assign(line.text);
    return;
  }
  after_gap_ = after_gap_ || line.text.empty();
  sink_.line(line);
}

void MarkdownFramer::release() {
  const Line line = *std::exchange(held_, std::nullopt);
  if (!table_ || !offer_row(line)) sink_.line(line);
}

void MarkdownFramer::finish() {
  flush();
  replace_table(table_);
}

void MarkdownFramer::begin_table(const Line& header) {
  replace_table(table_);
  table_ = Table::open(sink_, "markdown", cells_of(header.text, "|"), header.number);
  closes_rows_ = header.text.ends_with('|');
  after_gap_ = false;
  if (!table_) sink_.line(header);
}

bool MarkdownFramer::offer_row(const Line& line) {
  const std::size_t wanted = table_->width();
  Cells cells = cells_of(line.text, "|");
  // A cell may hold a pattern such as (3|4), whose bar has no spaces around it.
  if (cells.size() > wanted) cells = cells_of(line.text, " | ");
  const bool closed = line.text.ends_with('|') || (!closes_rows_ && !line.unterminated);
  const bool is_row = line.text.starts_with('|') || (!after_gap_ && cells.size() == wanted);
  if (!is_row) return false;
  if (cells.size() == wanted && closed)
    return table_->has_columns(cells) || table_->offer(cells, line.number);
  if (after_gap_ && closed) {
    replace_table(table_);
    return false;
  }
  // Other programs draw boxes with bars too.
  const bool resembles_row =
      2 * cells.size() > wanted || (!closed && (!after_gap_ || line.unterminated));
  if (!resembles_row) return false;
  table_->refuse(closed ? cells.size() : 0, line.number);
  return true;
}

}  // namespace tokgate
