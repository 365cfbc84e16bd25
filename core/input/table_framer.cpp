#include "input/table_framer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tokgate/text.hpp"

namespace tokgate {
namespace {

bool is_dashed_row(std::string_view text) {
  return text.find_first_not_of("|-: \t") == std::string_view::npos && sdk::contains(text, "|") &&
         sdk::contains(text, "-");
}

// Whatever precedes the first bar is another stream's unfinished line.
std::vector<std::string_view> cells_of(std::string_view text, std::string_view separator) {
  text.remove_prefix(text.find('|') + 1);
  if (text.ends_with('|')) text.remove_suffix(1);
  return sdk::split(text, separator);
}

}  // namespace

void TableFramer::take(const Line& line) {
  if (held_ && is_dashed_row(line.text)) {
    return begin_table(*std::exchange(held_, std::nullopt));
  }
  flush();
  if (line.text.starts_with('|') || line.text.ends_with('|')) {
    held_.emplace(line);
    return;
  }
  if (table_ && line.text.empty()) table_->after_gap = true;
  sink_.line(line);
}

void TableFramer::flush() {
  if (!held_) return;
  const HeldLine held = *std::exchange(held_, std::nullopt);
  const Line line = held.line();
  if (!table_ || !offer_row(line)) sink_.line(line);
}

void TableFramer::finish() {
  flush();
  end_table();
}

void TableFramer::begin_table(const HeldLine& header) {
  end_table();
  table_ = Table{.columns = {}, .line = header.number, .closes_rows = header.text.ends_with('|')};
  for (const std::string_view name : cells_of(header.text, "|")) table_->columns.emplace_back(name);
  if (offer(TOKGATE_PIECE_HEADER, std::vector<std::string_view>(table_->columns.size()),
            header.number))
    return;
  table_.reset();
  sink_.line(header.line());
}

bool TableFramer::offer_row(const Line& line) {
  const std::size_t wanted = table_->columns.size();
  std::vector<std::string_view> cells = cells_of(line.text, "|");
  // A cell may hold a pattern such as (3|4), whose bar has no spaces around it.
  if (cells.size() > wanted) cells = cells_of(line.text, " | ");
  const bool closed = line.text.ends_with('|') || (!table_->closes_rows && !line.unterminated);
  const bool is_row = line.text.starts_with('|') || (!table_->after_gap && cells.size() == wanted);
  if (!is_row) return false;
  if (cells.size() == wanted && closed) {
    const bool repeats_header = std::equal(cells.begin(), cells.end(), table_->columns.begin());
    table_->has_rows = true;
    return repeats_header || offer(TOKGATE_PIECE_ROW, cells, line.number);
  }
  if (table_->after_gap && closed) {
    end_table();
    return false;
  }
  sink_.warn(
      line.number,
      closed ? fmt::format("this row has {} cells, but its table has {} columns; it was left out",
                           cells.size(), wanted)
             : "this row is cut off, and was left out");
  return true;
}

bool TableFramer::offer(std::uint32_t kind, const std::vector<std::string_view>& cells,
                        std::uint64_t line) {
  tokgate_value node{};
  node.size = sizeof(tokgate_value);
  node.kind = TOKGATE_VALUE_STRING;
  node.line = line;
  std::vector<tokgate_value> nodes(cells.size(), node);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    nodes[i].key = sdk::borrow(table_->columns[i]);
    nodes[i].text = sdk::borrow(cells[i]);
    if (i > 0) nodes[i - 1].next = &nodes[i];
  }
  node.kind = TOKGATE_VALUE_OBJECT;
  node.first = nodes.data();
  return sink_.record(kind, 0, node);
}

void TableFramer::end_table() {
  if (table_ && !table_->has_rows) sink_.rowless_table(table_->line);
  table_.reset();
}

}  // namespace tokgate
