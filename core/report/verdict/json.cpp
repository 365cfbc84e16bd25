#include "base/wording.hpp"
#include "model/result_json.hpp"
#include "report/common/json_parts.hpp"
#include "report/verdict/phrases.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

void write_finding(JsonWriter& json, const Finding& finding, const CaseKeys& keys) {
  const Worded words = in_words(finding);
  json.key("status").string(to_text(finding.status)).key("blocking").boolean(finding.blocking);
  json.key("rule").string_or_null(words.rule).key("limit").string_or_null(words.limit);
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
  json.key("noise").string(to_text(finding.noise)).key("in_baseline").boolean(words.in_baseline);
  json.key("drift").number(words.drift).key("inherited").boolean(words.inherited);
  json.key("detectable").number(words.detectable);
  if (finding.runs > 0) json.key("runs").integer(finding.runs);
  json.key("floor").number(words.floor).key("ceiling").number(words.ceiling);
  json.key("whole_case").boolean(words.whole_case).key("message").string(message_of(words));
  json.key("headline").string(words.headline).key("detail").string(words.detail);
  json.key("advice").string_or_null(words.advice);
  json.key("command").string_or_null(shell_line(words.command));
  json.key("rename_command").string_or_null(shell_line(words.renaming));
  json.key("source").source(finding.source).key("baseline_source").source(finding.baseline_source);
}

void write_scope(JsonWriter& json, const Scope& scope) {
  json.key("scope").begin_object().key("selectors").begin_array();
  for (const Selector& selector : scope.selectors)
    json.begin_object().key("key").string(selector.key).key("globs").strings(selector.globs).end();
  json.end().key("blocking").boolean(scope.blocking).key("left_out").begin_array();
  for (const Case& id : scope.left_out) {
    write_case(json.begin_object(), id);
    json.end();
  }
  json.end().end();
}

void write_capacity(JsonWriter& json, const std::shared_ptr<const Capacity>& capacity) {
  if (!capacity) {
    json.null();
    return;
  }
  json.begin_object()
      .key("over")
      .string(capacity->over)
      .key("throughput")
      .number(capacity->throughput)
      .key("unit")
      .string(capacity->unit);
  json.key("targets").begin_array();
  for (std::size_t i = 0; i < capacity->targets.size(); ++i) {
    const Objective& target = capacity->targets[i];
    json.begin_object().key("metric").string(target.metric).key("bound").number(target.bound);
    json.key("unit")
        .string_or_null(target.unit)
        .key("limits")
        .boolean(capacity->limited_by == i)
        .end();
  }
  json.end().key("points").begin_array();
  for (std::size_t i = 0; i < capacity->points.size(); ++i) {
    const LoadPoint& point = capacity->points[i];
    json.begin_object().key("load").string(point.load).key("throughput").number(point.throughput);
    json.key("figures")
        .numbers(point.figures)
        .key("last_within")
        .boolean(capacity->last_within == i)
        .end();
  }
  json.end().end();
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
  if (!report.undecided.empty()) json.key("undecided").string(report.undecided);
  if (report.culprits) json.key("culprits").strings(*report.culprits);
  if (report.shards) json.key("shards").integer(*report.shards);
  json.key("counts").begin_object();
  for (const Status status : all_statuses)
    json.key(to_text(status)).integer(count_of(report, status));
  json.end().key("findings").begin_array();
  for (const Finding& finding : report.findings) {
    write_finding(json.begin_object(), finding, report.keys);
    json.end();
  }
  json.end().key("overall").begin_array();
  for (const Overall& suite : report.overall) {
    write_finding(json.begin_object().key("cases").integer(suite.cases), suite.finding,
                  report.keys);
    json.end();
  }
  json.end();
  json.key("main_metrics").strings(report.main_metrics).key("capacities").begin_array();
  for (const CapacityPair& pair : report.capacities) {
    write_case(json.begin_object(), pair.id);
    write_capacity(json.key("now"), pair.now);
    write_capacity(json.key("base"), pair.base);
    json.end();
  }
  json.end();
  write_warnings(json, report.warnings);
  json.key("notes").strings(note_texts(report)).key("ungated").strings(report.ungated);
  if (report.scope) write_scope(json, *report.scope);
  json.key("remedy").begin_array();
  for (const Step& step : report.remedy) {
    json.begin_object().key("text").string(step.text);
    json.key("command")
        .string_or_null(shell_line(step.command))
        .key("closes")
        .boolean(step.closes)
        .end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
