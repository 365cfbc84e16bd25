// The figures and settings of SGLang's and vLLM's serving benchmarks, which have one ancestor.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "tokgate/fields.hpp"

namespace tokgate::sdk::serving {

inline constexpr std::array console_fields{
    field::dimension("backend", "backend"),
    field::dimension("traffic request rate", "request_rate"),
    field::dimension("request rate configured (rps)", "request_rate"),
    field::dimension("burstiness factor", "burstiness"),
    field::dimension("max request concurrency", "concurrency"),
    field::dimension("max reqeuest concurrency", "concurrency"),
    field::dimension("maximum request concurrency", "concurrency"),
    field::count("successful requests", "requests_ok"),
    field::count("failed requests", "requests_failed"),
    field::count("total input tokens", "input_tokens"),
    field::count("total generated tokens", "output_tokens"),
    field::count("total generated tokens (retokenized)", "retokenized_tokens"),
    field::figure("benchmark duration (s)", "duration_s"),
    field::figure("request throughput (req/s)", "request_rps"),
    field::figure("input token throughput (tok/s)", "input_tps"),
    field::figure("output token throughput (tok/s)", "output_tps"),
    field::figure("total token throughput (tok/s)", "total_tps"),
    field::figure("total throughput (tok/s)", "total_tps"),
    field::figure("accept length", "accept_length"),
    field::figure("acceptance length", "accept_length"),
    field::figure("acceptance rate (%)", "draft_acceptance", 0.01),
    field::latency("{} e2e latency (ms)", "e2e_ms"),
    field::latency("{} e2el (ms)", "e2e_ms"),
    field::latency("{} ttft (ms)", "ttft_ms"),
    field::latency("{} tpot (ms)", "tpot_ms"),
    field::latency("{} itl (ms)", "itl_ms")};

inline constexpr std::array record_fields{field::count("completed", "requests_ok"),
                                          field::count("total_input_tokens", "input_tokens"),
                                          field::count("total_output_tokens", "output_tokens"),
                                          field::figure("duration", "duration_s"),
                                          field::figure("request_throughput", "request_rps"),
                                          field::figure("input_throughput", "input_tps"),
                                          field::figure("output_throughput", "output_tps"),
                                          field::latency("{}_ttft_ms", "ttft_ms"),
                                          field::latency("{}_tpot_ms", "tpot_ms"),
                                          field::latency("{}_itl_ms", "itl_ms")};

/// From a Namespace(...) line or a JSON record, which use the same names.
template <typename Source>
void fill_workload(const Output& out, const Result& result, const Source& source) {
  static constexpr std::array load{field::option("backend", "backend"),
                                   field::option("endpoint_type", "backend"),
                                   field::option("dataset_name", "dataset"),
                                   field::dimension("request_rate", "request_rate"),
                                   field::option("burstiness", "burstiness"),
                                   field::dimension("max_concurrency", "concurrency"),
                                   field::option("tag", "tag")};
  static constexpr std::array random{field::option("random_input_len", "input_len"),
                                     field::option("random_output_len", "output_len"),
                                     field::option("random_range_ratio", "range_ratio")};
  static constexpr std::array sharegpt{field::option("sharegpt_output_len", "output_len")};
  static constexpr std::array shared_prefix{field::option("gsp_system_prompt_len", "prefix_len"),
                                            field::option("gsp_question_len", "input_len"),
                                            field::option("gsp_output_len", "output_len")};
  static constexpr std::array sonnet{field::option("sonnet_input_len", "input_len"),
                                     field::option("sonnet_output_len", "output_len")};
  fill(out, result, source, load);
  // The lengths of every dataset are always there, with their defaults.
  const std::string_view dataset = cell(source, "dataset_name").text;
  if (dataset.starts_with("random") || dataset == "image") fill(out, result, source, random);
  if (dataset == "sharegpt") fill(out, result, source, sharegpt);
  if (dataset == "generated-shared-prefix") fill(out, result, source, shared_prefix);
  if (dataset == "sonnet") fill(out, result, source, sonnet);
}

/// Where no count of failures is printed, they show as a shortfall.
inline void measure_shortfall(const Result& result, double sent, Cell succeeded) {
  if (std::isnan(sent + succeeded.number())) return;
  result.measure("requests_failed",
                 {.value = std::max(0.0, sent - succeeded.number()), .line = succeeded.line});
}

}  // namespace tokgate::sdk::serving
