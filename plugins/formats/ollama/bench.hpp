// Ollama's separate bench tool, which prints a Go benchmark line or a row for each step.
#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "requests.hpp"
#include "tokgate/engines/common.hpp"

namespace ollama {

class Bench {
 public:
  static constexpr std::array markers{"BenchmarkModel/name=", "# Model: ", " model '"};

  explicit Bench(Output out) : out_(out), requests_(out, unprinted) {}

  bool line(const Line& line) {
    // Claimed so that it can't become a title: it holds the memory in use, which varies.
    if (line.text.starts_with("# Model: ") && contains(line.text, "| Params: ")) return true;
    const std::string_view rest = after(line.text, "BenchmarkModel/name=");
    if (rest.empty()) return failure(line);
    const std::string_view name = before(rest, " ");
    const auto rate = scan<3>(after(rest, " "), "{} {} ns/token {} token/sec");
    const auto time = scan_any<1>(rest, {"{} ns/op", "{} ns/request"});
    if (!rate && !time) {
      requests_.damage(line.number, before(name, "/step="),
                       "this benchmark line is cut off or garbled, and was left out");
      return true;
    }
    // Later versions print 1 in place of the count.
    const double count = rate ? out_.count((*rate)[0], line.number) : 1;
    const double speed = rate ? out_.number((*rate)[2], line.number) : not_measured;
    step(before(name, "/step="), contains(name, "/step=") ? after(name, "/step=") : "total",
         {speed == 0   ? 0
          : count == 1 ? not_measured
                       : count,
          rate ? speed : out_.number((*time)[0], line.number)},
         line.number);
    return true;
  }

  static bool header(Value columns) {
    return (columns.column("STEP").exists() && columns.column("NS_PER_COUNT").exists()) ||
           columns["nsPerToken"].exists();
  }

  // Early versions wrote Markdown too.
  bool row(Value row) {
    if (!header(row)) return false;
    const std::string_view name = row.column("STEP").text();
    const bool has_tokens = name == "prefill" || name == "generate";
    if (!has_tokens && !is_among(name, {"load", "total", "ttft"})) return false;
    const Value figure = has_tokens ? row.column("TOKEN_PER_SEC").otherwise(row["tokensPerSec"])
                                    : row.column("NS_PER_COUNT");
    step(row.column("NAME").otherwise(row["Model"]).text(), name,
         {out_.number(row.column("COUNT")), out_.number(figure)}, row.line());
    return true;
  }

  void finish() { release_prefill(not_measured); }

 private:
  // Later versions print no counts in their Go layout.
  static constexpr std::array unprinted{"cache_hit_rate", "overhead_ratio", "*_tokens*"};

  struct Step {
    double tokens;
    double figure;  ///< Tokens per second, or nanoseconds for a step with no tokens.
  };

  struct Prefill {
    Result result;
    Step step;
    std::uint64_t line;
  };

  // The epoch that failed prints no figures, and the tool goes on.
  bool failure(const Line& line) {
    const std::string_view what = before(after(line.text, "ERROR: "), " model '");
    if (!what.starts_with("Couldn't ") && !what.ends_with("timed out with") &&
        what != "No metrics received for")
      return false;
    fail_request(requests_, line.number, before(after(line.text, " model '"), "'"));
    return true;
  }

  // The prefill rate is held back until the decode rate shows whether it is plausible.
  void release_prefill(double decode) {
    const std::optional<Prefill> held = std::exchange(prefill_, std::nullopt);
    if (!held) return;
    const bool absurd = is_absurd(held->step.figure, decode, not_measured);
    if (absurd) held->result.note(held->line, absurd_prefill);
    sample_prompt(held->result, held->step.tokens, absurd ? not_measured : held->step.figure,
                  held->line);
  }

  void step(std::string_view model, std::string_view name, Step step, std::uint64_t line) {
    const Result result = requests_.result(line, model);
    release_prefill(name == "generate" ? step.figure : not_measured);
    if (name == "prefill" || name == "generate") {
      if (step.tokens != 0 && std::isnan(step.figure))
        result.invalid("its step at line " + std::to_string(line) + " has no usable rate");
      inside_ms_ = (name == "prefill" ? 0 : inside_ms_) +
                   (step.tokens == 0 ? 0 : 1000 * step.tokens / step.figure);
    }
    if (name == "prefill") prefill_ = {result, step, line};
    if (name == "generate") requests_.reply(line, model, step.tokens, step.figure);
    if (name == "load") load_ms_ = step.figure / 1e6;
    if (name == "total") {
      const double inside = std::exchange(inside_ms_, not_measured);
      const double load = std::exchange(load_ms_, not_measured);
      requests_.count_overhead(line, model, step.figure / 1e6 - load - inside, inside);
    }
    if (name == "load") result.sample("load_ms", step.figure / 1e6, line);
    if (name == "ttft") result.sample("ttft_ms.mean", step.figure / 1e6, line);
  }

  Output out_;
  RequestLog requests_;
  std::optional<Prefill> prefill_;
  double inside_ms_ = not_measured;
  double load_ms_ = not_measured;
};

}  // namespace ollama
