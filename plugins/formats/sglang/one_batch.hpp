// SGLang's bench_one_batch: one batch, with no server. Its rates are totals over the batch.
#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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
    if (held_) {
      // The engine's own log may come between.
      if (text.empty() || text.starts_with('[')) return Reply::waiting;
      if (text.ends_with("Benchmark ...")) held_.reset();
      release();
    }
    if (text.ends_with("Warmup ...") || text.ends_with("Benchmark ...")) {
      finish();
      // The same lines print for the warm-up, whose short decoding makes its total look better.
      warming_up_ = text.ends_with("Warmup ...");
      announced_ = warming_up_ ? 0 : line.number;
      awaits_first_ = !warming_up_;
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
    return held_ ? Reply::continuing : Reply::claimed;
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
    const Result result = summarise(out_, record.line(), record, fields);
    result.dimension("mode", "one_batch");
    for (const char* key :
         {"prefill_throughput", "median_decode_throughput", "overall_throughput"}) {
      if (record[key].exists() && !(record[key].number() > 0)) result.invalid(no_rate);
    }
    return true;
  }

  void finish() {
    release();
    if (announced_ != 0 && has_warmed_up_) out_.begin(announced_).invalid(no_total);
    announced_ = 0;
    if (open_) begin(*open_).invalid(no_total);
    open_.reset();
  }

 private:
  static constexpr std::string_view no_total = "it prints no total, so it crashed or was cut off";
  static constexpr std::string_view no_rate = "one of its token rates was not measured";

  struct Step {
    double seconds;
    double rate;
  };

  struct Figure {
    std::string_view metric;
    double value;
    std::uint64_t line;
  };

  struct Batch {
    std::uint64_t line;
    Step prefill;
    double size = not_measured;
    std::vector<Figure> figures{};
  };

  void step(const Line& line, Step figures) {
    const auto put = [&](std::string_view metric, double value) {
      open_->figures.push_back({metric, value, line.number});
    };
    if (contains(line.text, "Prefill.")) {
      finish();
      open_ = Batch{line.number, figures};
      put("prefill_tps", figures.rate);
      put("ttft_ms.mean", 1000 * figures.seconds);
    } else if (open_ && contains(line.text, "Decode.") && !scan<0>(line.text, "Decode. latency")) {
      put("decode_tps", figures.rate);
      put(contains(line.text, "median") ? "itl_ms.p50" : "itl_ms.mean", 1000 * figures.seconds);
      open_->size = std::round(figures.rate * figures.seconds);
    } else if (open_ && contains(line.text, "Total.")) {
      put("mixed_tps", figures.rate);
      put("duration_s", figures.seconds);
      held_ = std::exchange(open_, std::nullopt);
      if (std::exchange(awaits_first_, false) || !may_be_warm_up(*held_, figures)) release();
    } else if (contains(line.text, "Total.") && (awaits_first_ || !shapes_.empty())) {
      out_.begin(line.number).invalid("its prefill line is missing or garbled");
    }
  }

  // A warm-up decodes at most 32 tokens. Where its title is lost, the next line shows what it was.
  static bool may_be_warm_up(const Batch& batch, Step total) {
    const double tokens = total.rate * total.seconds - batch.prefill.rate * batch.prefill.seconds;
    const double rounding = total.rate * 0.5e-3 + batch.prefill.rate * 0.5e-5;
    return std::isnan(batch.size) || tokens - rounding <= 33 * batch.size;
  }

  void release() {
    if (held_) name_case(begin(*held_), *held_);
    held_.reset();
  }

  Result begin(const Batch& batch) const {
    const Result result = out_.begin(batch.line, TOKGATE_RESULT_UNNAMED);
    for (const Figure& figure : batch.figures) {
      result.measure(figure.metric, {.value = figure.value, .line = figure.line});
      if (figure.metric.ends_with("_tps") && !(figure.value > 0)) result.invalid(no_rate);
    }
    return result;
  }

  // Rate times latency gives the length, within the rounding of the latency to five decimals. The
  // roundest length in that range is the likeliest.
  static double input_length(const Batch& batch) {
    const double length = batch.prefill.rate * batch.prefill.seconds / batch.size;
    const double tolerance = batch.prefill.rate * 0.5e-5 / batch.size;
    for (const double step : {1024.0, 1000.0, 128.0, 100.0, 16.0, 10.0}) {
      const double nearest = std::round(length / step) * step;
      if (std::abs(nearest - length) <= tolerance) return nearest;
    }
    return std::round(length);
  }

  // The lines don't name the case, but a rate times its latency gives back the tokens. The total
  // has too few digits for that, so batches that differ only in output go by their position.
  void name_case(const Result& result, const Batch& batch) {
    result.dimension("mode", "one_batch");
    std::string shape = std::to_string(out_.section(batch.line));
    if (batch.size >= 1 && batch.prefill.rate > 0) {
      const std::string input = spell(input_length(batch));
      result.dimension("batch", spell(batch.size));
      result.dimension("input_len", input);
      shape.append(" ").append(spell(batch.size)).append(" ").append(input);
    }
    if (const int position = ++shapes_[shape]; position > 1)
      result.dimension("position", std::to_string(position));
  }

  Output out_;
  std::optional<Batch> open_;
  std::optional<Batch> held_;  ///< Whole, but perhaps a warm-up.
  std::map<std::string, int> shapes_;
  std::uint64_t announced_ = 0;  ///< A benchmark that has printed nothing yet.
  bool awaits_first_ = false;
  bool warming_up_ = false;
  bool has_warmed_up_ = false;
};

}  // namespace sglang
