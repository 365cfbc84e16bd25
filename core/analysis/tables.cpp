#include "analysis/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/layout.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

using Kind = GridColumn::Kind;
using Members = std::vector<const Point*>;

const Case& id_of(const Point& point) { return point.runs.front()->id; }
std::string_view test_of(const Point& point) { return field(id_of(point).dimensions, "test"); }

// A metric, of one test where they stand side by side.
using Heading = std::pair<std::string, std::string_view>;

// Nothing unless the tests measure different things, and are few enough for a column each.
std::vector<Heading> headings_by_test(const Members& points, std::span<const std::string> metrics) {
  constexpr std::size_t most = 6;
  std::vector<Heading> headings;
  std::set<std::string_view> all;
  for (const std::string& metric : metrics) {
    std::set<std::string_view, decltype(&naturally_less)> tests(naturally_less);
    for (const Point* point : points) {
      if (run_with(*point, metric) != nullptr) tests.insert(test_of(*point));
    }
    for (const std::string_view test : tests) headings.emplace_back(metric, test);
    all.insert(tests.begin(), tests.end());
  }
  const bool fits = metrics.size() > 1 && all.size() == headings.size() && !all.contains("") &&
                    headings.size() <= most;
  return fits ? headings : std::vector<Heading>();
}

Grid case_table(const Members& points, std::span<const std::string> metrics, Tests tests,
                const Rules& rules) {
  std::vector<Heading> headings =
      tests == Tests::apart ? std::vector<Heading>() : headings_by_test(points, metrics);
  std::map<Case, Members> rows;
  std::map<const Point*, std::string> invalid;
  for (const Point* point : points) {
    Case id = id_of(*point);
    if (!headings.empty()) id.dimensions.erase("test");
    rows[std::move(id)].push_back(point);
    invalid.emplace(point, why_invalid(*point, rules));
  }
  if (headings.empty()) {
    for (const std::string& metric : metrics) headings.emplace_back(metric, "");
  }

  const std::vector<Case> cases = cases_of(rows);
  Layout layout = layout_of(cases);
  // Each cell comes from the first of its row's cases that has something to say.
  const auto add = [&](GridColumn column, const auto& cell_of) {
    std::vector<GridCell> cells(cases.size());
    for (std::size_t y = 0; y < cells.size(); ++y) {
      for (const Point* point : rows.at(cases[layout.order[y]])) {
        if (cells[y].text.empty() && !cells[y].value) cells[y] = cell_of(*point);
      }
    }
    add_column(layout.grid, std::move(column), std::move(cells));
  };
  for (const Heading& heading : headings) {
    const std::string& metric = heading.first;
    const std::string_view test = heading.second;
    add({test.empty() ? metric : fmt::format("{} {}", test, metric), Kind::figure,
         unit_in(points, metric, rules.metrics)},
        [&](const Point& point) {
          return test.empty() || test == test_of(point)
                     ? figure_cell(point, metric, !invalid[&point].empty())
                     : GridCell();
        });
  }
  if (std::ranges::any_of(points, [](const Point* point) { return point->runs.size() > 1; }))
    add({"runs", Kind::figure}, [](const Point& point) {
      return GridCell{.value = static_cast<double>(point.runs.size())};
    });
  add({"invalid", Kind::remark},
      [&](const Point& point) { return GridCell{.text = invalid[&point], .mark = Mark::bad}; });
  if (points.front()->runs.front()->capacity) {
    add({"limited by", Kind::remark}, [](const Point& point) {
      const std::string limit = limit_text(*point.runs.front()->capacity);
      return GridCell{limit.empty() ? "no limit was reached" : limit};
    });
    add({"last point within", Kind::remark}, [](const Point& point) {
      return GridCell{last_within_text(*point.runs.front()->capacity)};
    });
  }
  layout.grid.shared.add("format", cases.front().format);
  layout.grid.title = fmt::format(
      "{}: {}", cases.front().format,
      counted(points.size(), points.front()->runs.front()->capacity ? "sweep" : "case"));
  return std::move(layout.grid);
}

}  // namespace

std::vector<Grid> case_tables(const Points& points, std::span<const std::string> globs, Tests tests,
                              const Rules& rules) {
  std::map<std::pair<std::string_view, bool>, Members> groups;
  for (const auto& [id, point] : points)
    groups[{id.format, point.runs.front()->capacity != nullptr}].push_back(&point);
  std::vector<Grid> grids;
  for (const auto& [group, members] : groups) {
    const std::vector<std::string> metrics = metrics_to_show(members, globs, rules.metrics);
    if (globs.empty() || !metrics.empty())
      grids.push_back(case_table(members, metrics, tests, rules));
  }
  return grids;
}

std::vector<Grid> curve_tables(const Points& points, const Rules& rules) {
  CaseKeys keys;
  std::vector<Grid> grids;
  for (const auto& [id, point] : points) {
    for (const Curve& curve : point.runs.back()->curves) {
      if (curve.x.size() < 2) continue;
      if (keys.empty()) keys = telling_keys(cases_of(points));
      Grid grid{
          .title = fmt::format("{} along {}: {}", curve.metric, curve.axis, case_name(id, keys)),
          .columns = {{curve.axis, Kind::figure},
                      {curve.metric, Kind::bars, info_of(rules.metrics, curve.metric).unit},
                      {"from first", Kind::figure}}};
      for (std::size_t i = 0; i < curve.x.size(); ++i) {
        grid.rows.push_back(
            {{.value = curve.x[i]},
             {.value = curve.y[i]},
             {.change = i == 0 ? std::nullopt : share_of_change(curve.y.front(), curve.y[i])}});
      }
      if (point.runs.size() > 1)
        grid.notes.push_back(fmt::format("This is the last of {} runs.", point.runs.size()));
      grids.push_back(std::move(grid));
    }
  }
  return grids;
}

}  // namespace tokgate
