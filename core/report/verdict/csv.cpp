#include <fmt/format.h>

#include "base/text.hpp"
#include "report/common/escapes.hpp"
#include "report/verdict/phrases.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

std::string number(std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; }

std::string row_of(const Report& report, std::string_view status, const Finding& finding,
                   std::string_view message) {
  const Worded words = in_words(finding);
  const std::optional<Interval>& interval = finding.interval;
  const std::vector<std::string> cells{
      std::string(to_text(report.verdict)),
      std::string(status),
      finding.blocking ? "true" : "false",
      csv_text(case_name(finding.id, report.keys)),
      csv_text(finding.metric),
      csv_text(finding.unit),
      number(finding.baseline),
      number(finding.value),
      number(finding.change),
      interval ? number(interval->low) : "",
      interval ? number(interval->high) : "",
      csv_text(words.limit),
      csv_text(words.rule),
      csv_text(message),
      csv_text(finding.source.file),
      finding.source.line == 0 ? "" : std::to_string(finding.source.line),
      csv_text(finding.id.format),
      csv_text(fields_text(finding.id.dimensions))};
  return sdk::join(cells, ",") + "\n";
}

}  // namespace

std::string csv_report(const Report& report, const Style& /*style*/) {
  std::string text =
      "verdict,status,blocking,case,metric,unit,baseline,value,change,interval_low,interval_high,"
      "limit,rule,message,file,line,format,dimensions\n";
  if (report.error)
    text += row_of(report, "error", {.blocking = true, .source = report.error->source()},
                   error_text(*report.error));
  for (const Finding& finding : report.findings)
    text += row_of(report, to_text(finding.status), finding, message_of(in_words(finding)));
  for (const Warning& warning : report.warnings)
    text += row_of(report, "warning", {.source = warning.source}, warning.message);
  return text;
}

}  // namespace tokgate
