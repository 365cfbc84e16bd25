// Logs with an entry for each request, whose requests are the samples of a result.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "tokgate/output.hpp"

namespace tokgate::sdk {

/// `tokens` are those that weren't cached. Either figure may be not_measured.
inline void sample_prefill(const Result& result, double tokens, double rate, std::uint64_t line) {
  if (tokens < fewest_prefill_tokens)
    return result.note(line, "a prompt with fewer than 16 uncached tokens gives no prefill_tps");
  result.sample("prefill_tps", rate, line);
}

inline void sample_prompt(const Result& result, double tokens, double rate, std::uint64_t line) {
  result.sample("input_tokens", tokens, line);
  sample_prefill(result, tokens, rate, line);
}

inline void sample_reply(const Result& result, double tokens, double rate, std::uint64_t line) {
  result.sample("output_tokens", tokens, line);
  if (tokens < 2)
    return result.note(
        line, "the first token is timed with the prompt, so a reply of one gives no decode_tps");
  result.sample("decode_tps", rate, line);
}

/// Keeps one result for each title or command line and model, and counts its failed requests:
/// only the others are timed, so without that count a broken server looks fine.
class RequestLog {
 public:
  explicit RequestLog(Output out) : out_(out) {}

  /// Whether a request at `line` would join a result that is open.
  bool holds(std::uint64_t line, std::string_view model = {}) const {
    return runs_.contains(model) && out_.section(line) == section_;
  }

  /// The result that a request at `line` belongs to.
  Result result(std::uint64_t line, std::string_view model = {}) { return run(line, model).result; }

  /// Ends a request. One that generated nothing has failed.
  void reply(std::uint64_t line, std::string_view model, double tokens, double rate) {
    Run& current = run(line, model);
    sample_reply(current.result, tokens, rate, line);
    if (tokens == 0) return fail(line, "this request generated no token");
    if (std::isnan(tokens) && std::isnan(rate)) return;
    // Until one fails, the ratio stays 1.
    if (++current.succeeded == 1 || current.failed > 0) publish(current);
  }

  /// A request to the latest model failed. Before any result this may be another tool's error, so
  /// it counts only once there is one under the same title.
  void fail(std::uint64_t line, std::string_view message) {
    if (!begun_) {
      if (out_.section(line) != out_.section(early_line_)) early_failures_ = 0;
      early_line_ = early_failures_++ == 0 ? line : early_line_;
      return;
    }
    Run& current = run(line, std::string(model_));
    out_.warn(line, message);
    if (current.failed++ == 0) current.failure_line = line;
    publish(current);
  }

  /// The next request begins a result, as after a restart.
  void close() { runs_.clear(); }

 private:
  struct Run {
    Result result;
    double succeeded = 0;
    double failed = 0;
    std::uint64_t failure_line = 0;
  };

  Run& run(std::uint64_t line, std::string_view model) {
    if (const std::uint64_t section = out_.section(line);
        std::exchange(section_, section) != section)
      close();
    begun_ = true;
    if (model_ != model) model_ = model;
    if (const auto found = runs_.find(model); found != runs_.end()) return found->second;
    Run& begun =
        runs_.emplace(model, Run{out_.begin(line, model.empty() ? TOKGATE_RESULT_UNNAMED : 0)})
            .first->second;
    begun.result.dimension("model", model);
    if (out_.section(line) != out_.section(early_line_)) early_failures_ = 0;
    if (early_failures_ > 0) {
      out_.warn(early_line_, "this request failed");
      begun.failed = std::exchange(early_failures_, 0);
      begun.failure_line = early_line_;
    }
    return begun;
  }

  static void publish(const Run& run) {
    if (run.failed > 0)
      run.result.measure("requests_failed", {.value = run.failed, .line = run.failure_line});
    run.result.measure("success_ratio", {.value = run.succeeded / (run.succeeded + run.failed),
                                         .line = run.failure_line});
  }

  Output out_;
  std::map<std::string, Run, std::less<>> runs_;
  std::string model_;
  std::uint64_t section_ = 0;
  bool begun_ = false;
  double early_failures_ = 0;
  std::uint64_t early_line_ = 0;
};

}  // namespace tokgate::sdk
