#include "analysis/pivot.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "analysis/layout.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

using Kind = GridColumn::Kind;
constexpr std::size_t max_columns = 100;

struct Pivot {
  std::vector<std::string> titles{};
  std::map<Case, std::vector<const Point*>> rows{};  ///< Null where a column lacks the case.
  std::set<const Point*> invalid{};
  std::vector<std::string> companions{};
};

std::set<std::string> keys_in(const Points& points) {
  std::set<std::string> keys{"format"};
  for (const auto& entry : points) {
    for (const auto& dimension : entry.first.dimensions) keys.insert(dimension.first);
  }
  return keys;
}

std::vector<std::string> values_of(const Points& points, std::string_view key) {
  std::set<std::string_view, decltype(&naturally_less)> values(naturally_less);
  for (const auto& entry : points) values.insert(selected_value(entry.first, key));
  return {values.begin(), values.end()};
}

void require_columns(const Points& points, const std::string& key, std::size_t count) {
  if (count > max_columns)
    throw Error(
        fmt::format("there would be {} columns, and a table has at most {}", count, max_columns),
        "choose some of them with --where");
  if (count > 1) return;
  std::vector<std::string> varying;
  for (const std::string& other : keys_in(points)) {
    if (values_of(points, other).size() > 1) varying.push_back(other);
  }
  throw Error(
      fmt::format("--columns {}: the cases don't differ in that dimension", key),
      varying.empty()
          ? "give it more cases. To set files side by side, add --files cases --columns file"
          : suggest(key, varying));
}

// What has one value in each column is part of that configuration, as it is the change under test
// for `compare`.
std::vector<std::string> companions_of(const Points& points, const std::string& key) {
  std::vector<std::string> companions;
  for (const std::string& other : keys_in(points)) {
    std::map<std::string_view, std::string_view> by_column;
    std::set<std::string_view> values;
    const bool follows = std::ranges::all_of(points, [&](const auto& entry) {
      const std::string_view value = *values.insert(selected_value(entry.first, other)).first;
      return by_column.emplace(selected_value(entry.first, key), value).first->second == value;
    });
    if (follows && values.size() > 1 && other != key) companions.push_back(other);
  }
  return companions;
}

// Empty if two cases would share a cell.
std::map<Case, std::vector<const Point*>> rows_without(const std::vector<std::string>& dropped,
                                                       const Points& points, const std::string& key,
                                                       const std::vector<std::string>& values) {
  std::map<Case, std::vector<const Point*>> rows;
  for (const auto& [id, point] : points) {
    Case row{{}, id.dimensions};
    row.dimensions.add("format", id.format);
    row.dimensions.erase(key);
    for (const std::string& name : dropped) row.dimensions.erase(name);
    const auto column = std::ranges::find(values, selected_value(id, key)) - values.begin();
    const Point*& cell = rows.try_emplace(std::move(row), values.size())
                             .first->second.at(static_cast<std::size_t>(column));
    if (cell != nullptr) return {};
    cell = &point;
  }
  return rows;
}

GridCell change_cell(const Estimate& base, const Estimate& other, Better better) {
  const Change change = change_between(base, other);
  GridCell cell{.change = change.relative, .interval = change.interval};
  if (!change.beyond_noise) {
    cell.mark = Mark::within_noise;
  } else if (change.interval && better != Better::unknown && change.difference != 0) {
    cell.mark = (change.difference > 0) == (better == Better::higher) ? Mark::good : Mark::doubt;
  }
  return cell;
}

// Over the rows that every column has, so that the means can be compared.
void add_geomean(Grid& grid, std::size_t first, std::size_t columns) {
  const auto position = [&](std::size_t x) { return first + (x == 0 ? 0 : 2 * x - 1); };
  std::vector<double> logs(columns);
  std::size_t count = 0;
  for (const GridRow& row : grid.rows) {
    std::vector<double> own;
    for (std::size_t x = 0; x < columns; ++x) {
      const GridCell& cell = row[position(x)];
      if (const double value = cell.value.value_or(0); value > 0 && cell.mark != Mark::invalid)
        own.push_back(std::log(value));
    }
    if (own.size() < columns) continue;
    std::transform(logs.begin(), logs.end(), own.begin(), logs.begin(), std::plus());
    ++count;
  }
  if (count == 0 || first == 0) return;
  grid.total.resize(grid.columns.size());
  grid.total.front().text = "geomean";
  for (std::size_t x = 0; x < columns; ++x) {
    grid.total[position(x)].value = std::exp(logs[x] / static_cast<double>(count));
    if (x > 0)
      grid.total[position(x) + 1].change =
          std::expm1((logs[x] - logs[0]) / static_cast<double>(count));
  }
  if (count < grid.rows.size())
    grid.notes.push_back(fmt::format(
        "The geomean is of the {} with a valid figure in every column.", counted(count, "row")));
}

Pivot without_empty_columns(Pivot pivot, const std::string& metric) {
  for (auto x = std::ssize(pivot.titles) - 1; x >= 0; --x) {
    if (std::ranges::any_of(pivot.rows, [&](const auto& row) {
          const Point* point = row.second.begin()[x];
          return point != nullptr && run_with(*point, metric) != nullptr;
        }))
      continue;
    pivot.titles.erase(pivot.titles.begin() + x);
    for (auto& row : pivot.rows) row.second.erase(row.second.begin() + x);
  }
  return pivot;
}

Grid pivot_table(const Pivot& pivot, const std::string& metric, const std::string& unit,
                 Better better) {
  std::vector<Case> cases;
  for (const auto& [id, points] : pivot.rows) {
    if (std::ranges::any_of(points, [&](const Point* point) {
          return point != nullptr && run_with(*point, metric) != nullptr;
        }))
      cases.push_back(id);
  }
  auto [grid, order] = layout_of(cases);
  const std::size_t first = grid.columns.size();
  for (const std::string& title : pivot.titles) {
    grid.columns.push_back({title, Kind::figure});
    if (grid.columns.size() > first + 1) grid.columns.push_back({title + " change", Kind::figure});
  }
  std::vector<GridCell> reasons;
  for (std::size_t y = 0; y < order.size(); ++y) {
    const std::vector<const Point*>& points = pivot.rows.at(cases[order[y]]);
    const auto valid_figure = [&](const Point* point) {
      return point == nullptr || pivot.invalid.contains(point) ? std::nullopt
                                                               : estimate(*point, metric);
    };
    const std::optional<Estimate> base = valid_figure(points.front());
    std::vector<std::string> invalid;
    for (std::size_t x = 0; x < points.size(); ++x) {
      const bool is_invalid = pivot.invalid.contains(points[x]);
      if (is_invalid) invalid.push_back(pivot.titles[x]);
      grid.rows[y].push_back(points[x] == nullptr ? GridCell()
                                                  : figure_cell(*points[x], metric, is_invalid));
      const std::optional<Estimate> other = valid_figure(points[x]);
      if (x > 0)
        grid.rows[y].push_back(base && other ? change_cell(*base, *other, better) : GridCell());
    }
    reasons.push_back({sdk::join(invalid, ", ")});
  }
  add_geomean(grid, first, pivot.titles.size());
  add_column(grid, {"invalid", Kind::remark}, std::move(reasons));
  if (!grid.total.empty()) grid.total.resize(grid.columns.size());
  grid.shared.add("metric", metric);
  grid.title =
      fmt::format("{}{}{}", metric, unit.empty() ? "" : " in " + unit,
                  better == Better::unknown ? "" : fmt::format(", {} is better", to_text(better)));
  if (!pivot.companions.empty())
    grid.notes.push_back(
        fmt::format("The columns also differ in {}.", some_of(pivot.companions, 8)));
  return std::move(grid);
}

}  // namespace

std::vector<Grid> pivot_tables(const Points& points, const std::string& key,
                               std::vector<std::string> values, std::span<const std::string> globs,
                               const Rules& rules) {
  if (values.empty()) values = values_of(points, key);
  require_columns(points, key, values.size());
  Pivot pivot{.titles = values, .companions = companions_of(points, key)};
  // A command line repeats the dimension, and would give each case a row of its own.
  std::vector<std::string> dropped = pivot.companions;
  dropped.insert(dropped.end(), {"args", "env"});
  pivot.rows = rows_without(dropped, points, key, values);
  if (pivot.rows.empty()) pivot.rows = rows_without(pivot.companions, points, key, values);

  const CaseKeys names = telling_keys(cases_of(points));
  std::vector<const Point*> all;
  for (const auto& [id, point] : points) {
    all.push_back(&point);
    if (!why_invalid(point, rules).empty()) pivot.invalid.insert(&point);
    const auto column = std::ranges::find(values, selected_value(id, key));
    pivot.titles.at(static_cast<std::size_t>(column - values.begin())) =
        column->empty() ? "not set" : shown_value(id, names.at(id), key);
  }
  return mapped(metrics_to_show(all, globs, rules.metrics), [&](const std::string& metric) {
    return pivot_table(without_empty_columns(pivot, metric), metric,
                       unit_in(all, metric, rules.metrics), info_of(rules.metrics, metric).better);
  });
}

}  // namespace tokgate
