// The custom JSON of github-action-benchmark. It doesn't say which way is better, so a policy must.
#include <cmath>

#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

struct ActionBenchmark {
  static constexpr std::array metric_names{"value"};

  explicit ActionBenchmark(Output output) : out(output) {}

  bool json(Value entry) {
    if (!entry["name"].is_string() || !entry["unit"].is_string() || !entry["value"].exists())
      return false;
    const Result result = out.begin(entry.line());
    result.dimension("name", entry["name"].text());
    // One name may come in several units, which must not be compared with each other.
    result.dimension("unit", entry["unit"].text());
    // The range is free text, and only "stddev: X" says what kind of spread it is.
    const std::string_view stddev = after(entry["range"].text(), "stddev:");
    result.measure("value", {.value = out.number(entry["value"]),
                             .stddev = parse_plain(stddev).value_or(not_measured),
                             .line = entry["value"].line(),
                             .unit = entry["unit"].text()});
    if (!std::isfinite(entry["value"].number())) result.invalid("its value is not a number");
    return true;
  }

  Output out;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<ActionBenchmark>("action-benchmark", TOKGATE_VERSION,
                                        "the custom JSON of github-action-benchmark");
}
