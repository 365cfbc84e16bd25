// llama-batched-bench. Its rates are totals over the batch, and its N_KV is no depth.
#include "tokgate/engines/llama_grid.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array fields{field::dimension("B", "batch"), field::dimension("pl", "batch"),
                            field::figure("S t/s", "mixed_tps"),
                            field::figure("speed", "mixed_tps")};

struct BatchedBench : LlamaGrid {
  static constexpr std::array programs{"llama-batched-bench", "./batched-bench"};
  static constexpr std::array metric_names{"prefill_tps", "decode_tps", "mixed_tps", "ram_mib",
                                           "vram_mib"};

  explicit BatchedBench(Output out) : LlamaGrid(out, true, fields) {}
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<BatchedBench>("llama-batched-bench", TOKGATE_VERSION,
                                     "llama-batched-bench: speed at each batch size");
}
