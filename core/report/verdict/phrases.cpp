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

std::string headline(const Finding& finding) { return in_words(finding).headline; }

bool has_figures(const Finding& finding) {
  return !is_whole_case(finding) && !finding.metric.empty();
}

std::string lead_of(const Finding& finding) {
  const Worded words = in_words(finding);
  return has_figures(finding) ? words.headline : words.detail;
}

std::string message_of(const Worded& words) {
  return sentences(
      {words.headline.empty() ? "" : words.headline + ".", words.detail, words.advice});
}

std::string story_of(const Finding& finding) {
  const Worded words = in_words(finding);
  return has_figures(finding) ? message_of(words) : sentences({words.detail, words.advice});
}

std::vector<Step> steps_for(const Finding& finding) {
  const Worded words = in_words(finding);
  std::vector<Step> steps;
  if (!words.renaming.empty()) steps.push_back({"If that is its new name:", words.renaming});
  const char* text = finding.status == Status::new_ ? "To add it:"
                     : steps.empty()                ? "If that is intended:"
                                                    : "If it is gone on purpose:";
  if (!words.command.empty()) steps.push_back({text, words.command});
  return steps;
}

std::string rest_of(const Finding& finding) {
  const Worded words = in_words(finding);
  return sentences({has_figures(finding) ? words.detail : "", words.advice});
}

std::string rule_of(const Finding& finding) {
  return is_whole_case(finding) ? "" : in_words(finding).rule;
}

std::string invalid_text(const Finding& finding) {
  return finding.value ? fmt::format("{} is {}", finding.metric, figure_text(*finding.value))
                       : in_words(finding).detail;
}

Findings distinct(const Report& report) {
  Findings findings;
  std::set<std::pair<Case, Status>> told;
  for (const Finding& finding : report.findings) {
    if (!is_whole_case(finding) || told.emplace(finding.id, finding.status).second)
      findings.push_back(&finding);
  }
  return findings;
}

std::string tally(const Findings& findings) {
  constexpr std::array words{"invalid",      "failed", "missing",  "warned",
                             "inconclusive", "new",    "improved", "passed"};
  std::vector<std::string> parts;
  for (const Status status : all_statuses) {
    const auto count = std::ranges::count_if(
        findings, [&](const Finding* finding) { return finding->status == status; });
    if (count > 0)
      parts.push_back(fmt::format("{} {}", count, words.at(static_cast<std::size_t>(status))));
  }
  return parts.empty() ? "no limit applies, and no run is invalid" : sdk::join(parts, ", ");
}

std::string outcome_text(const Report& report, const Findings& findings) {
  if (report.culprits && !report.culprits->empty()) {
    return report.culprits->size() == 1
               ? "the first bad commit is " + short_commit(report.culprits->front())
               : fmt::format("the first bad commit is one of {}", report.culprits->size());
  }
  return report.error && findings.empty() ? "nothing was judged" : tally(findings);
}

std::string undecided_text(const Report& report) {
  return report.undecided.empty() ? "" : "could not rule out " + report.undecided + "; ";
}

std::string overall_text(const Overall& suite) {
  const Finding& finding = suite.finding;
  const std::string limit = in_words(finding).limit;
  const std::string interval = interval_text(finding.interval);
  const std::string verdict = finding.status == Status::pass ? "within " + limit
                              : finding.status == Status::improved
                                  ? "improved"
                                  : fmt::format("beyond {} ({})", limit, to_text(finding.status));
  return fmt::format("{} {}{} over {} cases: {}", finding.metric,
                     percent_text(finding.change.value_or(0)),
                     interval.empty() ? "" : " (" + interval + ")", suite.cases, verdict);
}

std::vector<std::string> notes_of(const Report& report) {
  std::vector<std::string> notes = note_texts(report);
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
  json.begin_array().add(id.format).add(id.dimensions).end();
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
