// llama.cpp's timings as JSON: snapshots of a running server, or its replies.
#include "replies.hpp"
#include "snapshots.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace llama_metrics;

struct Metrics {
  static constexpr std::array metric_names{"prefill_tps",      "decode_tps",      "input_tokens",
                                           "output_tokens",    "requests_failed", "success_ratio",
                                           "draft_acceptance", "load_ms",         "vram_mib",
                                           "overhead_ratio",   "cache_hit_rate"};
  static constexpr std::array engine_settings{"ngl", "n_ctx"};

  explicit Metrics(Output out) : snapshots(out), replies(out) {}

  bool json(Value object) { return snapshots.json(object) || replies.json(object); }

  void finish() {
    snapshots.finish();
    replies.finish();
  }

  Snapshots snapshots;
  Replies replies;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Metrics>("llama-metrics-json", TOKGATE_VERSION,
                                "llama.cpp's timings as JSON: replies and cumulative snapshots");
}
