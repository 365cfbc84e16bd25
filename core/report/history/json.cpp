#include "model/catalog.hpp"
#include "model/result_json.hpp"
#include "report/common/figures.hpp"
#include "report/history/history.hpp"

namespace tokgate {
namespace {

void write_place(JsonWriter& json, const Origin& origin) {
  json.set("sequence", origin.sequence).set_or_null("commit", origin.commit);
  json.set_or_null("recorded_at", origin.recorded_at).set_or_null("accept", origin.accept);
  json.set_or_null("date", origin.date);
}

void write_origin(JsonWriter& json, const Origin* origin) {
  if (origin == nullptr) {
    json.null();
    return;
  }
  write_place(json.begin_object(), *origin);
  json.end();
}

void write_course(JsonWriter& json, const Case& id, const Timeline& timeline) {
  json.key("changes").begin_array();
  for (const ChangePoint& change_point : timeline.change_points) {
    write_place(json.begin_object(), *timeline.points[change_point.position].origin);
    json.set("index", change_point.position).set("before", change_point.before);
    json.set("after", change_point.after);
    json.set("change", share_of_change(change_point.before, change_point.after));
    json.set("accepted", change_point.accepted != nullptr);
    write_origin(json.key("until"), change_point.last == change_point.position
                                        ? nullptr
                                        : timeline.points[change_point.last].origin);
    write_origin(json.key("previous"), timeline.points[change_point.position - 1].origin);
    json.set_or_null("command", shell_line(bisect_command_for(change_point, timeline, id))).end();
  }
  json.end().key("points").begin_array();
  for (const HistoryPoint& history_point : timeline.points) {
    write_place(json.begin_object(), *history_point.origin);
    json.set("value", history_point.value).set("runs", history_point.runs).end();
  }
  json.end();
}

void write_timeline(JsonWriter& json, const Case& id, const Timeline& timeline, Detail detail) {
  json.key(timeline.metric).begin_object().set_or_null("unit", timeline.unit);
  json.set_or_null("better", to_text(timeline.better)).set("gated", timeline.gated);
  json.set("records", timeline.points.size()).set("newest", timeline.points.back().value);
  json.set("level", timeline.level).set("accepted_level", timeline.accepted_level);
  json.set("drift", share_of_change(timeline.accepted_level, timeline.level));
  json.set("noise", timeline.noise ? std::optional(timeline.noise->stddev) : std::nullopt);
  if (detail == Detail::points) write_course(json, id, timeline);
  json.end();
}

void write_cases(JsonWriter& json, const HistorySummary& summary, std::optional<Detail> detail) {
  json.begin_object()
      .set("schema", 1U)
      .set("baseline", summary.baseline)
      .key("cases")
      .begin_array();
  for (const CaseHistory& entry : summary.cases) {
    write_case(json.begin_object().set("case", case_name(entry.id, summary.keys)), entry.id);
    json.set_or_null("hardware", entry.hardware).set("records", entry.records);
    write_origin(json.key("newest"), entry.newest);
    write_origin(json.key("accepted"), entry.accepted);
    if (detail) {
      json.key("metrics").begin_object();
      for (const Timeline& timeline : entry.timelines)
        write_timeline(json, entry.id, timeline, *detail);
      json.end();
    }
    json.end();
  }
  json.end();
}

void write_event(JsonWriter& json, const Event& event) {
  write_place(json.begin_object(), *event.origin);
  write_origin(json.key("previous"), event.previous);
  write_origin(json.key("until"), event.until);
  json.set_or_null("hardware", event.entry->hardware).set("cases", event.cases).key("metrics");
  json.begin_array();
  for (const Movement& movement : event.movements) {
    json.begin_object().set("metric", movement.metric).set("cases", movement.cases);
    json.set("change", movement.change)
        .set("range", std::array{movement.range.low, movement.range.high});
    json.set("worse", movement.is_worse).end();
  }
  json.end().key("environment").begin_object();
  for (const auto& [key, change] : event.environment)
    json.key(key).begin_object().set("before", change.first).set("after", change.second).end();
  write_origin(json.end().key("accepted"), event.accepted);
  write_origin(json.key("recovered"), event.recovered);
  json.set("open", event.open);
  json.set_or_null("command", shell_line(bisect_command_for(*event.change_point, *event.timeline,
                                                            event.entry->id)));
  json.end();
}

}  // namespace

std::string history_json(const HistorySummary& summary, Detail detail) {
  JsonWriter json;
  write_cases(json, summary, detail);
  if (detail == Detail::points) {
    json.key("events").begin_array();
    for (const Event& event : summary.events) write_event(json, event);
    json.end();
  }
  return json.end().finish();
}

std::string inventory_json(const HistorySummary& summary) {
  JsonWriter json;
  write_cases(json, summary, std::nullopt);
  json.key("records").begin_array();
  for (const RecordSummary& record : summary.records) {
    write_place(json.begin_object().set("kind", record.kind), record.origin);
    json.set("results", record.results).set("file", record.origin.path).end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
