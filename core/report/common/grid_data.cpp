// Grids for programs, with figures in full and changes as fractions.
#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "report/common/escapes.hpp"
#include "report/common/grid.hpp"

namespace tokgate {
namespace {

// A cell by its column's title.
using Line = std::map<std::pair<bool, std::string>, std::string>;

std::string csv_cell(const GridCell& cell) {
  const std::optional<double> number = cell.value ? cell.value : cell.change;
  return number ? fmt::format("{}", *number) : csv_text(cell.text);
}

void write_row(JsonWriter& json, const GridRow& row) {
  json.begin_array();
  for (const GridCell& cell : row) {
    json.begin_object();
    if (!cell.text.empty()) json.set("text", cell.text);
    if (cell.value)
      json.set("value", cell.value)
          .set("stddev", cell.stddev)
          .set("invalid", cell.mark == Mark::invalid);
    if (cell.change)
      json.set("change", cell.change).set("within_noise", cell.mark == Mark::within_noise);
    if (cell.interval) json.set("interval", std::array{cell.interval->low, cell.interval->high});
    json.end();
  }
  json.end();
}

}  // namespace

std::string csv_grids(std::span<const Grid> grids) {
  // Names come before figures, and a dimension may have the name of a metric.
  std::vector<Line::key_type> titles;
  const auto place = [&](bool is_name, const std::string& title) {
    Line::key_type key{!is_name, title};
    if (!contains(titles, key)) titles.push_back(key);
    return key;
  };
  std::vector<Line> lines;
  for (const Grid& grid : grids) {
    Line common;
    for (const auto& entry : grid.shared) {
      if (std::ranges::any_of(grids, [&](const Grid& other) {
            return field(other.shared, entry.first) != entry.second;
          }))
        common[place(true, entry.first)] = csv_text(entry.second);
    }
    std::vector<Line::key_type> own = mapped(grid.columns, [&](const GridColumn& column) {
      return place(column.kind <= GridColumn::Kind::redundant, column.title);
    });
    const auto add = [&](const GridRow& row) {
      Line& line = lines.emplace_back(common);
      for (std::size_t x = 0; x < row.size(); ++x) line[own[x]] = csv_cell(row[x]);
    };
    for (const GridRow& row : grid.rows) add(row);
    if (!grid.total.empty()) add(grid.total);
  }
  std::stable_partition(titles.begin(), titles.end(),
                        [](const Line::key_type& key) { return !key.first; });
  Line& head = *lines.emplace(lines.begin());
  for (const Line::key_type& key : titles) head[key] = csv_text(key.second);
  std::string text;
  for (Line& line : lines)
    text += sdk::join(mapped(titles, [&](const auto& key) { return line[key]; }), ",") + "\n";
  return text;
}

void write_grids(JsonWriter& json, std::span<const Grid> grids) {
  json.key("tables").begin_array();
  for (const Grid& grid : grids) {
    json.begin_object().set("title", grid.title).set("shared", grid.shared).key("columns");
    json.begin_array();
    for (const GridColumn& column : grid.columns) json.add(column.title);
    json.end().key("rows").begin_array();
    for (const GridRow& row : grid.rows) write_row(json, row);
    if (!grid.total.empty()) write_row(json, grid.total);
    json.end().end();
  }
  json.end();
}

}  // namespace tokgate
