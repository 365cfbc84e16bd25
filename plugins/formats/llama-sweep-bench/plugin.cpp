// ik_llama.cpp's llama-sweep-bench: speed at each depth of the context.
#include "tokgate/engines/llama_grid.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array fields{field::dimension("N_KV", "depth"), field::dimension("n_kv", "depth")};

struct SweepBench : LlamaGrid {
  static constexpr std::array programs{"llama-sweep-bench"};
  static constexpr std::array metric_names{"prefill_tps", "decode_tps", "ram_mib", "vram_mib"};

  explicit SweepBench(Output out) : LlamaGrid(out, false, fields) {}
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<SweepBench>("llama-sweep-bench", TOKGATE_VERSION,
                                   "llama-sweep-bench: speed at each context depth");
}
