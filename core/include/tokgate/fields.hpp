// Summaries read by a table: which figure of the producer's is which metric or dimension.
//
//   constexpr std::array fields{field::model("config.model"), field::figure("tok_s",
//   "decode_tps")}; fill(out, out.begin(object.line()), object, fields);
//
// The source is a Value, a Block or Settings: anything that cell() can look a name up in.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tokgate/output.hpp"
#include "tokgate/value.hpp"

namespace tokgate::sdk {

/// A value as it was printed. It is false where there is none.
struct Cell {
  explicit operator bool() const { return !text.empty(); }
  /// Without a warning where it is garbled.
  double number() const { return parse_number(text).value_or(not_measured); }

  std::string_view text{};
  std::uint64_t line = 0;
};

inline Cell cell(Value source, std::string_view path) {
  const Value found = source.at(path);
  return {found.exists() && !found ? "none" : found.text(), found.line()};
}

/// One spelling for a setting in all layouts: true is 1, 8.0 is 8, Infinity is inf, null is none.
inline std::string setting_text(std::string_view text) {
  const std::string word = lowercase(text);
  if (word == "true" || word == "false") return word == "true" ? "1" : "0";
  if (is_among(word, {"none", "null", "not set", "n/a"})) return "none";
  if (is_among(word, {"inf", "infinity"})) return "inf";
  const auto number = contains(text, ".") ? parse_plain(text) : std::nullopt;
  return number ? spell(*number) : std::string(text);
}

/// A model without the folders of one machine. A name such as "org/model" stays whole.
inline std::string model_name(std::string_view text) {
  if (setting_text(text) == "none") return {};
  if (contains(text, "/models--") && contains(text, "/snapshots/") && !text.ends_with(".gguf"))
    return join(split(before(after(text, "/models--"), "/"), "--"), "/");
  const bool is_path = text.find_first_of("/~.") == 0 || contains(text, "\\") ||
                       contains(text, ":/") || text.ends_with(".gguf");
  return std::string(is_path ? file_name(text) : text);
}

struct Field {
  enum class Kind { figure, count, latency, dimension, option, model, environment };

  Kind kind;
  std::string_view source;
  std::string_view name;
  double scale = 1;
};

/// Where two fields have one name, the later one wins if the source has it.
namespace field {

/// `scale` turns the producer's unit into the metric's.
constexpr Field figure(std::string_view source, std::string_view metric, double scale = 1) {
  return {Field::Kind::figure, source, metric, scale};
}
constexpr Field count(std::string_view source, std::string_view metric) {
  return {Field::Kind::count, source, metric};
}
/// A mean and its percentiles. `{}` in `source` stands for mean, median, p99 and their synonyms.
constexpr Field latency(std::string_view source, std::string_view metric, double scale = 1) {
  return {Field::Kind::latency, source, metric, scale};
}
constexpr Field dimension(std::string_view source, std::string_view key) {
  return {Field::Kind::dimension, source, key};
}
/// A dimension that is left out where it is null.
constexpr Field option(std::string_view source, std::string_view key) {
  return {Field::Kind::option, source, key};
}
constexpr Field model(std::string_view source) { return {Field::Kind::model, source, "model"}; }
constexpr Field environment(std::string_view source, std::string_view key) {
  return {Field::Kind::environment, source, key};
}

}  // namespace field

namespace detail {

struct Statistic {
  std::string_view printed;
  std::string_view suffix;
};

// clang-format off
inline constexpr std::array<Statistic, 20> statistics{{
    {"mean", ".mean"}, {"avg", ".mean"}, {"average", ".mean"}, {"median", ".p50"},
    {"p50", ".p50"}, {"50", ".p50"}, {"50% percentile", ".p50"}, {"50.00 percentile", ".p50"},
    {"p90", ".p90"}, {"90", ".p90"}, {"90% percentile", ".p90"}, {"90.00 percentile", ".p90"},
    {"p95", ".p95"}, {"95", ".p95"}, {"95% percentile", ".p95"}, {"95.00 percentile", ".p95"},
    {"p99", ".p99"}, {"99", ".p99"}, {"99% percentile", ".p99"}, {"99.00 percentile", ".p99"}}};
// clang-format on

inline void put(const Output& out, const Result& result, const Field& field, std::string_view name,
                Cell found) {
  if (!found) return;
  if (field.kind == Field::Kind::model) return result.dimension(name, model_name(found.text));
  if (field.kind == Field::Kind::count)
    return result.measure(name, {.value = out.count(found.text, found.line), .line = found.line});
  if (field.kind == Field::Kind::figure || field.kind == Field::Kind::latency) {
    const double value = out.number(found.text, found.line) * field.scale;
    return result.measure(name, {.value = value, .line = found.line});
  }
  const std::string setting = setting_text(found.text);
  if (setting == "none" && field.kind != Field::Kind::dimension) return;
  if (field.kind == Field::Kind::environment) return result.environment(name, found.text);
  result.dimension(name, setting);
}

}  // namespace detail

/// Puts into `result` each of `fields` that `source` has.
template <typename Source>
void fill(const Output& out, const Result& result, const Source& source,
          std::span<const Field> fields) {
  for (const Field& field : fields) {
    if (field.kind != Field::Kind::latency) {
      detail::put(out, result, field, field.name, cell(source, field.source));
      continue;
    }
    for (const detail::Statistic& statistic : detail::statistics) {
      std::string label(field.source);
      label.replace(label.find("{}"), 2, statistic.printed);
      detail::put(out, result, field, std::string(field.name).append(statistic.suffix),
                  cell(source, label));
    }
  }
}

/// Begins a result and fills it. It is unnamed unless one of `fields` finds a model.
template <typename Source>
Result summarise(const Output& out, std::uint64_t line, const Source& source,
                 std::span<const Field> fields) {
  std::uint32_t flags = TOKGATE_RESULT_UNNAMED;
  for (const Field& field : fields) {
    if (field.kind == Field::Kind::model && !model_name(cell(source, field.source).text).empty())
      flags = 0;
  }
  const Result result = out.begin(line, flags);
  fill(out, result, source, fields);
  return result;
}

}  // namespace tokgate::sdk
