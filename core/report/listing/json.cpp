#include "model/result_json.hpp"
#include "report/common/grid.hpp"
#include "report/common/json_parts.hpp"
#include "report/listing/explanation.hpp"
#include "report/listing/listing.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

void write_result(JsonWriter& json, const Result& result, const Catalog& metrics) {
  write_description(json.begin_object(), result);
  json.key("metrics").begin_object();
  for (const auto& [name, measurement] : result.metrics) {
    const MetricInfo& info = info_of(metrics, name);
    json.key(name)
        .begin_object()
        .key("unit")
        .string_or_null(unit_of(metrics, name, measurement))
        .key("better")
        .string_or_null(to_text(info.better));
    json.key("value").number(measurement.value).key("stddev").number(measurement.stddev);
    json.key("n").integer_or_null(measurement.n).key("samples").numbers(measurement.samples);
    json.key("source").source(source_of(result, name)).end();
  }
  json.end().key("source").source(result.source).end();
}

void write_place(JsonWriter& json, const Place& place, const std::string& metric) {
  json.begin_object().key("rank").integer_or_null(place.rank).key("tied").boolean(place.tied);
  write_case(json, place.id);
  json.key("metric")
      .string(metric)
      .key("value")
      .number(place.value)
      .key("stddev")
      .number(place.stddev);
  json.key("work").fields(place.work);
  json.key("from_best").number(place.from_best).key("runs").integer(place.runs);
  json.key("invalid")
      .string_or_null(place.invalid ? invalid_text(*place.invalid) : "")
      .key("source")
      .source(place.source)
      .end();
}

}  // namespace

std::string json_listing(const Listing& listing) {
  JsonWriter json;
  json.begin_object().key("schema").integer(1).key("results").begin_array();
  for (const Result& result : listing.results) write_result(json, result, listing.metrics);
  json.end();
  if (listing.ranking) {
    json.key("ranking").begin_array();
    for (const Place& place : listing.ranking->places)
      write_place(json, place, listing.ranking->metric);
    json.end();
  }
  if (!listing.tables.empty()) write_grids(json, listing.tables);
  if (!listing.explanations.empty()) write_explanations(json, listing.explanations);
  write_warnings(json, listing.warnings);
  return json.end().finish();
}

}  // namespace tokgate
