// One entry under `records`: which JSON objects or table rows are runs, and what their keys mean.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "role.hpp"
#include "tokgate/fields.hpp"

namespace patterns {

struct Condition {
  std::string source;
  std::shared_ptr<const RE2> pattern;  ///< Null: any value but an empty one, 0 or false.
};

struct Named {
  std::string source;
  std::string name;
};

struct MappedMetric {
  std::string source;
  Role role;
  std::string deviation{};
  std::string unit_in{};
  std::string variant{};
  bool complement = false;
  bool percentiles = false;
};

inline constexpr std::array<std::pair<const char*, double>, 4> percentiles{
    {{".p50", 0.5}, {".p90", 0.9}, {".p95", 0.95}, {".p99", 0.99}}};

struct Mapping {
  enum class Shape { json, rows, columns, whole };

  Shape shape = Shape::json;
  std::string path{};
  std::vector<std::string> header{};
  std::vector<std::string> has{};
  std::vector<Condition> only{};
  std::vector<Condition> unless{};
  std::vector<Condition> failed{};
  std::vector<Named> dimensions{};
  std::vector<Named> environment{};
  std::vector<MappedMetric> metrics{};
  bool is_per_request = false;
  std::string sent{};
  std::string text{};
  std::string tokens{};
  std::string prompt{};
};

namespace parsing {

inline std::vector<std::string> texts_of(Value list) {
  const std::vector<Value> items = items_of(list);
  std::vector<std::string> texts(items.size());
  std::transform(items.begin(), items.end(), texts.begin(), text_of);
  return texts;
}

inline std::vector<Condition> conditions_of(Value given) {
  std::vector<Condition> conditions;
  for (const Value entry : given.is_object() ? given : Value())
    conditions.push_back({std::string(entry.key()), entry ? compiled(entry) : nullptr});
  for (const std::string& source : texts_of(given.is_object() ? Value() : given))
    conditions.push_back({source, nullptr});
  return conditions;
}

inline std::vector<Named> names_of(Value given) {
  std::vector<Named> names;
  for (const Value entry : given.is_object() ? given : Value())
    names.push_back({std::string(entry.key()), entry ? text_of(entry) : std::string(entry.key())});
  for (const std::string& source : texts_of(given.is_object() ? Value() : given))
    names.push_back({source, source});
  for (const Named& named : names) {
    if (named.name == "format")
      fail(given, "nothing can be named 'format': that is the plugin's id",
           "rename it, as in {format: file_format}");
  }
  return names;
}

inline void add_metric(Mapping& mapping, Value entry, const std::string& source) {
  if (entry.is_object() || entry.is_array())
    allow_keys(entry, {"name", "scale", "deviation", "whole", "unit", "better", "unit_in",
                       "variant", "complement", "percentiles"});
  const MappedMetric metric{source,
                            metric_of(entry, source),
                            text_of(entry["deviation"]),
                            text_of(entry["unit_in"]),
                            text_of(entry["variant"]),
                            flag_of(entry["complement"]),
                            flag_of(entry["percentiles"])};
  const std::size_t mark = source.find("{}");
  if (mark == std::string::npos) return mapping.metrics.push_back(metric);
  for (const detail::Statistic& statistic : detail::statistics) {
    MappedMetric& one = mapping.metrics.emplace_back(metric);
    one.source.replace(mark, 2, statistic.printed);
    one.role.name += statistic.suffix;
  }
}

inline Mapping::Shape shape_of(Value entry) {
  if (entry["json"].exists() == entry["table"].exists())
    fail(entry, "this entry needs one of 'json' and 'table'",
         "write 'table: rows', or 'json: .' for the object itself");
  const std::string table = text_of(entry["table"]);
  if (!is_among(table, {"", "rows", "columns", "whole"}))
    fail(entry["table"], "'table' can't be " + in_quotes(table),
         "say what one run is: rows, columns or whole");
  using enum Mapping::Shape;
  return table.empty() ? json : table == "rows" ? rows : table == "columns" ? columns : whole;
}

}  // namespace parsing

inline Mapping mapping_of(Value entry) {
  using namespace parsing;
  allow_keys(entry, {"json", "table", "header", "has", "only", "unless", "failed", "dimensions",
                     "environment", "metrics", "per_request", "sent", "answers"});
  const Value answers = entry["answers"];
  if (answers.exists()) allow_keys(answers, {"text", "tokens", "prompt"});
  Mapping mapping{.shape = shape_of(entry),
                  .path = entry["json"].text() == "." ? "" : text_of(entry["json"]),
                  .header = texts_of(entry["header"]),
                  .has = texts_of(entry["has"]),
                  .only = conditions_of(entry["only"]),
                  .unless = conditions_of(entry["unless"]),
                  .failed = conditions_of(entry["failed"]),
                  .dimensions = names_of(entry["dimensions"]),
                  .environment = names_of(entry["environment"]),
                  .is_per_request = flag_of(entry["per_request"]),
                  .sent = text_of(entry["sent"]),
                  .text = text_of(answers["text"]),
                  .tokens = text_of(answers["tokens"]),
                  .prompt = text_of(answers["prompt"])};
  const Value metrics = entry["metrics"];
  for (const Value metric : metrics)
    add_metric(mapping, metric, metrics.is_object() ? std::string(metric.key()) : text_of(metric));
  if (mapping.has.empty())
    fail(entry, "this entry doesn't say how to recognise its files",
         "list keys or columns that only they have, as in 'has: [engine, tok_s]'");
  if (mapping.shape > Mapping::Shape::rows && mapping.header.empty())
    fail(entry, "this entry doesn't say how to recognise its table's header",
         "list the columns that it always has, as in 'header: [Metric]'");
  if (mapping.metrics.empty())
    fail(entry, "this entry reads no metric", "add one, as in 'metrics: {tok_s: decode_tps}'");
  if (answers.exists() && mapping.text.empty())
    fail(answers, "'answers' doesn't say where the text is", "add 'text: KEY'");
  return mapping;
}

}  // namespace patterns
