// tokgate's own JSON, which `show --json` prints and any script can write.
#include <string>
#include <vector>

#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

class Native {
 public:
  static constexpr std::array metric_names{"*"};

  explicit Native(Output out) : out_(out) {}

  bool json(Value document) {
    const Value schema = document["schema"];
    if (!document["results"].is_array()) return false;
    if (!schema) {
      const Value first = *document["results"].begin();
      if (!first["dimensions"] || !first["metrics"]) return false;
      return reject(document, "these results have no \"schema\"", "add \"schema\": 1");
    }
    if (schema.number() != 1) {
      return reject(schema,
                    "schema " + std::string(schema.text()) + " is not known to this version",
                    "write schema 1, or upgrade tokgate");
    }
    for (const Value entry : document["results"]) read_result(entry);
    for (const Value warning : document["warnings"]) {
      if (warning["message"]) out_.warn(warning.line(), warning["message"].text());
    }
    return true;
  }

 private:
  bool reject(Value where, std::string_view cause, std::string_view advice) {
    out_.reject(where.line(), cause, advice);
    return true;
  }

  void read_result(Value entry) {
    const Value invalid = entry["invalid"];
    if (!entry["dimensions"].is_object() || !(entry["metrics"].is_object() || invalid)) {
      reject(entry, R"(a result needs the objects "dimensions" and "metrics")",
             R"(write {"dimensions": {"model": "m"}, "metrics": {"decode_tps": {"value": 9.5}}})");
      return;
    }
    const std::uint32_t unnamed = entry["unnamed"].is_true() ? TOKGATE_RESULT_UNNAMED : 0;
    const Result result = out_.begin(entry.line(), TOKGATE_RESULT_COMPLETE | unnamed);
    result.format(entry["format"].text());
    for (const Value dimension : entry["dimensions"]) {
      if (dimension.is_object() || dimension.is_array()) {
        reject(dimension,
               "the dimension '" + std::string(dimension.key()) + "' is a list or an object",
               "give it one string or number");
      }
      result.dimension(dimension.key(), dimension.spelling());
    }
    for (const Value fact : entry["environment"]) result.environment(fact.key(), fact.text());
    if (invalid && invalid.text() != "false" && !(invalid.is_string() && invalid.text().empty())) {
      result.invalid(invalid.is_string() ? invalid.text() : "its producer marked it invalid");
    }
    for (const Value metric : entry["metrics"]) read_metric(result, metric);
    for (const Value answer : entry["answers"]) {
      const Value text = answer["text"].otherwise(answer);
      result.answer({text.text(), answer["tokens"].number(), answer["prompt"].text(), answer.line(),
                     !text.is_string()});
    }
    for (const Value curve : entry["curves"]) {
      auto y = curve["y"].begin();
      for (auto x = curve["x"].begin(); (*x).exists() && (*y).exists(); ++x, ++y) {
        result.point(curve["metric"].text(), curve["axis"].text(), (*x).number(), (*y).number());
      }
    }
  }

  void read_metric(const Result& result, Value metric) {
    if (!metric) return;
    const std::string_view better = metric["better"].text();
    if (!metric["samples"].is_array() && !metric["value"].exists()) {
      reject(metric,
             "the metric '" + std::string(metric.key()) + R"(' has neither "samples" nor "value")",
             R"(write {"samples": [9.4, 9.6]} or {"value": 9.5})");
    } else if (!better.empty() && better != "higher" && better != "lower") {
      reject(metric["better"], "\"better\" is '" + std::string(better) + "'",
             R"(write "higher" or "lower")");
    }
    std::vector<double> samples;
    for (const Value sample : metric["samples"]) samples.push_back(figure(sample));
    const double n = metric["n"].number();
    Figures figures{.value = figure(metric["value"]),
                    .stddev = figure(metric["stddev"]),
                    .n = n >= 1 && n < 1e18 ? static_cast<std::uint64_t>(n) : 0,
                    .samples = samples,
                    .line = metric.line(),
                    .unit = metric["unit"].text()};
    if (better == "higher") figures.better = TOKGATE_BETTER_HIGHER;
    if (better == "lower") figures.better = TOKGATE_BETTER_LOWER;
    result.measure(metric.key(), figures);
    require_figure(result, metric, metric["value"]);
    for (const Value sample : metric["samples"]) require_figure(result, metric, sample);
  }

  // A script says "not measured" with null. NaN is what a rate that went wrong looks like.
  static void require_figure(const Result& result, Value metric, Value value) {
    if (value.is_string()) require_legible(result, {value.text(), value.line()});
    const bool is_nan =
        value.is_number() ? std::isnan(value.number()) : lowercase(value.text()).ends_with("nan");
    if (is_nan && metric.key().ends_with("_tps"))
      result.invalid("its " + std::string(metric.key()) + " is nan");
  }

  double figure(Value value) const {
    return !value || value.is_number() ? value.number() : out_.number(value.text(), value.line());
  }

  Output out_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Native>("tokgate", TOKGATE_VERSION, "tokgate's own JSON");
}
