// What lm-evaluation-harness and lighteval, which descends from it, have in common.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tokgate/output.hpp"

namespace tokgate::sdk::scores {

/// The dimension `measure` says how an accuracy or a score was counted.
inline std::string_view metric_of(std::string_view measure, std::uint32_t better,
                                  bool is_lighteval) {
  if (measure.ends_with("perplexity") || measure == "ppl") return "perplexity";
  if (measure.starts_with("acc") || measure.ends_with("_acc") || measure.starts_with("pass") ||
      measure.starts_with("exact_match") || is_among(measure, {"em", "mc1", "mc2", "math_verify"}))
    return "accuracy";
  const bool is_match = measure.ends_with("em") || measure.ends_with("_match") ||
                        contains(measure, "@") || contains(measure, "acc");
  if (is_match && is_lighteval) return "accuracy";
  // Before 0.4 lm-eval didn't say whether higher is better, so common scores are listed here.
  const bool is_score = better == TOKGATE_BETTER_HIGHER || measure.starts_with("rouge") ||
                        is_among(measure, {"f1", "bleu", "chrf", "mcc"});
  return is_score ? "score" : measure;
}

/// Ignores the standard error: it is over the questions, and isn't noise between runs.
inline void put(const Output& out, const Result& result, std::string_view measure, Value figure,
                std::uint32_t better, bool is_lighteval) {
  result.dimension("measure", measure);
  result.measure(metric_of(measure, better, is_lighteval),
                 {.value = out.number(figure), .line = figure.line(), .better = better});
  const std::string word = lowercase(figure.text());
  if (contains(word, "nan") || contains(word, "inf"))
    result.invalid("its " + std::string(measure) + " is " + word);
}

/// lighteval's "suite|task|5", which its table prints with colons.
inline void name_lighteval_task(const Result& result, std::string task) {
  std::replace(task.begin(), task.end(), '|', ':');
  const std::size_t colon = task.rfind(':');
  if (colon != std::string::npos) result.dimension("n_shot", task.substr(colon + 1));
  result.dimension("task", task.substr(0, colon));
}

}  // namespace tokgate::sdk::scores
