// What --metadata and `vllm bench sweep` add to a saved result. It stands among vLLM's own keys.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "tokgate/fields.hpp"

namespace vllm {

using namespace tokgate::sdk;

/// Of vLLM's engine: as a dimension, and as a flag of the offline benchmarks.
inline constexpr std::array engine_settings{"*parallel?size",
                                            "tp",
                                            "-tp",
                                            "pp",
                                            "-pp",
                                            "dp",
                                            "-dp",
                                            "*max?num?seqs",
                                            "*max?num?batched?tokens",
                                            "*max?model?len",
                                            "*block?size",
                                            "*gpu?memory?utilization",
                                            "*kv?cache?dtype",
                                            "*enforce?eager",
                                            "*enable?prefix?caching",
                                            "*enable?chunked?prefill",
                                            "*enable?expert?parallel",
                                            "*async?scheduling",
                                            "*attention?backend",
                                            "*compilation?config*",
                                            "*speculative?config*",
                                            "VLLM_*"};

namespace metadata {

inline bool has_word(std::string_view key, std::initializer_list<std::string_view> words) {
  std::string name = lowercase(key);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !is_alnum(c); }, '_');
  const std::vector<std::string_view> parts = split(name, "_");
  return std::find_first_of(parts.begin(), parts.end(), words.begin(), words.end()) != parts.end();
}

// vLLM's own settings, which are read elsewhere and are no metadata.
inline bool is_own(std::string_view key) {
  return is_among(lowercase(key),
                  {"date", "model_id", "tokenizer_id", "backend", "endpoint_type", "label",
                   "num_prompts", "request_rate", "burstiness", "max_concurrency"});
}

inline bool is_statistic(std::string_view key) {
  return is_among(before(key, "_"), {"mean", "median", "std", "avg"}) ||
         (key.size() > 1 && key[0] == 'p' && is_digit(key[1]));
}

inline bool is_measurement(std::string_view key) {
  return is_statistic(key) || key.starts_with("spec_decode_") ||
         is_among(key, {"max_output_tokens_per_s", "max_concurrent_requests"}) ||
         is_among(before(key, "_"), {"total", "peak", "diffusion", "probe"}) ||
         has_word(key, {"throughput", "goodput", "latency", "duration", "elapsed", "completed",
                        "failed", "rtfx", "accuracy", "score", "energy"});
}

inline bool changes_every_launch(std::string_view key, Value value) {
  return has_word(key, {"commit",    "sha", "hash", "version", "build", "date",   "time",
                        "timestamp", "run", "job",  "branch",  "id",    "iid",    "uuid",
                        "pod",       "pr",  "seed", "port",    "pid",   "attempt"}) ||
         is_among(lowercase(key), {"repeat", "repetition"}) ||
         (has_word(key, {"pipeline"}) && !has_word(key, {"parallel", "size", "stages"})) ||
         (value.is_string() &&
          (has_word(key, {"image"}) || is_among(lowercase(key), {"gpu", "cpu"})));
}

inline void put(const Result& result, const std::string& key, Value value) {
  if (value.is_object() || value.is_array()) {
    int index = 0;
    for (const Value member : value)
      put(result, key + "." + (value.is_object() ? std::string(member.key()) : spell(index++)),
          member);
    return;
  }
  // A switch gives nothing away, and `pass_config` holds the compiler's passes.
  const bool is_switch = !value.is_string() && is_among(value.text(), {"true", "false"});
  if (!is_switch &&
      (lowercase(key).ends_with("token") || has_word(key, {"key", "auth", "host", "url", "user"}) ||
       (has_word(key, {"pass"}) && !contains(key, "pass_config"))))
    return;
  const std::string text =
      value.is_string() ? std::string(value.text()) : setting_text(value ? value.text() : "none");
  if (has_word(key, {"path", "dir"})) {
    if (has_word(key, {"model", "dataset", "lora"})) result.dimension(key, model_name(text));
  } else if (!changes_every_launch(key, value)) {
    result.dimension(key, text);
  } else {
    result.environment(key, text);
    if (is_among(lowercase(key), {"build", "build_id", "build_number"}) && parse_count(text))
      result.environment("build_number", text);
  }
}

}  // namespace metadata

/// vLLM writes its settings, the strings of --metadata, and then its figures from `duration` to the
/// last statistic. A sweep appends `run_number` and its parameters, which have any type. A number
/// elsewhere is a setting unless its name or its many decimals show a measurement.
inline void describe_by_metadata(const Result& result, Value record) {
  constexpr std::size_t max_decimals = 3;
  std::string_view last_figure;
  for (const Value member : record) {
    if (member.key() == "run_number") break;
    if (metadata::is_statistic(member.key()) && member.key().ends_with("_ms"))
      last_figure = member.key();
  }
  bool among_figures = false;
  bool is_sorted = false;
  bool is_swept = false;
  for (const Value member : record) {
    const std::string key(member.key());
    // Where someone sorted the keys, their order says nothing.
    is_sorted = is_sorted || (key == "completed" && !among_figures);
    among_figures = among_figures || (key == "duration" && !is_sorted && !last_figure.empty());
    const bool is_setting = member && !member.is_object() && !member.is_array() && !among_figures &&
                            decimals_of(member.text()) <= max_decimals;
    if (!metadata::is_own(key) &&
        (member.is_string() || ((is_swept || is_setting) && !metadata::is_measurement(key))))
      metadata::put(result, key, member);
    among_figures = among_figures && key != last_figure;
    is_swept = is_swept || (key == "run_number" && !is_sorted);
  }
}

}  // namespace vllm
