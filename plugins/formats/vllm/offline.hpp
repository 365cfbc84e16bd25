// vLLM's throughput and latency benchmarks, which run the engine with no server. Only the
// Namespace(...) line says what they measured.
#pragma once

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "tokgate/block.hpp"
#include "tokgate/crash.hpp"
#include "tokgate/engines/serving_fields.hpp"
#include "tokgate/engines/serving_options.hpp"
#include "tokgate/settings.hpp"

namespace vllm {

using namespace tokgate::sdk;

class Offline {
 public:
  static constexpr auto markers = concat(
      crash_markers, std::array{"Namespace(", "Throughput: ", "Avg latency: ", "Total time: ",
                                "Processed prompts:", "Profiling iterations:"});

  explicit Offline(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    const std::string label = Block::label_of(text);
    const bool begins =
        scan<1>(text, "Avg latency: {} seconds") || scan<1>(text, "Total time: {} s") ||
        (label == "throughput" && contains(text, "requests/s") && !awaits_throughput());
    const bool follows = label.ends_with("% percentile latency") ||
                         label.starts_with("total num ") || label.starts_with("average latency") ||
                         label == "throughput";
    if (begins || !follows) end_block();
    const bool shows_work = contains_any(text, {"Processed prompts:", "Profiling iterations:"});
    owes_figures_ = owes_figures_ || (settings_.line != 0 && (shows_work || is_crash(text)));
    if (contains(text, "Namespace(") && setting_in(text, "request_rate").empty() &&
        !(setting_in(text, "num_iters").empty() && setting_in(text, "num_prompts").empty())) {
      finish();
      settings_ = {std::string(text), line.number};
      return Reply::claimed;
    }
    if (!begins && !block_.is_open()) return Reply::ignored;
    const std::string_view figures = after(text, ":");
    if (label == "throughput") {
      for (const std::string_view rate : split(figures, ", ")) {
        block_.set(std::string(after(rate, " ")), before(rate, " "), line.number);
        is_damaged_ =
            is_damaged_ || !contains(rate, "/s") || std::isnan(Cell{before(rate, " ")}.number());
      }
    } else if (line.unterminated && !contains(figures, " ") && !fits_rates(label, figures)) {
      is_damaged_ = true;
    } else {
      is_damaged_ = is_damaged_ || std::isnan(Cell{before(figures, " ")}.number());
      block_.set(label, before(figures, " "), line.number);
    }
    return Reply::continuing;
  }

  bool json(Value record) {
    static constexpr std::array fields{
        field::count("num_requests", "requests_ok"), field::figure("elapsed_time", "duration_s"),
        field::figure("requests_per_second", "request_rps"),
        field::figure("tokens_per_second", "total_tps"),  // It includes the prompts.
        field::latency("percentiles.{}", "e2e_ms", 1000)};
    const bool latency = record["avg_latency"].exists() && record["latencies"].is_array();
    if (!latency && !(record["total_num_tokens"].exists() && record["tokens_per_second"].exists()))
      return false;
    const Result result = summarise(out_, record.line(), record, fields);
    result.dimension("mode", latency ? "latency" : "throughput");
    std::vector<double> samples;
    for (const Value seconds : record["latencies"]) samples.push_back(1000 * seconds.number());
    result.measure("e2e_ms.mean",
                   {.value = 1000 * record["avg_latency"].number(), .samples = samples});
    if (!(record[latency ? "avg_latency" : "tokens_per_second"].number() > 0))
      result.invalid(latency ? "it has no measured latency" : "it has no measured token rate");
    mark_unprinted(result, {"output_tps", "input_tokens", "output_tokens", "*_per_request"});
    return true;
  }

  void finish() {
    end_block();
    if (owes_figures_)
      begin(settings_.line).invalid("it starts here, and crashes or is cut off before its figures");
  }

 private:
  Result begin(std::uint64_t line) {
    static constexpr std::array fields{field::model("model"),
                                       field::option("batch_size", "batch"),
                                       field::option("num_prompts", "num_prompts"),
                                       field::option("prefix_len", "prefix_len"),
                                       field::option("n", "n"),
                                       field::option("dtype", "dtype"),
                                       field::dimension("quantization", "quantization")};
    const Settings settings = std::exchange(settings_, {});
    owes_figures_ = false;
    const Result result = summarise(out_, line, settings, fields);
    serving::fill_workload(out_, result, settings);
    for (const char* key :
         {"tensor_parallel_size", "pipeline_parallel_size", "data_parallel_size", "max_num_seqs",
          "max_num_batched_tokens", "max_model_len", "block_size", "gpu_memory_utilization",
          "kv_cache_dtype", "enforce_eager", "enable_prefix_caching", "enable_chunked_prefill",
          "enable_expert_parallel"})
      result.dimension(key, setting_text(settings[key]));
    return result;
  }

  void end_block() {
    static constexpr std::array figures{field::figure("requests/s", "request_rps"),
                                        field::figure("tokens/s", "total_tps"),
                                        field::figure("total tokens/s", "total_tps"),
                                        field::figure("output tokens/s", "output_tps"),
                                        field::figure("total time", "duration_s"),
                                        field::count("total num prompt tokens", "input_tokens"),
                                        field::count("total num output tokens", "output_tokens"),
                                        field::latency("{} latency", "e2e_ms", 1000)};
    const Block block = block_.release();
    const bool is_damaged = std::exchange(is_damaged_, false);
    if (!block["requests/s"] && !block["avg latency"]) return;
    // The engine's start-up lines hold no title.
    if (settings_.line != 0) out_.generated_text(settings_.line);
    const Settings settings = settings_;
    const Result result = begin(block.first_line());
    // The serving benchmark of 2023 printed its summary in this way too.
    result.dimension("mode", block["total time"]    ? "serve"
                             : block["avg latency"] ? "latency"
                                                    : "throughput");
    fill(out_, result, block, figures);
    if (block["output tokens/s"].number() == 0) result.measure("output_tokens", {.value = 0});
    mark_unprinted(result, {"requests_ok", "duration_s"});
    // The engine always ignores EOS here.
    const serving::Options options(settings, out_.arguments(block.first_line()));
    if (options["dataset_name"] == "random") {
      serving::check_output(result, options, serving::Client::vllm,
                            block["total num output tokens"].number(),
                            options.number("num_prompts"));
    }
    if (is_damaged) result.invalid("one of its figures is cut off, garbled or not a number");
  }

  bool awaits_throughput() const { return block_["total time"] && !block_["requests/s"]; }

  // The last line is a bare count. If it has no line end, the rates show whether digits are lost.
  bool fits_rates(std::string_view label, std::string_view count) const {
    const double output = block_["output tokens/s"].number();
    const double expected = block_["total num prompt tokens"].number() * output /
                            (block_["total tokens/s"].number() - output);
    return label == "total num output tokens" && Cell{count}.number() > expected / 2;
  }

  Output out_;
  Block block_;
  Settings settings_;
  bool owes_figures_ = false;
  bool is_damaged_ = false;
};

}  // namespace vllm
