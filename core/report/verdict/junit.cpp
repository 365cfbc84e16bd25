#include <fmt/format.h>

#include <map>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/verdict/phrases.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

// GitLab refuses a file of 30 MB.
constexpr std::size_t max_bytes = 25'000'000;

// GitLab shows an element's text and not its attributes. Each line starts with tokgate's own words.
std::string line(std::string_view label, std::string_view text) {
  return text.empty() ? "" : fmt::format("{} {}\n", label, xml_text(shortened(text, 4000)));
}

std::string steps_text(std::span<const Step> steps) {
  std::string text;
  for (const Step& step : steps)
    text += line("-", step.text) + line("  $", shell_line(step.command));
  return text;
}

std::string test_case(std::string_view group, std::string_view name, std::string_view element,
                      std::string_view message, std::string_view text) {
  return fmt::format(R"(<testcase classname="{0}" name="{1}" time="0"><{2}{3}>{4}</{2}></testcase>)"
                     "\n",
                     xml_text(group), xml_text(name), element,
                     element == "system-out"
                         ? ""
                         : fmt::format(R"( message="{}")", xml_text(shortened(message, 500))),
                     text);
}

// It doesn't depend on the other cases, and stays unique where a reader drops punctuation.
std::string group_of(const Case& id) {
  Fields others = id.dimensions;
  others.erase("label");
  std::string name = id.format + ":";
  if (id.dimensions.contains("label")) name += fmt::format(" {}", field(id.dimensions, "label"));
  if (!others.empty()) name += " " + fields_text(others);
  return fmt::format("{} [{}]", shortened(name, 200), fingerprint_of(id).substr(0, 12));
}

std::string_view element_for(const Finding& finding) {
  if (finding.blocking) return "failure";
  const bool undecided = finding.status == Status::missing || finding.status == Status::new_ ||
                         finding.status == Status::inconclusive;
  return undecided ? "skipped" : "system-out";
}

// Always there, so that an error shows as a test that broke.
std::string gate_case(const Report& report, const std::string& remedy) {
  std::string text =
      line("Verdict:", to_text(report.verdict)) + line("With:", setting_text(report));
  if (report.error) text += line("Error:", error_text(*report.error)) + remedy;
  for (const Warning& warning : first_n(report.warnings, 100))
    text += line("Warning:", placed(warning.source, warning.message));
  const std::vector<std::string> notes = note_texts(report);
  for (const std::string& note : first_n(notes, 100)) text += line("Note:", note);
  return test_case("tokgate", "the run can be judged", report.error ? "error" : "system-out",
                   report.error ? report.error->what() : "", text);
}

}  // namespace

std::string junit_report(const Report& report, const Style& /*style*/) {
  const std::string remedy =
      report.remedy.empty() ? "" : fmt::format("{}:\n{}", remedy_title, steps_text(report.remedy));
  std::string cases = gate_case(report, remedy);
  std::map<std::string_view, std::size_t> counts;
  std::map<std::string, std::size_t> uses;
  std::size_t written = 0;
  for (const Finding& finding : report.findings) {
    if (cases.size() > max_bytes) break;
    const std::string group = group_of(finding.id);
    std::string name = finding.metric.empty() ? "the whole run" : one_line(finding.metric);
    if (const std::size_t use = ++uses[group + name]; use > 1) name += fmt::format(" ({})", use);
    const Worded words = in_words(finding);
    const std::string text = line(uppercase(to_text(finding.status)), message_of(words)) +
                             line("Rule:", words.rule) + line("At:", to_text(finding.source)) +
                             steps_text(steps_for(finding)) + (finding.blocking ? remedy : "");
    cases += test_case(group, name, element_for(finding), lead_of(finding), text);
    ++counts[element_for(finding)];
    ++written;
  }
  if (written < report.findings.size()) {
    const std::string rest =
        counted(report.findings.size() - written++, "more finding") + " didn't fit.";
    cases += test_case("tokgate", "the rest", "skipped", rest, rest);
    ++counts["skipped"];
  }
  const std::string totals = fmt::format(R"(name="tokgate" tests="{}" failures="{}" errors="{}")",
                                         written + 1, counts["failure"], report.error ? 1 : 0);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
<testsuite {0} skipped="{1}">
{2}</testsuite>
</testsuites>
)",
                     totals, counts["skipped"], cases);
}

}  // namespace tokgate
