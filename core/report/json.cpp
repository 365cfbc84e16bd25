#include <algorithm>

#include "model/result_json.hpp"
#include "model/wording.hpp"
#include "report/json_parts.hpp"
#include "report/phrases.hpp"
#include "report/reports.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

std::string message_of(const Finding& finding) {
  std::vector<std::string> sentences{headline(finding), finding.message, finding.advice};
  if (!sentences.front().empty()) sentences.front() += '.';
  std::erase(sentences, "");
  return sdk::join(sentences, " ");
}

void write_finding(JsonWriter& json, const Finding& finding, const CaseKeys& keys) {
  json.begin_object()
      .key("status")
      .string(to_text(finding.status))
      .key("blocking")
      .boolean(finding.blocking);
  json.key("rule").string_or_null(finding.rule).key("limit").string_or_null(finding.limit);
  json.key("metric").string_or_null(finding.metric).key("unit").string_or_null(finding.unit);
  json.key("case").string(case_name(finding.id, keys));
  write_case(json, finding.id);
  json.key("baseline").number(finding.baseline).key("value").number(finding.value);
  json.key("change").number(finding.change).key("interval");
  if (finding.interval) {
    json.numbers(std::array{finding.interval->low, finding.interval->high});
  } else {
    json.null();
  }
  json.key("noise").string(to_text(finding.noise)).key("in_baseline").boolean(finding.in_baseline);
  json.key("drift").number(finding.drift).key("inherited").boolean(finding.inherited);
  std::vector<std::string> command(finding.command.size());
  std::transform(finding.command.begin(), finding.command.end(), command.begin(), shell_quoted);
  json.key("message")
      .string(message_of(finding))
      .key("command")
      .string_or_null(sdk::join(command, " "));
  json.key("source")
      .source(finding.source)
      .key("baseline_source")
      .source(finding.baseline_source)
      .end();
}

}  // namespace

std::string json_report(const Report& report, const Style& /*style*/) {
  JsonWriter json;
  json.begin_object()
      .key("schema")
      .integer(1)
      .key("verdict")
      .string(to_text(report.verdict))
      .key("error");
  if (report.error) {
    json.begin_object()
        .key("message")
        .string(report.error->what())
        .key("advice")
        .string(report.error->advice());
    json.key("source").source(report.error->source()).end();
  } else {
    json.null();
  }
  json.key("policy").string_or_null(report.policy).key("baseline").string_or_null(report.baseline);
  if (report.rounds) json.key("rounds").integer(*report.rounds);
  json.key("counts").begin_object();
  for (const Status status : all_statuses) {
    const auto count =
        std::count_if(report.findings.begin(), report.findings.end(),
                      [&](const Finding& finding) { return finding.status == status; });
    json.key(to_text(status)).integer(static_cast<std::uint64_t>(count));
  }
  json.end().key("findings").begin_array();
  for (const Finding& finding : report.findings) write_finding(json, finding, report.keys);
  json.end();
  write_warnings(json, report.warnings);
  json.key("notes").strings(report.notes).key("ungated").strings(report.ungated);
  return json.end().finish();
}

}  // namespace tokgate
