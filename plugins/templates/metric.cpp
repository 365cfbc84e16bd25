// A metric for tokgate. It is derived from the results of every format, and of baselines too.
#include <tokgate/metric.hpp>

namespace {

using namespace tokgate::sdk;

constexpr std::array metrics{
    declare("ms_per_token", "ms", Better::lower, Zero::is_unmeasured, "time to decode one token")};

void derive(const Results& results) {
  for (std::size_t i = 0; i < results.size(); ++i) {
    // A metric that the result lacks is NaN, and put leaves out what comes of that.
    const Figures rate = results.get(i, "decode_tps");
    const double time = 1000 / rate.value;
    // The relative deviation carries over, so that noise is still told from change.
    results.put(
        i, "ms_per_token",
        {.value = time, .stddev = time * rate.stddev / rate.value, .n = rate.n, .line = rate.line});
  }
}

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return metric_plugin<metrics, derive>("@ID@", "0.1", "decode speed as a time");
}
