// SGLang's bench_one_batch: one batch, with no server. Its rates are totals over the batch.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "tokgate/format.hpp"
#include "tokgate/settings.hpp"

namespace sglang {

using namespace tokgate::sdk;

class OneBatch {
 public:
  static constexpr std::array markers{"Warmup ...", "Benchmark ...", " token/s", "skipping ("};

  explicit OneBatch(Output out) : out_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (text.ends_with("Warmup ...") || text.ends_with("Benchmark ...")) {
      finish();
      // The same lines print for the warm-up, whose short decoding makes its total look better.
      warming_up_ = text.ends_with("Warmup ...");
      shapes_.clear();
      return Reply::claimed;
    }
    if (scan<3>(text, "skipping ({}, {}, {})")) {
      if (!warming_up_) out_.warn(line.number, "this batch was too large, and wasn't run");
      return Reply::claimed;
    }
    const auto seconds = scan<1>(text, "latency: {} s,");
    const auto rate = scan<1>(text, "throughput: {} token/s");
    if (!seconds || !rate) return Reply::ignored;
    if (!warming_up_)
      step(line, {out_.number((*seconds)[0], line.number), out_.number((*rate)[0], line.number)});
    return Reply::claimed;
  }

  bool json(Value record) {
    static constexpr std::array fields{field::dimension("batch_size", "batch"),
                                       field::dimension("input_len", "input_len"),
                                       field::dimension("output_len", "output_len"),
                                       field::dimension("run_name", "run_name"),
                                       field::figure("prefill_throughput", "prefill_tps"),
                                       field::figure("median_decode_throughput", "decode_tps"),
                                       field::figure("overall_throughput", "mixed_tps"),
                                       field::figure("prefill_latency", "ttft_ms.mean", 1000),
                                       field::figure("median_decode_latency", "itl_ms.p50", 1000),
                                       field::figure("total_latency", "duration_s")};
    if (!record["prefill_throughput"].exists() || !record["batch_size"].exists()) return false;
    summarise(out_, record.line(), record, fields).dimension("mode", "one_batch");
    return true;
  }

  void finish() {
    if (open_) open_->invalid("it prints no total, so it crashed or was cut off");
    open_.reset();
  }

 private:
  struct Step {
    double seconds;
    double rate;
  };

  void step(const Line& line, Step figures) {
    const auto put = [&](std::string_view metric, double value) {
      open_->measure(metric, {.value = value, .line = line.number});
    };
    if (contains(line.text, "Prefill.")) {
      finish();
      open_ = out_.begin(line.number, TOKGATE_RESULT_UNNAMED);
      put("prefill_tps", figures.rate);
      put("ttft_ms.mean", 1000 * figures.seconds);
      prompt_tokens_ = figures.rate * figures.seconds;
      batch_ = not_measured;
    } else if (open_ && contains(line.text, "Decode.") && !scan<0>(line.text, "Decode. latency")) {
      put("decode_tps", figures.rate);
      put(contains(line.text, "median") ? "itl_ms.p50" : "itl_ms.mean", 1000 * figures.seconds);
      batch_ = std::round(figures.rate * figures.seconds);
    } else if (open_ && contains(line.text, "Total.")) {
      put("mixed_tps", figures.rate);
      put("duration_s", figures.seconds);
      name_case(*std::exchange(open_, std::nullopt), line.number);
    }
  }

  // The lines don't name the case, but a rate times its latency gives back the tokens. The total
  // has too few digits for that, so batches that differ only in output go by their position.
  void name_case(const Result& result, std::uint64_t line) {
    result.dimension("mode", "one_batch");
    std::string shape = std::to_string(out_.section(line));
    if (batch_ >= 1 && prompt_tokens_ > 0) {
      const std::string input = spell(std::round(prompt_tokens_ / batch_));
      result.dimension("batch", spell(batch_));
      result.dimension("input_len", input);
      shape.append(" ").append(spell(batch_)).append(" ").append(input);
    }
    if (const int position = ++shapes_[shape]; position > 1)
      result.dimension("position", std::to_string(position));
  }

  Output out_;
  std::optional<Result> open_;
  double prompt_tokens_ = 0;
  double batch_ = not_measured;
  std::map<std::string, int> shapes_;
  bool warming_up_ = false;
};

}  // namespace sglang
