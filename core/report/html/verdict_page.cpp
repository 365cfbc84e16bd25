#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/html/page.hpp"
#include "report/html/pages.hpp"
#include "report/html/plots.hpp"
#include "report/verdict/effects.hpp"

namespace tokgate {
namespace {

std::string step_html(const Step& step) {
  return html::prose(step.text) +
         (step.command.empty()
              ? ""
              : "<pre>$ " + xml_text(harmless(shell_line(step.command))) + "</pre>");
}

std::string header_of(const Report& report, const Findings& findings, bool has_grid) {
  constexpr std::array tones{"good", "doubt", "bad", "bad"};
  std::string body = fmt::format(R"(<h1><span class="badge">{}</span> {}</h1><p class="dim">{}</p>)"
                                 "\n",
                                 uppercase(to_text(report.verdict)),
                                 xml_text(undecided_text(report)) + outcome_text(report, findings),
                                 xml_text(setting_text(report)));
  if (report.error) body += "<p>" + html::prose(error_text(*report.error)) + "</p>\n";
  std::vector<std::string> notes = notes_of(report);
  if (report.shards) notes.emplace_back("Histories are in each shard's own page.");
  std::vector<std::string> overall = mapped(
      report.overall, [&](const Overall& suite) { return "Overall: " + overall_text(suite); });
  body += (has_grid ? "" : html::bullets("overall", overall)) +
          html::warning_list(report.warnings) + html::bullets("notes", notes);
  std::string steps;
  for (const Step& step : report.remedy) steps += fmt::format("<li>{}</li>\n", step_html(step));
  if (!steps.empty()) body += fmt::format("<h3>{}</h3><ol>\n{}</ol>\n", remedy_title, steps);
  return fmt::format("<header class=\"{}\">{}</header>\n",
                     tones.at(static_cast<std::size_t>(report.verdict)), body);
}

std::string explanation_of(const Finding& finding) {
  if (finding.status == Status::pass) return {};
  const std::string rule = in_words(finding).rule;
  std::string body = html::prose(story_of(finding));
  for (const Step& step : steps_for(finding)) body += fmt::format("<p>{}</p>", step_html(step));
  return fmt::format(
      "<details><summary>Why</summary>{}<small>{}{}</small><small>{}</small></details>", body,
      rule.empty() ? "" : "rule " + xml_text(rule) + ", ", xml_text(to_text(finding.source)),
      xml_text(fields_text(finding.id.dimensions)));
}

std::string row_of(const Finding& finding, const CaseKeys& keys) {
  const bool whole = !has_figures(finding);
  const auto figure = [&](std::optional<double> value) {
    return value && !whole ? html::number_cell(value, html::compact(*value))
                           : html::number_cell({}, "");
  };
  const std::string interval = interval_text(finding.interval);
  return fmt::format(
      R"(<tr data-status="{0}" class="{1}"><td class="badge" data-key="{2}">{0}</td><td>{3}{4}</td>)"
      "<td>{5}<small>{6}</small></td>{7}{8}{9}<td>{10}<small>{11}{12}</small></td></tr>\n",
      to_text(finding.status), html::tone_of(finding), static_cast<int>(finding.status),
      xml_text(case_name(finding.id, keys)), explanation_of(finding),
      whole ? "all" : xml_text(finding.metric), whole ? "" : xml_text(finding.unit),
      figure(finding.baseline), figure(finding.value),
      html::number_cell(finding.change, finding.change ? percent_text(*finding.change) : ""),
      whole ? "" : html::change_plot(finding), whole ? "" : xml_text(in_words(finding).limit),
      interval.empty() ? "" : "; " + interval);
}

}  // namespace

std::string html_report(const Report& report, const Style& style) {
  const Findings findings = distinct(report);
  std::string rows;
  for (const Finding* finding : findings) rows += row_of(*finding, report.keys);
  const std::string changes =
      html::section("Changes",
                    "The dot is this run, the bar its 95% interval, and the grey line the "
                    "baseline. The red zone is beyond the limit.",
                    html::table({{"Status", "status"},
                                 {"Case", "case"},
                                 {"Metric", "metric"},
                                 {"Baseline", "number"},
                                 {"Now", "number"},
                                 {"Change", "number"},
                                 {"Against the limit", "plot"}},
                                rows));
  const std::string curves = html::sweep_section(report.sweeps, style.verbose);
  std::optional<Grid> grid = changes_grid(report, Figures::values_too, min_cases_in_grid, 50);
  if (grid) grid->title = "At a glance";
  // Valid before fast.
  const bool collapsed = !report.sweeps.empty() && report.sweeps.front().invalid_cases > 0;
  return html::document(
      fmt::format("tokgate: {}", to_text(report.verdict)),
      header_of(report, findings, grid.has_value()) + (grid ? html::grid_section(*grid) : "") +
          html::capacity_section(report.capacities, report.keys) +
          (collapsed ? curves + changes : changes + curves) +
          html::history_section(report.history_summary, report.findings, report.keys));
}

}  // namespace tokgate
