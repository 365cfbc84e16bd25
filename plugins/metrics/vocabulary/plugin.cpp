// The names that all formats share. A name means one quantity, whatever its producer calls it.
#include "tokgate/metric.hpp"

namespace {

using namespace tokgate::sdk;

constexpr tokgate_metric rate(const char* name, const char* summary) {
  return declare(name, "tok/s", Better::higher, Zero::is_unmeasured, summary);
}
constexpr tokgate_metric cost(const char* name, const char* unit, const char* summary) {
  return declare(name, unit, Better::lower, Zero::is_unmeasured, summary);
}
constexpr tokgate_metric count(const char* name, const char* summary) {
  return declare(name, "count", Better::unknown, Zero::is_a_value, summary);
}

constexpr tokgate_metric main_if(bool is_main, tokgate_metric metric) {
  return is_main ? as_main(metric) : metric;
}

// Names must be literals, and only the preprocessor joins those.
#define LATENCY(name, summary, is_main)                                                  \
  main_if(is_main, cost(name ".mean", "ms", summary)), cost(name ".p50", "ms", summary), \
      cost(name ".p90", "ms", summary), cost(name ".p95", "ms", summary),                \
      main_if(is_main, cost(name ".p99", "ms", summary))

constexpr std::array metrics{
    as_main(rate("prefill_tps", "prompt tokens per second")),
    as_main(rate("decode_tps", "generated tokens per second")),
    as_main(rate("mixed_tps", "prompt and generated tokens over the time of both")),
    as_main(rate("output_tps", "generated tokens per second of a whole server")),
    rate("input_tps", "prompt tokens per second of a whole server"),
    rate("total_tps", "all tokens per second of a whole server"),
    LATENCY("ttft_ms", "time to the first token", true),
    LATENCY("tpot_ms", "a request's time per token after the first", true),
    LATENCY("itl_ms", "gap between streamed chunks", false),
    LATENCY("e2e_ms", "time of a whole request", false),
    cost("load_ms", "ms", "time to load the model"),
    declare("request_rps", "req/s", Better::higher, Zero::is_unmeasured, "requests per second"),
    declare("goodput_rps", "req/s", Better::higher, Zero::is_a_value,
            "requests per second that met their latency targets"),
    as_main(declare("capacity_tps", "tok/s", Better::higher, Zero::is_a_value,
                    "the most output_tps of a sweep within the policy's targets")),
    as_main(declare("capacity_rps", "req/s", Better::higher, Zero::is_a_value,
                    "the most request_rps of a sweep within the policy's targets")),
    cost("duration_s", "s", "length of the run"),
    cost("vram_mib", "MiB", "device memory in use"),
    cost("ram_mib", "MiB", "peak memory of the process"),
    as_main(cost("real_time_ns", "ns", "wall time of an iteration")),
    cost("cpu_time_ns", "ns", "processor time of an iteration"),
    count("requests_ok", "requests that succeeded"),
    declare("requests_failed", "count", Better::lower, Zero::is_a_value, "requests that failed"),
    count("input_tokens", "prompt tokens"),
    count("output_tokens", "generated tokens, as the server counts them"),
    count("retokenized_tokens", "tokens in the text that came back"),
    as_main(declare("accuracy", "", Better::higher, Zero::is_a_value, "share of right answers")),
    as_main(
        declare("score", "", Better::higher, Zero::is_a_value, "quality on a scale of its own")),
    declare("draft_acceptance", "", Better::higher, Zero::is_a_value, "share of drafts accepted"),
    declare("accept_length", "", Better::higher, Zero::is_unmeasured, "tokens per draft step"),
    declare("overhead_ratio", "", Better::lower, Zero::is_a_value,
            "time outside prefill and decode, over the time inside them"),
    declare("cache_hit_rate", "", Better::higher, Zero::is_a_value,
            "share of prompt tokens that came from the cache"),
    as_main(cost("perplexity", "", "perplexity on a text")),
    as_main(declare("kl_divergence", "", Better::lower, Zero::is_a_value,
                    "mean divergence from a reference model")),
    declare("top_token_agreement", "", Better::higher, Zero::is_a_value,
            "share of positions with the reference model's top token"),
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return metric_plugin<metrics>("vocabulary", TOKGATE_VERSION,
                                "names, units and directions of the common metrics");
}
