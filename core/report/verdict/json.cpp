#include "base/wording.hpp"
#include "model/result_json.hpp"
#include "report/common/json_parts.hpp"
#include "report/verdict/phrases.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

void write_finding(JsonWriter& json, const Finding& finding, const CaseKeys& keys) {
  const Worded words = in_words(finding);
  json.set("status", to_text(finding.status)).set("blocking", finding.blocking);
  json.set_or_null("rule", words.rule).set_or_null("limit", words.limit);
  json.set_or_null("metric", finding.metric).set_or_null("unit", finding.unit);
  json.set("case", case_name(finding.id, keys));
  write_case(json, finding.id);
  json.set("baseline", finding.baseline).set("value", finding.value).set("change", finding.change);
  json.key("interval");
  if (finding.interval) {
    json.add(std::array{finding.interval->low, finding.interval->high});
  } else {
    json.null();
  }
  json.set("noise", to_text(finding.noise)).set("in_baseline", words.in_baseline);
  json.set("drift", words.drift).set("inherited", words.inherited);
  json.set("detectable", words.detectable);
  if (finding.runs > 0) json.set("runs", finding.runs);
  json.set("floor", words.floor).set("ceiling", words.ceiling).set("whole_case", words.whole_case);
  json.set("message", message_of(words)).set("headline", words.headline);
  json.set("detail", words.detail).set_or_null("advice", words.advice);
  json.set_or_null("command", shell_line(words.command));
  json.set_or_null("rename_command", shell_line(words.renaming)).set("source", finding.source);
  json.set("baseline_source", finding.baseline_source);
}

void write_scope(JsonWriter& json, const Scope& scope) {
  json.key("scope").begin_object().key("selectors").begin_array();
  for (const Selector& selector : scope.selectors)
    json.begin_object().set("key", selector.key).set("globs", selector.globs).end();
  json.end()
      .set("baseline", scope.baseline)
      .set("blocking", scope.blocking)
      .key("left_out")
      .begin_array();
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
  json.begin_object().set("over", capacity->over).set("throughput", capacity->throughput);
  json.set("unit", capacity->unit).key("targets").begin_array();
  for (std::size_t i = 0; i < capacity->targets.size(); ++i) {
    const Objective& target = capacity->targets[i];
    json.begin_object().set("metric", target.metric).set("bound", target.bound);
    json.set_or_null("unit", target.unit).set("limits", capacity->limited_by == i).end();
  }
  json.end().key("points").begin_array();
  for (std::size_t i = 0; i < capacity->points.size(); ++i) {
    const LoadPoint& point = capacity->points[i];
    json.begin_object().set("load", point.load).set("throughput", point.throughput);
    json.set("figures", point.figures).set("last_within", capacity->last_within == i).end();
  }
  json.end().end();
}

}  // namespace

std::string json_report(const Report& report, const Style& /*style*/) {
  JsonWriter json;
  json.begin_object().set("schema", 1U).set("verdict", to_text(report.verdict)).key("error");
  if (report.error) {
    json.begin_object().set("message", report.error->what()).set("advice", report.error->advice());
    json.set("source", report.error->source()).end();
  } else {
    json.null();
  }
  json.set_or_null("policy", report.policy).set_or_null("baseline", report.baseline);
  if (report.rounds) json.set("rounds", *report.rounds);
  if (!report.undecided.empty()) json.set("undecided", report.undecided);
  if (report.culprits) json.set("culprits", *report.culprits);
  if (report.shards) json.set("shards", *report.shards);
  json.key("counts").begin_object();
  for (const Status status : all_statuses) json.set(to_text(status), count_of(report, status));
  json.end().key("findings").begin_array();
  for (const Finding& finding : report.findings) {
    write_finding(json.begin_object(), finding, report.keys);
    json.end();
  }
  json.end().key("overall").begin_array();
  for (const Overall& suite : report.overall) {
    write_finding(json.begin_object().set("cases", suite.cases), suite.finding, report.keys);
    json.end();
  }
  json.end().set("main_metrics", report.main_metrics).key("capacities").begin_array();
  for (const CapacityPair& pair : report.capacities) {
    write_case(json.begin_object(), pair.id);
    write_capacity(json.key("now"), pair.now);
    write_capacity(json.key("base"), pair.base);
    json.end();
  }
  json.end();
  write_warnings(json, report.warnings);
  json.set("notes", note_texts(report)).set("ungated", report.ungated);
  if (report.scope) write_scope(json, *report.scope);
  json.key("remedy").begin_array();
  for (const Step& step : report.remedy) {
    json.begin_object().set("text", step.text).set_or_null("command", shell_line(step.command));
    json.set("closes", step.closes).end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
