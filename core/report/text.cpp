#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/wording.hpp"
#include "report/page.hpp"
#include "report/phrases.hpp"
#include "report/reports.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

constexpr std::size_t most_cases = 12;
constexpr std::size_t most_warnings = 8;

using Findings = std::vector<const Finding*>;

std::string uppercase(std::string_view word) {
  std::string upper(word);
  for (char& c : upper) c = static_cast<char>(c - 'a' + 'A');
  return upper;
}

Tone tone_of(const Finding& finding) {
  if (finding.blocking) return Tone::red;
  return finding.status < Status::improved ? Tone::yellow : Tone::green;
}

// A case that is new or missing as a whole is told once, not for each of its metrics.
Findings distinct(const Report& report) {
  Findings findings;
  std::set<Case> told;
  for (const Finding& finding : report.findings) {
    if (!finding.whole_case || told.insert(finding.id).second) findings.push_back(&finding);
  }
  return findings;
}

std::string tally(const Findings& findings) {
  constexpr std::array words{"invalid",      "failed", "missing",  "warned",
                             "inconclusive", "new",    "improved", "passed"};
  std::vector<std::string> parts;
  for (const Status status : all_statuses) {
    const auto count = std::count_if(findings.begin(), findings.end(), [&](const Finding* finding) {
      return finding->status == status;
    });
    if (count > 0)
      parts.push_back(fmt::format("{} {}", count, words.at(static_cast<std::size_t>(status))));
  }
  return parts.empty() ? "no limit applies, and no run is invalid" : sdk::join(parts, ", ");
}

void write_verdict(Page& page, const Report& report, const Findings& findings) {
  constexpr std::array tones{Tone::green, Tone::yellow, Tone::red, Tone::red};
  const std::string word = uppercase(to_text(report.verdict));
  const std::string warnings =
      report.warnings.empty() ? "" : "; " + counted(report.warnings.size(), "warning") + " below";
  std::string setting = "policy " + report.policy;
  if (!report.baseline.empty()) setting += ", against " + report.baseline;
  page.paragraph(
      {word, tones.at(static_cast<std::size_t>(report.verdict))}, word.size() + 2,
      {fmt::format("{}{} ({})",
                   report.error && findings.empty() ? "nothing was judged" : tally(findings),
                   warnings, setting)});
  for (const std::string& note : report.notes) page.paragraph({note}, word.size() + 2);
}

void write_finding(Page& page, const Finding& finding, std::size_t indent, bool explained) {
  const bool has_figures = !finding.whole_case && !finding.metric.empty();
  page.paragraph({"  " + uppercase(to_text(finding.status)), tone_of(finding)}, indent,
                 {has_figures ? headline(finding) : finding.message});
  const std::string detail = (has_figures ? finding.message + " " : "") + finding.advice;
  if (!explained) page.paragraph({detail}, indent);
  if (!finding.command.empty() && !explained) {
    page.paragraph({finding.status == Status::new_ ? "To add it:" : "If that is intended:"},
                   indent);
    page.command(finding.command, indent + 2);
  }
  const std::string rule =
      finding.rule.empty() || finding.whole_case ? "" : "rule " + finding.rule + ", ";
  page.paragraph({rule + to_text(finding.source), Tone::dim}, indent);
}

// Cases in the order of their worst findings.
std::vector<Findings> by_case(const Findings& findings) {
  std::vector<Findings> groups;
  std::map<Case, std::size_t> position;
  for (const Finding* finding : findings) {
    const auto [entry, fresh] = position.emplace(finding->id, groups.size());
    if (fresh) groups.emplace_back();
    groups[entry->second].push_back(finding);
  }
  return groups;
}

void write_findings(Page& page, const Report& report, Findings findings, const Style& style) {
  if (!style.verbose)
    std::erase_if(findings, [](const Finding* finding) { return finding->status == Status::pass; });
  std::size_t indent = 0;
  for (const Finding* finding : findings)
    indent = std::max(indent, to_text(finding->status).size() + 4);
  const std::vector<Findings> groups = by_case(findings);
  const std::size_t shown = style.verbose ? groups.size() : std::min(groups.size(), most_cases);
  for (const Findings& group : std::span(groups).first(shown)) {
    page.gap();
    page.paragraph({case_name(group.front()->id, report.keys), Tone::bold});
    const Finding* previous = nullptr;
    for (const Finding* finding : group) {
      const bool same = previous != nullptr && previous->message == finding->message &&
                        previous->advice == finding->advice;
      write_finding(page, *finding, indent, same);
      previous = finding;
    }
  }
  if (shown == groups.size()) return;
  Findings rest;
  for (const Findings& group : std::span(groups).subspan(shown))
    rest.insert(rest.end(), group.begin(), group.end());
  page.gap();
  page.paragraph({fmt::format("In {}: {}. --verbose lists them.",
                              counted(groups.size() - shown, "more case"), tally(rest))});
}

}  // namespace

std::string text_report(const Report& report, const Style& style) {
  Page page(style.colour);
  if (!report.policy.empty()) {
    const Findings findings = distinct(report);
    write_verdict(page, report, findings);
    write_findings(page, report, findings, style);
  }
  if (!report.warnings.empty() || !report.ungated.empty()) page.gap();
  page.warnings(report.warnings, style.verbose ? report.warnings.size() : most_warnings);
  if (!report.ungated.empty()) {
    page.paragraph({"No rule gates " +
                        some_of(report.ungated, style.verbose ? report.ungated.size() : 8) + ".",
                    Tone::dim});
  }
  if (report.error && !style.beside_standard_error) {
    page.gap();
    page.error(*report.error);
  }
  return page.text();
}

}  // namespace tokgate
