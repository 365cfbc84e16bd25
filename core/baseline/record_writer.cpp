#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/digest.hpp"
#include "baseline/record.hpp"
#include "model/catalog.hpp"
#include "model/result_json.hpp"

namespace tokgate {
namespace {

void write_answers(JsonWriter& json, const Answers& answers) {
  std::string sample;
  for (const Fingerprint& print : answers.sample)
    sample += fmt::format("{:06x}{:02x}", print.request, fmt::join(print.hashes, ""));
  json.key("fingerprints").begin_object().set("count", answers.count);
  json.set("digest", fmt::format("{:016x}", answers.digest));
  json.set("sample", sample).end();
}

// What is unknown is left out, since baselines live in git for years.
void write_figures(JsonWriter& json, const Result& result) {
  write_description(json, result);
  json.key("metrics").begin_object();
  for (const auto& [name, measurement] : result.metrics) {
    json.key(name).begin_object().set("value", measurement.value);
    if (measurement.stddev) json.set("stddev", measurement.stddev);
    if (measurement.n != 0) json.set("n", measurement.n);
    if (!measurement.samples.empty()) json.set("samples", measurement.samples);
    if (!measurement.unit.empty()) json.set("unit", measurement.unit);
    if (measurement.better != Better::unknown) json.set("better", to_text(measurement.better));
    json.end();
  }
  json.end();
  if (result.answers) write_answers(json, *result.answers);
}

}  // namespace

std::string content_digest(const Record& record) {
  std::uint64_t sum = 0;
  for (const Result& result : record.results) {
    JsonWriter json(0);
    write_figures(json.begin_object(), result);
    sum += digest(json.finish());
  }
  for (const Case& id : record.new_names) {
    JsonWriter json(0);
    write_case(json.begin_object(), id);
    sum += digest(json.end().finish());
  }
  return fmt::format("{:016x}",
                     digest(fmt::format("{} {} {}\n{}", sum, static_cast<int>(record.kind),
                                        record.commit, record.accept)));
}

std::string to_json(const Record& record) {
  const bool is_run = record.kind == RecordKind::run;
  JsonWriter json;
  json.begin_object().set("schema", 1U).set("kind", to_text(record.kind));
  json.set("sequence", record.sequence).set("digest", record.digest);
  json.set("recorded_at", record.recorded_at);
  if (!record.date.empty()) json.set("date", record.date);
  json.set_or_null("commit", record.commit).set_or_null("accept", record.accept);
  if (record.follows) json.set("follows", *record.follows);
  json.key(is_run ? "results" : "cases").begin_array();
  for (std::size_t i = 0; i < record.results.size(); ++i) {
    const Result& result = record.results[i];
    json.begin_object();
    if (is_run || !result.metrics.empty()) {
      write_figures(json, result);
      if (!result.layout.empty()) json.set("layout", result.layout);
    } else {
      write_description(json, result);
    }
    if (record.kind == RecordKind::rename) {
      write_case(json.key("to").begin_object(), record.new_names.at(i));
      json.end();
    }
    json.set_or_null("file", result.file_name).end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
