#include "report/verdict/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/digest.hpp"
#include "base/json_writer.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

std::string sentences(std::vector<std::string> parts) {
  std::erase(parts, "");
  return sdk::join(parts, " ");
}

}  // namespace

std::string headline(const Finding& finding) {
  std::string text = finding.metric;
  if (!finding.value) {
    return finding.baseline ? text + " was " + quantity_text(*finding.baseline, finding.unit)
                            : text;
  }
  text += finding.baseline ? " " + figure_text(*finding.baseline) + " -> " : " is ";
  text += quantity_text(*finding.value, finding.unit);
  if (finding.change) text += " (" + percent_text(*finding.change) + ")";
  if (finding.status == Status::new_ || finding.status == Status::improved) return text;
  const char* relation = ", beyond ";
  if (finding.limit.starts_with("min ")) relation = ", below ";
  if (finding.limit.starts_with("max ")) relation = ", above ";
  return text + (finding.status == Status::pass ? ", within " : relation) + finding.limit;
}

bool has_figures(const Finding& finding) { return !finding.whole_case && !finding.metric.empty(); }

std::string lead_of(const Finding& finding) {
  return has_figures(finding) ? headline(finding) : finding.message;
}

std::string detail_of(const Finding& finding) {
  return sentences({has_figures(finding) ? finding.message : "", finding.advice});
}

std::string message_of(const Finding& finding) {
  return sentences(
      {finding.metric.empty() ? "" : headline(finding) + ".", finding.message, finding.advice});
}

std::string story_of(const Finding& finding) {
  return has_figures(finding) ? message_of(finding) : sentences({finding.message, finding.advice});
}

std::vector<Step> steps_for(const Finding& finding) {
  std::vector<Step> steps;
  if (!finding.renaming.empty()) steps.push_back({"If that is its new name:", finding.renaming});
  const char* text = finding.status == Status::new_ ? "To add it:"
                     : steps.empty()                ? "If that is intended:"
                                                    : "If it is gone on purpose:";
  if (!finding.command.empty()) steps.push_back({text, finding.command});
  return steps;
}

std::string interval_text(const std::optional<Interval>& interval) {
  if (!interval || !is_telling(*interval)) return {};
  return percent_text(interval->low) + " to " + percent_text(interval->high);
}

Findings distinct(const Report& report) {
  Findings findings;
  std::set<std::pair<Case, Status>> told;
  for (const Finding& finding : report.findings) {
    if (!finding.whole_case || told.emplace(finding.id, finding.status).second)
      findings.push_back(&finding);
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

std::string outcome_text(const Report& report, const Findings& findings) {
  return report.error && findings.empty() ? "nothing was judged" : tally(findings);
}

std::string undecided_text(const Report& report) {
  return report.undecided.empty() ? "" : "could not rule out " + report.undecided + "; ";
}

std::string overall_text(const Overall& suite) {
  const Finding& finding = suite.finding;
  const std::string interval = interval_text(finding.interval);
  const std::string verdict =
      finding.status == Status::pass ? "within " + finding.limit
      : finding.status == Status::improved
          ? "improved"
          : fmt::format("beyond {} ({})", finding.limit, to_text(finding.status));
  return fmt::format("{} {}{} over {} cases: {}", finding.metric,
                     percent_text(finding.change.value_or(0)),
                     interval.empty() ? "" : " (" + interval + ")", suite.cases, verdict);
}

std::vector<std::string> notes_of(const Report& report) {
  std::vector<std::string> notes = report.notes;
  if (!report.ungated.empty())
    notes.push_back("No rule gates " + some_of(report.ungated, 12) + ".");
  return notes;
}

std::string setting_text(const Report& report) {
  std::vector<std::string> parts;
  if (report.shards) parts.push_back(counted(*report.shards, "report"));
  if (!report.policy.empty()) parts.push_back("policy " + report.policy);
  if (!report.baseline.empty()) parts.push_back("against " + report.baseline);
  return sdk::join(parts, ", ");
}

std::string error_text(const Error& error) {
  return fmt::format("{}. Try: {}", placed(error.source(), error.what()), error.advice());
}

std::string fingerprint_of(const Case& id) {
  JsonWriter json(0);
  json.begin_array().string(id.format).fields(id.dimensions).end();
  return fmt::format("{:016x}", digest(json.finish()));
}

std::string repository_path(const std::string& file, const Style& style) {
  const std::filesystem::path whole =
      (std::filesystem::path(style.working_directory) / file).lexically_normal();
  const std::filesystem::path inner = whole.lexically_relative(style.top);
  return inner.empty() || *inner.begin() == ".." ? whole.filename() : inner;
}

std::string uppercase(std::string_view word) {
  std::string upper(word);
  for (char& c : upper) c = static_cast<char>(c - 'a' + 'A');
  return upper;
}

}  // namespace tokgate
