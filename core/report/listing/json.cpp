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
    json.key(name).begin_object().set_or_null("unit", unit_of(metrics, name, measurement));
    json.set_or_null("better", to_text(info.better)).set("value", measurement.value);
    json.set("stddev", measurement.stddev).set_or_null("n", measurement.n);
    json.set("samples", measurement.samples).set("source", source_of(result, name)).end();
  }
  json.end().set("source", result.source).end();
}

void write_place(JsonWriter& json, const Place& place, const std::string& metric) {
  json.begin_object().set_or_null("rank", place.rank).set("tied", place.tied);
  write_case(json, place.id);
  json.set("metric", metric).set("value", place.value).set("stddev", place.stddev);
  json.set("work", place.work).set("from_best", place.from_best).set("runs", place.runs);
  json.set_or_null("invalid", place.invalid ? invalid_text(*place.invalid) : "");
  json.set("source", place.source).end();
}

}  // namespace

std::string json_listing(const Listing& listing) {
  JsonWriter json;
  json.begin_object().set("schema", 1U).key("results").begin_array();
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
