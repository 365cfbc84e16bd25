// Whether the output that a run was timed on is really there.
#include <cmath>

#include "tokgate/metric.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array metrics{
    declare("retokenized_ratio", "", Better::unknown, Zero::is_a_value,
            "tokens in the text that came back, over the tokens counted"),
    declare("success_ratio", "", Better::higher, Zero::is_a_value,
            "share of requests that succeeded"),
    declare("prompt_tokens_per_request", "", Work::sent, "prompt tokens per successful request"),
    declare("tokens_per_request", "", Work::returned, "generated tokens per successful request"),
};

void derive(const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto put_ratio = [&](std::string_view name, const Figures& part, double whole) {
      if (whole > 0) results.put(i, name, {.value = part.value / whole, .line = part.line});
    };
    const Figures counted = results.get(i, "output_tokens");
    const Figures succeeded = results.get(i, "requests_ok");
    put_ratio("retokenized_ratio", results.get(i, "retokenized_tokens"), counted.value);
    put_ratio("success_ratio", succeeded,
              succeeded.value + results.get(i, "requests_failed").value);
    const auto put_mean = [&](std::string_view name, const Figures& total) {
      const bool is_a_count = succeeded.value >= 1 && succeeded.value < 1e18;
      if (!is_a_count) return;
      results.put(i, name,
                  {.value = total.value / succeeded.value,
                   .n = static_cast<std::uint64_t>(succeeded.value),
                   .line = total.line});
    };
    const Figures prompt = results.get(i, "input_tokens");
    put_mean("tokens_per_request", counted);
    put_mean("prompt_tokens_per_request", prompt);
    // A log of single requests has the mean already.
    if (std::isnan(succeeded.value) && prompt.n > 0)
      results.put(i, "prompt_tokens_per_request",
                  {.value = prompt.value, .n = prompt.n, .line = prompt.line});
  }
}

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return metric_plugin<metrics, derive>("integrity", TOKGATE_VERSION,
                                        "whether requests succeeded and their text came back");
}
