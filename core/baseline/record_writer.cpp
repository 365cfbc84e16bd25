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
  json.key("fingerprints").begin_object().key("count").integer(answers.count);
  json.key("digest").string(fmt::format("{:016x}", answers.digest));
  json.key("sample").string(sample).end();
}

// What is unknown is left out, since baselines live in git for years.
void write_figures(JsonWriter& json, const Result& result) {
  write_description(json, result);
  json.key("metrics").begin_object();
  for (const auto& [name, measurement] : result.metrics) {
    json.key(name).begin_object().key("value").number(measurement.value);
    if (measurement.stddev) json.key("stddev").number(measurement.stddev);
    if (measurement.n != 0) json.key("n").integer(measurement.n);
    if (!measurement.samples.empty()) json.key("samples").numbers(measurement.samples);
    if (!measurement.unit.empty()) json.key("unit").string(measurement.unit);
    if (measurement.better != Better::unknown)
      json.key("better").string(to_text(measurement.better));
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
  json.begin_object().key("schema").integer(1).key("kind").string(to_text(record.kind));
  json.key("sequence").integer(record.sequence).key("digest").string(record.digest);
  json.key("recorded_at").string(record.recorded_at);
  if (!record.date.empty()) json.key("date").string(record.date);
  json.key("commit").string_or_null(record.commit).key("accept").string_or_null(record.accept);
  if (record.follows) json.key("follows").strings(*record.follows);
  json.key(is_run ? "results" : "cases").begin_array();
  for (std::size_t i = 0; i < record.results.size(); ++i) {
    const Result& result = record.results[i];
    json.begin_object();
    if (is_run || !result.metrics.empty()) {
      write_figures(json, result);
      if (!result.layout.empty()) json.key("layout").string(result.layout);
    } else {
      write_description(json, result);
    }
    if (record.kind == RecordKind::rename) {
      write_case(json.key("to").begin_object(), record.new_names.at(i));
      json.end();
    }
    json.key("file").string_or_null(result.file_name).end();
  }
  return json.end().end().finish();
}

}  // namespace tokgate
