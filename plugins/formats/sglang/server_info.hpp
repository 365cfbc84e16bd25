// The server's set-up, from the server_info of a JSONL record. That also holds keys, ports, seeds
// and measurements, so only what is named here is kept.
#pragma once

#include <array>
#include <string>

#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace sglang {

using namespace tokgate::sdk;

inline constexpr std::array server_settings{"tp_size",
                                            "pp_size",
                                            "dp_size",
                                            "ep_size",
                                            "dcp_size",
                                            "attn_cp_size",
                                            "nnodes",
                                            "kv_cache_dtype",
                                            "context_length",
                                            "mem_fraction_static",
                                            "max_running_requests",
                                            "max_total_tokens",
                                            "chunked_prefill_size",
                                            "max_prefill_tokens",
                                            "page_size",
                                            "schedule_policy",
                                            "schedule_conservativeness",
                                            "stream_interval",
                                            "num_continuous_decode_steps",
                                            "cpu_offload_gb",
                                            "cuda_graph_max_bs",
                                            "attention_backend",
                                            "prefill_attention_backend",
                                            "decode_attention_backend",
                                            "sampling_backend",
                                            "moe_runner_backend",
                                            "moe_a2a_backend",
                                            "speculative_algorithm",
                                            "speculative_num_steps",
                                            "speculative_eagle_topk",
                                            "speculative_num_draft_tokens"};

/// These change the weights, so they are dimensions but no engine settings.
inline constexpr std::array weight_settings{"dtype", "quantization", "torchao_config", "revision"};

inline void describe_worker(const Result& result, Value info, const std::string& role) {
  for (const char* key : concat(server_settings, weight_settings))
    result.dimension(role + key, setting_text(cell(info, key).text));
  result.dimension(role + "draft_model", model_name(info["speculative_draft_model_path"].text()));
  // There are a hundred switches, and most are off.
  for (const Value member : info) {
    const std::string_view key = member.key();
    if (member.is_true() && (key.starts_with("enable_") || key.starts_with("disable_")))
      result.dimension(role + std::string(key), "1");
  }
}

/// Behind a router there is a list of workers for each role.
inline void describe_server(const Result& result, Value info) {
  describe_worker(result, info.at("decode.0").otherwise(info), "");
  describe_worker(result, info.at("prefill.0"), "prefill.");
  for (const std::string role : {"prefill", "decode"}) {
    if (info[role].is_array())
      result.dimension(role + "_workers", std::to_string(info[role].size()));
  }
}

}  // namespace sglang
