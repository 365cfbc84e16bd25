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
      announced_ = warming_up_ ? 0 : line.number;
      shapes_.clear();
      return Reply::claimed;
    }
    if (scan<3>(text, "skipping ({}, {}, {})")) {
      announced_ = 0;
      if (!warming_up_) out_.warn(line.number, "this batch was too large, and wasn't run");
      return Reply::claimed;
    }
    const auto seconds = scan<1>(text, "latency: {} s,");
    const auto rate = scan<1>(text, "throughput: {} token/s");
    if (!seconds || !rate) return Reply::ignored;
    has_warmed_up_ = has_warmed_up_ || warming_up_;
    announced_ = 0;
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
    if (announced_ != 0 && has_warmed_up_) open_ = out_.begin(announced_);
    announced_ = 0;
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
      prefill_ = figures;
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

  // The latency has five decimals. Where that leaves a choice, the roundest length is the
  // likeliest.
  double input_length() const {
    const double length = prefill_.rate * prefill_.seconds / batch_;
    const double doubt = prefill_.rate * 0.5e-5 / batch_;
    for (const double step : {1024.0, 1000.0, 128.0, 100.0, 16.0, 10.0}) {
      const double nearest = std::round(length / step) * step;
      if (std::abs(nearest - length) <= doubt) return nearest;
    }
    return std::round(length);
  }

  // The lines don't name the case, but a rate times its latency gives back the tokens. The total
  // has too few digits for that, so batches that differ only in output go by their position.
  void name_case(const Result& result, std::uint64_t line) {
    result.dimension("mode", "one_batch");
    std::string shape = std::to_string(out_.section(line));
    if (batch_ >= 1 && prefill_.rate > 0) {
      const std::string input = spell(input_length());
      result.dimension("batch", spell(batch_));
      result.dimension("input_len", input);
      shape.append(" ").append(spell(batch_)).append(" ").append(input);
    }
    if (const int position = ++shapes_[shape]; position > 1)
      result.dimension("position", std::to_string(position));
  }

  Output out_;
  std::optional<Result> open_;
  Step prefill_{};
  double batch_ = not_measured;
  std::map<std::string, int> shapes_;
  std::uint64_t announced_ = 0;  ///< A benchmark that has printed nothing yet.
  bool warming_up_ = false;
  bool has_warmed_up_ = false;
};

}  // namespace sglang
