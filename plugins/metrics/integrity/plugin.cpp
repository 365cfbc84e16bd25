// Whether the output that a run was timed on is really there.
#include "tokgate/metric.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array metrics{
    declare("retokenized_ratio", "", Better::unknown, Zero::is_a_value,
            "tokens in the text that came back, over the tokens counted"),
    declare("success_ratio", "", Better::higher, Zero::is_a_value,
            "share of requests that succeeded"),
    declare("tokens_per_request", "", Better::unknown, Zero::is_a_value,
            "generated tokens per successful request"),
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
    put_ratio("tokens_per_request", counted, succeeded.value);
  }
}

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return metric_plugin<metrics, derive>("integrity", TOKGATE_VERSION,
                                        "whether requests succeeded and their text came back");
}
