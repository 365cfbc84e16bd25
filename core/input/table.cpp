#include "input/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace tokgate {

Table::Table(PieceSink& sink, const char* layout, const Cells& columns, std::uint64_t line)
    : sink_(&sink), layout_(layout), columns_(columns.begin(), columns.end()), line_(line) {}

std::optional<Table> Table::open(PieceSink& sink, const char* layout, const Cells& columns,
                                 std::uint64_t line) {
  Table table(sink, layout, columns, line);
  if (!table.offer_as(TOKGATE_PIECE_HEADER, Cells(columns.size()), line)) return std::nullopt;
  return table;
}

bool Table::has_columns(const Cells& names) const {
  return std::equal(names.begin(), names.end(), columns_.begin(), columns_.end());
}

bool Table::offer(const Cells& cells, std::uint64_t line) {
  const bool whole = cells.size() == width();
  const bool claimed = offer_as(whole ? TOKGATE_PIECE_ROW : TOKGATE_PIECE_RAGGED_ROW, cells, line);
  has_rows_ = has_rows_ || whole || claimed;
  return claimed;
}

void Table::refuse(std::size_t cells, std::uint64_t line) const {
  sink_->broken_row(line_, line);
  if (cells == 0) return sink_->warn(line, "this row is cut off, and was left out");
  sink_->warn(line,
              fmt::format("this row has {} cells, but its table has {} columns; it was left out",
                          cells, width()));
}

void Table::close() const {
  if (!has_rows_) sink_->rowless_table(line_);
}

bool Table::offer_as(std::uint32_t kind, const Cells& cells, std::uint64_t line) const {
  tokgate_value node{};
  node.size = sizeof(tokgate_value);
  node.kind = TOKGATE_VALUE_STRING;
  node.line = line;
  std::vector<tokgate_value> nodes(cells.size(), node);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i < width()) nodes[i].key = sdk::borrow(columns_[i]);
    nodes[i].text = sdk::borrow(cells[i]);
    if (i > 0) nodes[i - 1].next = &nodes[i];
  }
  node.kind = TOKGATE_VALUE_OBJECT;
  node.first = nodes.data();
  return sink_->record({kind, 0, layout_}, node);
}

void replace_table(std::optional<Table>& table, std::optional<Table> next) {
  if (table) table->close();
  table = std::move(next);
}

}  // namespace tokgate
