#include "model/catalog.hpp"
#include "model/result_json.hpp"
#include "report/chronicle.hpp"

namespace tokgate {
namespace {

void write_place(JsonWriter& json, const Origin& origin) {
  json.key("sequence").integer(origin.sequence).key("commit").string_or_null(origin.commit);
  json.key("recorded_at")
      .string_or_null(origin.recorded_at)
      .key("accept")
      .string_or_null(origin.accept);
}

void write_origin(JsonWriter& json, const Origin* origin) {
  if (origin == nullptr) {
    json.null();
    return;
  }
  write_place(json.begin_object(), *origin);
  json.end();
}

void write_course(JsonWriter& json, const Timeline& timeline) {
  json.key("changes").begin_array();
  for (const Shift& shift : timeline.shifts) {
    write_place(json.begin_object(), *timeline.marks[shift.position].origin);
    json.key("index")
        .integer(shift.position)
        .key("before")
        .number(shift.before)
        .key("after")
        .number(shift.after);
    json.key("change").number(share_of_change(shift.before, shift.after));
    json.key("accepted").boolean(shift.accepted != nullptr);
    write_origin(json.key("until"),
                 shift.last == shift.position ? nullptr : timeline.marks[shift.last].origin);
    write_origin(json.key("previous"), timeline.marks[shift.position - 1].origin);
    json.end();
  }
  json.end().key("points").begin_array();
  for (const Mark& mark : timeline.marks) {
    write_place(json.begin_object(), *mark.origin);
    json.key("value").number(mark.value).key("runs").integer(mark.runs).end();
  }
  json.end();
}

void write_timeline(JsonWriter& json, const Timeline& timeline, Detail detail) {
  json.key(timeline.metric).begin_object().key("unit").string_or_null(timeline.unit);
  json.key("better").string_or_null(to_text(timeline.better)).key("gated").boolean(timeline.gated);
  json.key("records")
      .integer(timeline.marks.size())
      .key("newest")
      .number(timeline.marks.back().value);
  json.key("level").number(timeline.level).key("accepted_level").number(timeline.accepted_level);
  json.key("drift").number(share_of_change(timeline.accepted_level, timeline.level));
  json.key("noise").number(timeline.noise ? std::optional(timeline.noise->stddev) : std::nullopt);
  if (detail == Detail::points) write_course(json, timeline);
  json.end();
}

void write_cases(JsonWriter& json, const Chronicle& chronicle, std::optional<Detail> detail) {
  json.begin_object().key("schema").integer(1).key("baseline").string(chronicle.baseline);
  json.key("cases").begin_array();
  for (const CaseHistory& entry : chronicle.cases) {
    write_case(json.begin_object().key("case").string(case_name(entry.id, chronicle.keys)),
               entry.id);
    json.key("hardware").string_or_null(entry.hardware).key("records").integer(entry.records);
    write_origin(json.key("newest"), entry.newest);
    write_origin(json.key("accepted"), entry.accepted);
    if (detail) {
      json.key("metrics").begin_object();
      for (const Timeline& timeline : entry.timelines) write_timeline(json, timeline, *detail);
      json.end();
    }
    json.end();
  }
  json.end();
}

}  // namespace

std::string chronicle_json(const Chronicle& chronicle, Detail detail) {
  JsonWriter json;
  write_cases(json, chronicle, detail);
  return json.end().finish();
}

std::string inventory_json(const Chronicle& chronicle, std::span<const RecordSummary> records) {
  JsonWriter json;
  write_cases(json, chronicle, std::nullopt);
  json.key("records").begin_array();
  for (const RecordSummary& record : records) {
    write_place(json.begin_object().key("kind").string(record.kind), record.origin);
    json.key("results").integer(record.results).key("file").string(record.origin.path).end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
