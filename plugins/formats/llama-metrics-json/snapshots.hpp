// Arrays of cumulative snapshots, as Wingman, a llama.cpp server, writes them. The counters of a
// request only grow, so its last snapshot is its one sample.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "tokgate/engines/common.hpp"

namespace llama_metrics {

using namespace tokgate::sdk;

struct Snapshot {
  double prompt_tokens = 0;
  double prompt_ms = 0;
  double tokens = 0;
  double ms = 0;
  std::uint64_t line = 0;
  double sampling_ms = not_measured;
};

class Snapshots {
 public:
  explicit Snapshots(Output out) : out_(out) {}

  bool json(Value object) {
    const Value timings = object["timings"].otherwise(object);
    const Value system = object["system"].otherwise(object);
    if (!timings["predicted_ms"].exists() || !timings["load_time"].exists()) return false;
    const Snapshot now{timings["prompt_n"].otherwise(timings["prompt_count"]).number(),
                       timings["prompt_ms"].number(),
                       timings["predicted_n"].otherwise(timings["predicted_count"]).number(),
                       timings["predicted_ms"].number(),
                       object.line(),
                       timings["sample_time"].number()};
    if (!std::isfinite(now.prompt_tokens + now.prompt_ms + now.tokens + now.ms)) {
      out_.warn(now.line, "a snapshot lacks a token count or a time, and was left out");
      (result_ ? *result_ : out_.begin(now.line))
          .invalid("its snapshot at line " + std::to_string(now.line) + " is garbled");
      return true;
    }

    // The load time is measured once, so a different value means a new process.
    const std::string process = timings["load_time"].spelling();
    if (process != process_ || !section_.holds(out_, now.line)) {
      finish();
      const std::string_view model = system["model_name"].text();
      result_ = section_.result(out_, now.line, model.empty() ? TOKGATE_RESULT_UNNAMED : 0);
      result_->dimension("model", model);
      result_->dimension("n_ctx", object["meta"]["n_ctx"].spelling());
      result_->dimension("ngl", system["offloaded"].spelling());
      result_->environment("backend", system["cuda_str"].text());
      result_->sample("load_ms", timings["load_time"].number(), now.line);
      mark_unprinted(*result_,
                     {"success_ratio", "requests_failed", "draft_acceptance", "cache_hit_rate"});
      process_ = process;
    }
    result_->measure("vram_mib", {.value = system["vram_used"].number(), .line = now.line});

    if (now.ms < last_.ms || now.prompt_ms < last_.prompt_ms) end_request();
    if (now.ms > last_.ms && now.tokens > last_.tokens) current_request_.push_back(now);
    last_ = now;
    return true;
  }

  void finish() {
    end_request();
    // Differences between snapshots are the speed at that depth, which the running rate hides.
    const std::size_t steps = longest_request_.empty() ? 0 : longest_request_.size() - 1;
    const std::size_t points = std::min(steps, max_points);
    for (std::size_t i = 0; i < points; ++i) {
      const Snapshot& from = longest_request_[i * steps / points];
      const Snapshot& to = longest_request_[(i + 1) * steps / points];
      result_->point("decode_tps", "depth", to.prompt_tokens + (from.tokens + to.tokens) / 2,
                     1000 * (to.tokens - from.tokens) / (to.ms - from.ms));
    }
    longest_request_.clear();
    section_.close();
  }

 private:
  static constexpr std::size_t max_points = 20;

  // An idle phase has a count of 1 and no time.
  void end_request() {
    if (last_.prompt_ms > 0) {
      sample_prompt(*result_, last_.prompt_tokens, 1000 * last_.prompt_tokens / last_.prompt_ms,
                    last_.line);
    }
    if (last_.ms > 0) {
      result_->sample("output_tokens", last_.tokens, last_.line);
      result_->sample("decode_tps", 1000 * last_.tokens / last_.ms, last_.line);
      result_->sample("overhead_ratio", last_.sampling_ms / (last_.prompt_ms + last_.ms),
                      last_.line);
    } else if (last_.prompt_ms > 0) {
      out_.warn(last_.line, "a request ends here before it has generated anything");
    }
    if (current_request_.size() > longest_request_.size()) longest_request_.swap(current_request_);
    current_request_.clear();
    last_ = {};
  }

  Output out_;
  Section section_;
  std::optional<Result> result_;
  std::string process_;
  Snapshot last_;
  std::vector<Snapshot> current_request_;
  std::vector<Snapshot> longest_request_;
};

}  // namespace llama_metrics
