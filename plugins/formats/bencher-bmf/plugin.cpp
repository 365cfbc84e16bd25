// The Bencher Metric Format. A benchmark is a result, and its measures are metrics with no unit or
// direction. Its bounds need not bracket the value, so they aren't taken as noise.
#include <cmath>

#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

// Strict JSON can hold nan only in quotes.
bool is_figure(Value value) {
  return value.is_number() ||
         (value.is_string() && std::isnan(parse_number(value.text()).value_or(0)));
}

// Nothing but its shape marks the format, so all of it must fit.
bool is_benchmark(Value benchmark) {
  for (const Value measure : benchmark) {
    const Value value = measure["value"];
    if (!value.exists() || (value && !is_figure(value))) return false;
    for (const Value figure : measure) {
      if (!is_among(figure.key(), {"value", "lower_value", "upper_value"})) return false;
    }
  }
  return benchmark.is_object();
}

struct Bencher {
  static constexpr std::array metric_names{"*"};

  explicit Bencher(Output output) : out(output) {}

  bool json(Value report) {
    bool has_measure = false;
    for (const Value benchmark : report) {
      if (!is_benchmark(benchmark)) return false;
      for (const Value measure : benchmark)
        has_measure = has_measure || is_figure(measure["value"]);
    }
    if (!has_measure) return false;
    for (const Value benchmark : report) {
      const Result result = out.begin(benchmark.line());
      result.dimension("name", benchmark.key());
      for (const Value measure : benchmark) {
        if (!std::isfinite(measure["value"].number()))
          result.invalid("its " + std::string(measure.key()) + " is not a number");
        result.measure(measure.key(),
                       {.value = measure["value"].number(), .line = measure["value"].line()});
      }
    }
    return true;
  }

  Output out;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Bencher>("bencher-bmf", TOKGATE_VERSION, "the Bencher Metric Format");
}
