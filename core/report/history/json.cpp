#include "model/catalog.hpp"
#include "model/result_json.hpp"
#include "report/common/figures.hpp"
#include "report/history/history.hpp"

namespace tokgate {
namespace {

void write_place(JsonWriter& json, const Origin& origin) {
  json.key("sequence").integer(origin.sequence).key("commit").string_or_null(origin.commit);
  json.key("recorded_at")
      .string_or_null(origin.recorded_at)
      .key("accept")
      .string_or_null(origin.accept);
  json.key("date").string_or_null(origin.date);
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
    json.key("index")
        .integer(change_point.position)
        .key("before")
        .number(change_point.before)
        .key("after")
        .number(change_point.after);
    json.key("change").number(share_of_change(change_point.before, change_point.after));
    json.key("accepted").boolean(change_point.accepted != nullptr);
    write_origin(json.key("until"), change_point.last == change_point.position
                                        ? nullptr
                                        : timeline.points[change_point.last].origin);
    write_origin(json.key("previous"), timeline.points[change_point.position - 1].origin);
    json.key("command").string_or_null(shell_line(bisect_command_for(change_point, timeline, id)));
    json.end();
  }
  json.end().key("points").begin_array();
  for (const HistoryPoint& history_point : timeline.points) {
    write_place(json.begin_object(), *history_point.origin);
    json.key("value").number(history_point.value).key("runs").integer(history_point.runs).end();
  }
  json.end();
}

void write_timeline(JsonWriter& json, const Case& id, const Timeline& timeline, Detail detail) {
  json.key(timeline.metric).begin_object().key("unit").string_or_null(timeline.unit);
  json.key("better").string_or_null(to_text(timeline.better)).key("gated").boolean(timeline.gated);
  json.key("records")
      .integer(timeline.points.size())
      .key("newest")
      .number(timeline.points.back().value);
  json.key("level").number(timeline.level).key("accepted_level").number(timeline.accepted_level);
  json.key("drift").number(share_of_change(timeline.accepted_level, timeline.level));
  json.key("noise").number(timeline.noise ? std::optional(timeline.noise->stddev) : std::nullopt);
  if (detail == Detail::points) write_course(json, id, timeline);
  json.end();
}

void write_cases(JsonWriter& json, const HistorySummary& summary, std::optional<Detail> detail) {
  json.begin_object().key("schema").integer(1).key("baseline").string(summary.baseline);
  json.key("cases").begin_array();
  for (const CaseHistory& entry : summary.cases) {
    write_case(json.begin_object().key("case").string(case_name(entry.id, summary.keys)), entry.id);
    json.key("hardware").string_or_null(entry.hardware).key("records").integer(entry.records);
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
  json.key("hardware")
      .string_or_null(event.entry->hardware)
      .key("cases")
      .integer(event.cases)
      .key("metrics")
      .begin_array();
  for (const Movement& movement : event.movements) {
    json.begin_object().key("metric").string(movement.metric).key("cases").integer(movement.cases);
    json.key("change")
        .number(movement.change)
        .key("range")
        .numbers(std::array{movement.range.low, movement.range.high});
    json.key("worse").boolean(movement.is_worse).end();
  }
  json.end().key("environment").begin_object();
  for (const auto& [key, change] : event.environment)
    json.key(key)
        .begin_object()
        .key("before")
        .string(change.first)
        .key("after")
        .string(change.second)
        .end();
  write_origin(json.end().key("accepted"), event.accepted);
  write_origin(json.key("recovered"), event.recovered);
  json.key("open").integer(event.open);
  json.key("command")
      .string_or_null(
          shell_line(bisect_command_for(*event.change_point, *event.timeline, event.entry->id)))
      .end();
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
    write_place(json.begin_object().key("kind").string(record.kind), record.origin);
    json.key("results").integer(record.results).key("file").string(record.origin.path).end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
