// vLLM's throughput and latency benchmarks, which run the engine with no server. Only the
// Namespace(...) line says what they measured.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "tokgate/block.hpp"
#include "tokgate/crash.hpp"
#include "tokgate/engines/serving_fields.hpp"
#include "tokgate/settings.hpp"

namespace vllm {

using namespace tokgate::sdk;

class Offline {
 public:
  static constexpr auto markers = concat(
      crash_markers, std::array{"Namespace(", "Throughput: ", "Avg latency: ", "Total time: "});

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
    crashed_ = crashed_ || (settings_.line != 0 && is_crash(text));
    if (contains(text, "Namespace(") && setting_in(text, "request_rate").empty() &&
        !(setting_in(text, "num_iters").empty() && setting_in(text, "num_prompts").empty())) {
      finish();
      settings_ = {std::string(text), line.number};
      return Reply::claimed;
    }
    if (!begins && !block_.is_open()) return Reply::ignored;
    const std::string_view figures = after(text, ":");
    if (label == "throughput") {
      for (const std::string_view rate : split(figures, ", "))
        block_.set(std::string(after(rate, " ")), before(rate, " "), line.number);
    } else if (line.unterminated && !contains(figures, " ") && !fits_rates(label, figures)) {
      out_.warn(line.number, "the input ends inside this figure, which was left out");
    } else {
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
    return true;
  }

  void finish() {
    end_block();
    if (crashed_) begin(settings_.line).invalid("it starts here, and crashes before its figures");
  }

 private:
  Result begin(std::uint64_t line) {
    static constexpr std::array fields{field::model("model"), field::option("batch_size", "batch"),
                                       field::option("num_prompts", "num_prompts")};
    const Settings settings = std::exchange(settings_, {});
    crashed_ = false;
    const Result result = summarise(out_, line, settings, fields);
    serving::fill_workload(out_, result, settings);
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
    if (!block["requests/s"] && !block["avg latency"]) return;
    // The engine's start-up lines hold no title.
    if (settings_.line != 0) out_.generated_text(settings_.line);
    const Result result = begin(block.first_line());
    // The serving benchmark of 2023 printed its summary in this way too.
    result.dimension("mode", block["total time"]    ? "serve"
                             : block["avg latency"] ? "latency"
                                                    : "throughput");
    fill(out_, result, block, figures);
    if (block["output tokens/s"].number() == 0) result.measure("output_tokens", {.value = 0});
  }

  bool awaits_throughput() const { return block_["total time"] && !block_["requests/s"]; }

  // The last line is a bare count. Without a line end, only the rates show that it is whole.
  bool fits_rates(std::string_view label, std::string_view count) const {
    const double output = block_["output tokens/s"].number();
    const double expected = block_["total num prompt tokens"].number() * output /
                            (block_["total tokens/s"].number() - output);
    return label == "total num output tokens" && Cell{count}.number() > expected / 2;
  }

  Output out_;
  Block block_;
  Settings settings_;
  bool crashed_ = false;
};

}  // namespace vllm
