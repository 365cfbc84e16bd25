#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "baseline/record.hpp"
#include "input/encoding.hpp"
#include "input/json_parser.hpp"
#include "tokgate/value.hpp"

namespace tokgate {
namespace {

using sdk::Value;

constexpr const char* restore = "restore the file from version control; tokgate never skips one";

class RecordParser {
 public:
  explicit RecordParser(const std::string& path) : path_(path) {}

  Record record(Value root) const {
    const double schema = number(root, "schema");
    const std::string_view kind = root["kind"].text();
    const auto* known = std::ranges::find(record_kinds, kind);
    if (schema != 1 || (!kind.empty() && known == record_kinds.end())) {
      const std::string what =
          schema != 1 ? fmt::format("schema {}", schema) : fmt::format("kind '{}'", kind);
      throw Error({path_, root["schema"].line()},
                  fmt::format("this baseline record has {}, which this version doesn't know", what),
                  "upgrade tokgate");
    }
    if (kind.empty()) {
      throw Error({path_}, "this JSON file is in the baseline's folder, but is no baseline record",
                  "move it out of the folder; `tokgate record` adds a run to a baseline");
    }
    Record record{.kind = static_cast<RecordKind>(known - record_kinds.begin()),
                  .sequence = count(root, "sequence"),
                  .digest = std::string(member(root, "digest", &Value::is_string).text()),
                  .recorded_at = std::string(root["recorded_at"].text()),
                  .date = day_in(root["date"].text()),
                  .commit = std::string(root["commit"].text()),
                  .accept = std::string(root["accept"].text()),
                  .path = path_};
    if (root["follows"]) {
      record.follows.emplace();
      for (const Value entry : member(root, "follows", &Value::is_array))
        record.follows->emplace_back(entry.text());
    }
    const Value entries = member(root, kind == "run" ? "results" : "cases", &Value::is_array);
    record.results.reserve(entries.size());
    for (const Value entry : entries) {
      record.results.push_back(result(entry, record.kind));
      if (record.kind == RecordKind::rename)
        record.new_names.push_back(id(member(entry, "to", &Value::is_object)));
    }
    return record;
  }

 private:
  [[noreturn]] void damaged(Value where, std::string_view key) const {
    throw Error(
        {path_, where.line()},
        fmt::format("this baseline record is damaged: '{}' is missing or of the wrong type", key),
        restore);
  }

  Value member(Value object, std::string_view key, bool (Value::*is_right)() const) const {
    if (!(object[key].*is_right)()) damaged(object, key);
    return object[key];
  }

  double finite(Value value, std::string_view key) const {
    if (!value.is_number() || !std::isfinite(value.number())) damaged(value, key);
    return value.number();
  }

  double number(Value object, std::string_view key) const {
    return finite(member(object, key, &Value::is_number), key);
  }

  std::uint64_t count(Value object, std::string_view key) const {
    const double value = number(object, key);
    if (value < 0 || value > 1e18) damaged(object, key);
    return static_cast<std::uint64_t>(value);
  }

  std::vector<double> numbers(Value object, std::string_view key) const {
    return mapped(member(object, key, &Value::is_array),
                  [&](const Value value) { return finite(value, key); });
  }

  Fields fields(Value object, std::string_view key) const {
    Fields all;
    for (const Value value : member(object, key, &Value::is_object)) {
      if (!value.is_string()) damaged(value, value.key());
      all.add(value.key(), value.text());
    }
    return all;
  }

  Measurement measurement(Value metric) const {
    Measurement parsed{.value = number(metric, "value"),
                       .unit = std::string(metric["unit"].text())};
    if (metric["stddev"]) parsed.stddev = number(metric, "stddev");
    if (metric["n"]) parsed.n = count(metric, "n");
    if (metric["samples"]) parsed.samples = numbers(metric, "samples");
    if (const Value better = metric["better"]) {
      if (!sdk::is_among(better.text(), {"higher", "lower"})) damaged(better, "better");
      parsed.better = better.text() == "higher" ? Better::higher : Better::lower;
    }
    return parsed;
  }

  std::uint64_t hexadecimal(Value where, std::string_view digits) const {
    std::uint64_t bits = 0;
    const char* end = std::to_address(digits.end());
    if (digits.empty() ||
        std::from_chars(std::to_address(digits.begin()), end, bits, 16).ptr != end)
      damaged(where, "fingerprints");
    return bits;
  }

  Answers answers(Value prints) const {
    constexpr std::size_t digits = 10;
    Answers parsed{count(prints, "count"), hexadecimal(prints, prints["digest"].text())};
    const std::string_view sample = member(prints, "sample", &Value::is_string).text();
    for (std::size_t at = 0; at < sample.size(); at += digits) {
      const std::uint64_t bits = hexadecimal(prints, sample.substr(at, digits));
      parsed.sample.push_back(
          {static_cast<std::uint32_t>(bits >> 16),
           {static_cast<std::uint8_t>(bits >> 8), static_cast<std::uint8_t>(bits)}});
    }
    return parsed;
  }

  Case id(Value entry) const {
    return {std::string(member(entry, "format", &Value::is_string).text()),
            fields(entry, "dimensions")};
  }

  Result result(Value entry, RecordKind kind) const {
    Result parsed{.id = id(entry),
                  .invalid = std::string(entry["invalid"].text()),
                  .unnamed = entry["unnamed"].is_true(),
                  .layout = std::string(entry["layout"].text()),
                  .source = {path_, entry.line()},
                  .file_name = std::string(entry["file"].text())};
    parsed.environment = fields(entry, "environment");
    if (kind != RecordKind::run && !entry["metrics"]) return parsed;
    for (const Value metric : member(entry, "metrics", &Value::is_object))
      parsed.metrics.emplace(metric.key(), measurement(metric));
    if (const Value prints = entry["fingerprints"])
      parsed.answers = std::make_shared<const Answers>(answers(prints));
    for (const Value curve : entry["curves"]) {
      parsed.curves.push_back({std::string(curve["metric"].text()),
                               std::string(curve["axis"].text()), numbers(curve, "x"),
                               numbers(curve, "y")});
      if (parsed.curves.back().x.size() != parsed.curves.back().y.size()) damaged(curve, "y");
    }
    return parsed;
  }

  const std::string& path_;
};

}  // namespace

Record parse_record(std::string_view content, const std::string& path) {
  JsonText json{decoded(content)};
  JsonParser parser(path);
  const ParsedJson parsed = parser.parse(json);
  if (parsed.root != nullptr) return RecordParser(path).record(Value(parsed.root));
  throw Error({path, parsed.line}, "this baseline record is damaged: " + parsed.problem, restore);
}

Record parse_head(std::string_view content, const std::string& path) {
  // As it was written, the results come last. An editor may have changed that.
  const std::size_t end = content.find("],\n  \"results\": [");
  const std::string_view head = content.substr(0, end);
  const bool is_as_written =
      end != npos && head.starts_with("{\n  \"schema\": 1,\n  \"kind\": \"run\",\n  \"sequence\"");
  Record record = parse_record(
      is_as_written ? std::string(head) + R"(], "results": []})" : std::string(content), path);
  if (record.kind == RecordKind::run) record.results = std::vector<Result>();
  return record;
}

}  // namespace tokgate
