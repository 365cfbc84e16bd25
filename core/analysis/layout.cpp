#include "analysis/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "judge/validity.hpp"

namespace tokgate {
namespace {

bool is_command_line(std::string_view key) { return sdk::is_among(key, {"args", "env"}); }

// Those with few values come first, so that the rows fall into blocks.
std::vector<std::string> varying_keys(std::span<const Case> cases, const Fields& shared) {
  std::map<std::string, std::set<std::string_view>> values;
  for (const Case& id : cases) {
    for (const auto& [key, value] : id.dimensions) {
      if (!shared.contains(key)) values[key].insert(value);
    }
  }
  std::vector<std::string> keys = keys_of(values);
  std::ranges::stable_sort(keys, {}, [&](const std::string& key) {
    return std::tuple(key != "label", is_command_line(key), values[key].size());
  });
  return keys;
}

}  // namespace

Layout layout_of(std::span<const Case> cases) {
  Layout layout{{.shared = shared_dimensions(cases)}, std::vector<std::size_t>(cases.size())};
  const CaseKeys names = telling_keys({cases.begin(), cases.end()});
  std::set<std::string_view> needed;
  for (const auto& entry : names) needed.insert(entry.second.keys.begin(), entry.second.keys.end());
  std::vector<std::string> keys = varying_keys(cases, layout.grid.shared);
  // It repeats the other columns, at great length.
  std::erase_if(
      keys, [&](const std::string& key) { return is_command_line(key) && !needed.contains(key); });
  // Past a few names a short name reads better, and past many the table would be nearly empty.
  constexpr std::size_t max_names = 8;
  constexpr std::size_t max_columns = 100;
  const bool has_short_name = needed.size() > max_names || keys.size() > max_columns;
  if (keys.size() > max_columns) keys.clear();
  if (has_short_name) layout.grid.columns.push_back({"case"});
  for (const std::string& key : keys)
    layout.grid.columns.push_back({key, needed.contains(key) && !has_short_name
                                            ? GridColumn::Kind::name
                                            : GridColumn::Kind::redundant});

  std::iota(layout.order.begin(), layout.order.end(), 0);
  std::ranges::stable_sort(layout.order, [&](std::size_t a, std::size_t b) {
    for (const std::string& key : keys) {
      const std::string_view ours = field(cases[a].dimensions, key);
      const std::string_view theirs = field(cases[b].dimensions, key);
      if (ours != theirs) return naturally_less(ours, theirs);
    }
    return false;
  });
  for (const std::size_t i : layout.order) {
    GridRow& row = layout.grid.rows.emplace_back();
    if (has_short_name) row.push_back({case_name(cases[i], names)});
    const Telling& telling = names.at(cases[i]);
    for (const std::string& key : keys)
      row.push_back({std::string(shown_value(cases[i], telling, key))});
  }
  return layout;
}

std::vector<std::string> metrics_to_show(std::span<const Point* const> points,
                                         std::span<const std::string> globs,
                                         const Catalog& metrics) {
  std::set<std::string_view> shown;
  for (const Point* point : points) {
    std::vector<std::string_view> own = metrics_of(*point);
    if (globs.empty()) own = main_metrics(std::move(own), metrics);
    for (const std::string_view name : own) {
      if (globs.empty() || matches_any(globs, name)) shown.insert(name);
    }
  }
  std::vector<std::string> names(shown.begin(), shown.end());
  sort_as_columns(names, metrics);
  return names;
}

void require_metrics(std::span<const std::string> globs, const std::vector<std::string>& names) {
  for (const std::string& glob : globs) {
    if (std::ranges::none_of(names,
                             [&](const std::string& name) { return glob_matches(glob, name); }))
      throw Error(fmt::format("--metric {} matches nothing in these cases", glob),
                  suggest(glob, names));
  }
}

std::string why_invalid(const Point& point, const Rules& rules) {
  const std::vector<Finding> findings = invalid_findings(point, {}, rules);
  if (findings.empty()) return {};
  const Finding& first = findings.front();
  return first.value ? fmt::format("{} is {}", first.metric, figure_text(*first.value))
                     : std::get<Invalid>(first.reason).own_words;
}

GridCell figure_cell(const Point& point, std::string_view metric, bool is_invalid) {
  const std::optional<Estimate> figure = estimate(point, metric);
  if (!figure) return {};
  return {.value = figure->value,
          .stddev = figure->noise == Noise::none ? std::nullopt : std::optional(figure->stddev),
          .mark = is_invalid ? Mark::invalid : Mark::none};
}

std::string unit_in(std::span<const Point* const> points, std::string_view metric,
                    const Catalog& metrics) {
  for (const Point* point : points) {
    if (const Result* run = run_with(*point, metric))
      return unit_of(metrics, metric, *find_metric(*run, metric));
  }
  return {};
}

void add_column(Grid& grid, GridColumn column, std::vector<GridCell> cells) {
  if (std::ranges::all_of(cells, [](const GridCell& cell) {
        return cell.text.empty() && !cell.value && !cell.change;
      }))
    return;
  grid.columns.push_back(std::move(column));
  for (std::size_t i = 0; i < cells.size(); ++i) grid.rows[i].push_back(std::move(cells[i]));
}

}  // namespace tokgate
