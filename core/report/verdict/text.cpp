#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/common/grid.hpp"
#include "report/verdict/effects.hpp"
#include "report/verdict/phrases.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_cases = 12;
constexpr std::size_t max_rows = 20;
constexpr std::size_t max_warnings = 8;

Tone tone_of(const Finding& finding) {
  if (finding.blocking) return Tone::red;
  return finding.status < Status::improved ? Tone::yellow : Tone::green;
}

void write_verdict(Page& page, const Report& report, const Findings& findings) {
  constexpr std::array tones{Tone::green, Tone::yellow, Tone::red, Tone::red};
  const std::string word = uppercase(to_text(report.verdict));
  const std::string warnings =
      report.warnings.empty() ? "" : "; " + counted(report.warnings.size(), "warning") + " below";
  page.paragraph({word, tones.at(static_cast<std::size_t>(report.verdict))}, word.size() + 2,
                 {fmt::format("{}{}{} ({})", undecided_text(report), outcome_text(report, findings),
                              warnings, setting_text(report))});
  for (const std::string& note : note_texts(report)) page.paragraph({note}, word.size() + 2);
}

void write_overall(Page& page, const Report& report) {
  if (!report.overall.empty()) page.gap();
  for (const Overall& suite : report.overall)
    page.paragraph({"overall", tone_of(suite.finding)}, 9, {overall_text(suite)});
}

// What has been said once isn't said again.
void write_effect(Page& page, const Findings& effect, std::size_t indent,
                  std::set<std::string>& told, const Style& style) {
  const Finding& finding = *effect.front();
  page.paragraph({"  " + uppercase(to_text(finding.status)), tone_of(finding)}, indent,
                 {lead_of(finding)});
  page.paragraph({also_text(effect)}, indent);
  const std::string key = style.verbose ? "" : explanation_key(finding);
  if (told.insert(key.empty() ? fingerprint_of(finding.id) + rest_of(finding) : key).second)
    page.paragraph({rest_of(finding)}, indent);
  for (const Step& step : steps_for(finding)) {
    if (!told.insert(shell_line(step.command)).second) continue;
    page.paragraph({step.text}, indent);
    page.command(step.command, indent + 2);
  }
  if (style.may_quote_answers && finding.text)
    page.paragraph({in_words(finding).quotation}, indent);
  const std::string rule = rule_of(finding);
  page.paragraph({(rule.empty() ? "" : "rule " + rule + ", ") + to_text(finding.source), Tone::dim},
                 indent);
}

void write_findings(Page& page, const Report& report, Findings findings, const Style& style) {
  if (!style.verbose)
    std::erase_if(findings, [](const Finding* finding) { return finding->status == Status::pass; });
  std::size_t indent = 0;
  for (const Finding* finding : findings)
    indent = std::max(indent, to_text(finding->status).size() + 4);
  // Cases come in the order of their worst findings.
  const std::vector<Findings> groups = groups_by(findings, &Finding::id);
  const std::size_t shown = style.verbose ? groups.size() : std::min(groups.size(), max_cases);
  std::set<std::string> told;
  for (const Findings& group : std::span(groups).first(shown)) {
    page.gap();
    page.paragraph({case_name(group.front()->id, report.keys), Tone::bold});
    if (style.verbose) {
      for (const Finding* finding : group) write_effect(page, {finding}, indent, told, style);
    } else {
      for (const Findings& effect : effects_of(group))
        write_effect(page, effect, indent, told, style);
    }
  }
  if (shown == groups.size()) return;
  Findings rest;
  for (const Findings& group : std::span(groups).subspan(shown)) append_range(rest, group);
  page.gap();
  page.paragraph({fmt::format("In {}: {}. --verbose lists them.",
                              counted(groups.size() - shown, "more case"), tally(rest))});
}

// A pass with no figure doesn't say how close it was.
void write_closest(Page& page, const Report& report, const Findings& findings) {
  const Finding* closest = nullptr;
  for (const Finding* finding : findings) {
    if (finding->status != Status::pass) return;
    if (finding->change &&
        (closest == nullptr || std::abs(*finding->change) > std::abs(*closest->change)))
      closest = finding;
  }
  if (closest == nullptr || *closest->change == 0) return;
  page.gap();
  page.paragraph(
      {fmt::format("The largest change is in {}: {}.{}", case_name(closest->id, report.keys),
                   headline(*closest), findings.size() > 1 ? " --verbose lists all." : "")});
}

void write_remedy(Page& page, std::span<const Step> remedy) {
  if (remedy.empty()) return;
  page.gap();
  page.paragraph({fmt::format("{}:", remedy_title), Tone::bold});
  for (std::size_t i = 0; i < remedy.size(); ++i) {
    const std::size_t indent = remedy.size() == 1 ? 2 : 5;
    page.paragraph({remedy.size() == 1 ? "" : fmt::format("  {}.", i + 1)}, indent,
                   {remedy[i].text});
    if (!remedy[i].command.empty()) page.command(remedy[i].command, indent + 2);
  }
}

}  // namespace

std::string text_report(const Report& report, const Style& style) {
  Page page(style);
  if (!report.error || !report.policy.empty() || report.shards) {
    const Findings findings = distinct(report);
    write_verdict(page, report, findings);
    const std::optional<Grid> grid = changes_grid(report, Figures::changes, min_cases_in_grid,
                                                  style.verbose ? report.keys.size() : max_rows);
    if (grid) write_grid(page, *grid, style.width);
    if (!grid || style.verbose) write_overall(page, report);
    write_findings(page, report, findings, style);
    if (!style.verbose && !grid) write_closest(page, report, findings);
  }
  if (!report.warnings.empty() || !report.ungated.empty()) page.gap();
  page.warnings(report.warnings, max_warnings);
  if (!report.ungated.empty()) {
    page.paragraph({"No rule gates " +
                        some_of(report.ungated, style.verbose ? report.ungated.size() : 8) + ".",
                    Tone::dim});
  }
  if (report.error && !style.beside_standard_error) {
    page.gap();
    page.error(*report.error);
  }
  write_remedy(page, report.remedy);
  return page.text();
}

}  // namespace tokgate
