#include "input/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace tokgate {
namespace {

// MAX is an engine too, so it is a statistic only below another.
bool names_statistic(const Cells& cells, bool follows_one) {
  const auto first =
      std::ranges::find_if(cells, [](std::string_view cell) { return !cell.empty(); });
  if (first == cells.end() || first->size() > 16) return false;
  std::string name = sdk::lowercase(*first);
  std::erase_if(name, [](char c) { return c == '*' || c == ':'; });
  if (*first == "MAX") return follows_one;
  return sdk::is_among(name, {"total", "totals", "grand total", "sum", "average", "avg", "mean",
                              "median", "geomean", "min", "max", "std", "stdev", "stddev"});
}

}  // namespace

Table::Table(PieceSink& sink, const char* layout, const Cells& columns, std::uint64_t line)
    : sink_(&sink), layout_(layout), columns_(columns.begin(), columns.end()), line_(line) {}

std::optional<Table> Table::open(PieceSink& sink, const char* layout, const Cells& columns,
                                 std::uint64_t line) {
  Table table(sink, layout, columns, line);
  const auto is_claimed = [&] {
    return table.offer_as(TOKGATE_PIECE_HEADER, Cells(columns.size()), line);
  };
  if (is_claimed()) return table;
  // A spreadsheet or a database may have put a CSV's header into another case.
  for (std::string& column : table.columns_) column = sdk::lowercase(column);
  if (layout != std::string_view("csv") || table.has_columns(columns) || !is_claimed())
    return std::nullopt;
  return table;
}

bool Table::has_columns(const Cells& names) const { return std::ranges::equal(names, columns_); }

bool Table::offer(const Cells& cells, std::uint64_t line) {
  // A row of totals below the runs is none of them.
  const bool is_statistic = names_statistic(cells, is_skipping_);
  is_skipping_ = is_statistic && has_runs_;
  if (is_skipping_) return true;
  has_runs_ = !is_statistic;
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
  return sink_->record({kind, 0, layout_, nullptr, line_}, node);
}

void replace_table(std::optional<Table>& table, std::optional<Table> next) {
  if (table) table->close();
  table = std::move(next);
}

}  // namespace tokgate
