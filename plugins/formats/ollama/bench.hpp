// Ollama's separate bench tool, which prints a Go benchmark line or a row for each step.
#pragma once

#include <array>
#include <cmath>
#include <string>

#include "tokgate/format.hpp"
#include "tokgate/requests.hpp"

namespace ollama {

using namespace tokgate::sdk;

class Bench {
 public:
  static constexpr std::array markers{"BenchmarkModel/name=", "# Model: "};

  explicit Bench(Output out) : out_(out), requests_(out) {}

  bool line(const Line& line) {
    // This comment holds the memory in use, so it is no title.
    if (line.text.starts_with("# Model: ") && contains(line.text, "| Params: ")) return true;
    const std::string_view rest = after(line.text, "BenchmarkModel/name=");
    if (rest.empty()) return false;
    const std::string_view name = before(rest, " ");
    const auto rate = scan<3>(after(rest, " "), "{} {} ns/token {} token/sec");
    auto time = scan<1>(rest, "{} ns/op");
    if (!time) time = scan<1>(rest, "{} ns/request");
    if (!rate && !time) {
      out_.warn(line.number, "this benchmark line is cut off or garbled, and was left out");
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
    return (columns["STEP"].exists() && columns["NS_PER_COUNT"].exists()) ||
           columns["nsPerToken"].exists();
  }

  // Early versions wrote Markdown too.
  bool row(Value row) {
    if (!header(row)) return false;
    const std::string_view name = row["STEP"].otherwise(row["Step"]).text();
    const bool has_tokens = name == "prefill" || name == "generate";
    if (!has_tokens && !is_among(name, {"load", "total", "ttft"})) return false;
    const Value figure =
        has_tokens ? row["TOKEN_PER_SEC"].otherwise(row["tokensPerSec"]) : row["NS_PER_COUNT"];
    step(row["NAME"].otherwise(row["Model"]).text(), name,
         {out_.number(row["COUNT"].otherwise(row["Count"])), out_.number(figure)}, row.line());
    return true;
  }

 private:
  struct Step {
    double tokens;
    double figure;  ///< Tokens per second, or nanoseconds for a step with no tokens.
  };

  void step(std::string_view model, std::string_view name, Step step, std::uint64_t line) {
    const Result result = requests_.result(line, model);
    if (name == "prefill") sample_prompt(result, step.tokens, step.figure, line);
    if (name == "generate") requests_.reply(line, model, step.tokens, step.figure);
    if (name == "load") result.sample("load_ms", step.figure / 1e6, line);
    if (name == "ttft") result.sample("ttft_ms.mean", step.figure / 1e6, line);
  }

  Output out_;
  RequestLog requests_;
};

}  // namespace ollama
