#include "report/verdict/effects.hpp"

#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

GridCell cell_of(const Finding& finding, Figures figures) {
  if (finding.status == Status::invalid) return {.text = "INVALID", .mark = Mark::bad};
  GridCell cell{.value = figures == Figures::values_too ? finding.value : std::nullopt,
                .change = finding.change};
  if (finding.status == Status::improved) cell.mark = Mark::good;
  if (finding.status >= Status::improved) return cell;
  cell.text = finding.status == Status::inconclusive ? "?" : uppercase(to_text(finding.status));
  cell.mark = finding.blocking ? Mark::bad : Mark::doubt;
  return cell;
}

bool has_figure(const Finding& finding) {
  return finding.value && finding.status != Status::invalid;
}

// The main metrics, and the worst one of each case that would otherwise look better than it is.
std::vector<std::string> columns_of(const Report& report, const std::map<Case, Findings>& cases) {
  constexpr std::size_t max_columns = 7;
  std::vector<std::string> columns;
  for (const std::string& metric : report.main_metrics) {
    if (std::ranges::any_of(report.findings, [&](const Finding& finding) {
          return finding.metric == metric && has_figure(finding);
        }))
      columns.push_back(metric);
  }
  for (const auto& entry : cases) {
    const Finding& worst = *entry.second.front();
    const bool is_shown = std::ranges::any_of(entry.second, [&](const Finding* finding) {
      return (finding->status == worst.status || worst.status >= Status::improved) &&
             contains(columns, finding->metric);
    });
    if (!is_shown && has_figure(worst) && columns.size() < max_columns)
      columns.push_back(worst.metric);
  }
  // What fails comes first, where a narrow screen shows it.
  std::stable_partition(columns.begin(), columns.end(), [&](const std::string& metric) {
    return std::ranges::any_of(report.findings, [&](const Finding& finding) {
      return finding.blocking && finding.metric == metric;
    });
  });
  return columns;
}

}  // namespace

std::optional<Grid> changes_grid(const Report& report, Figures figures, std::size_t min_cases,
                                 std::size_t max_cases) {
  std::map<Case, Findings> cases;
  std::size_t measured = 0;
  for (const Finding& finding : report.findings) {
    if (finding.id.format == "overall" || is_whole_case(finding)) continue;
    if (cases.size() < max_cases || cases.contains(finding.id))
      cases[finding.id].push_back(&finding);
  }
  for (const auto& entry : cases) {
    const auto is_measured = [&](const Finding* finding) {
      return has_figure(*finding) && (finding->change || figures == Figures::values_too);
    };
    if (std::ranges::any_of(entry.second, is_measured)) ++measured;
  }
  const std::vector<std::string> metrics = columns_of(report, cases);
  if (measured < min_cases || metrics.empty()) return std::nullopt;

  Grid grid{.columns = {{"case"}}};
  for (const std::string& metric : metrics)
    grid.columns.push_back({metric, GridColumn::Kind::figure});
  const auto fill = [&](GridRow& row, const Finding& finding, Figures shown) {
    const auto x =
        static_cast<std::size_t>(std::ranges::find(metrics, finding.metric) - metrics.begin() + 1);
    if (x == row.size()) return;
    row[x] = cell_of(finding, shown);
    if (shown == Figures::values_too) grid.columns[x].unit = finding.unit;
  };
  for (const auto& [id, findings] : cases) {
    GridRow& row = grid.rows.emplace_back(grid.columns.size());
    row.front().text = case_name(id, report.keys);
    for (const Finding* finding : findings) fill(row, *finding, figures);
    if (findings.front()->status == Status::invalid) row[1] = cell_of(*findings.front(), figures);
  }
  std::ranges::stable_sort(grid.rows, [](const GridRow& a, const GridRow& b) {
    return naturally_less(a.front().text, b.front().text);
  });
  grid.total.resize(grid.columns.size());
  grid.total.front().text = "overall";
  for (const Overall& suite : report.overall) fill(grid.total, suite.finding, Figures::changes);
  if (std::ranges::none_of(grid.total,
                           [](const GridCell& cell) { return cell.change.has_value(); }))
    grid.total.clear();
  if (cases.size() == max_cases && report.keys.size() > max_cases)
    grid.notes.push_back(fmt::format("These are the worst {} of {}.", max_cases,
                                     counted(report.keys.size(), "case")));
  if (count_of(report, Status::inconclusive) > 0)
    grid.notes.emplace_back("? marks a change that noise could explain.");
  return grid;
}

std::string explanation_key(const Finding& finding) {
  if (!finding.change || finding.status == Status::invalid || finding.text || finding.capacity)
    return {};
  const Worded words = in_words(finding);
  std::string key = fmt::format("{} {} {}", to_text(finding.status), words.detail, words.advice);
  std::erase_if(key, [](char c) { return sdk::is_digit(c) || sdk::contains("+-.%", {&c, 1}); });
  return key;
}

std::vector<Findings> effects_of(const Findings& findings) {
  return groups_by(findings, [](const Finding* finding) {
    const std::string key = explanation_key(*finding);
    return std::tuple(key.empty() ? finding : nullptr, finding->id, key);
  });
}

std::string also_text(const Findings& effect) {
  std::vector<std::string> others =
      mapped(std::span(effect).subspan(1), [&](const Finding* finding) {
        return finding->metric + " " + percent_text(finding->change.value_or(0));
      });
  return others.empty() ? "" : "Also: " + some_of(others, 8) + ".";
}

}  // namespace tokgate
