// How much of each prompt llama-server found in its cache. Its timings count only the rest.
#pragma once

#include <map>
#include <optional>

#include "tokgate/number.hpp"

namespace llama_timings {

using namespace tokgate::sdk;

/// A prompt's whole length is announced when it arrives, or else follows from what its slot holds
/// when it is released.
class PromptCache {
 public:
  struct Prompt {
    double tokens;
    double cached;
  };

  void announce(double task, double tokens) {
    constexpr std::size_t max_waiting = 4096;
    if (announced_.size() == max_waiting) announced_.erase(announced_.begin());
    announced_[task] = tokens;
  }

  /// The timings that follow are this task's.
  void time(double task) { task_ = task; }

  std::optional<Prompt> prompt(double uncached) {
    const auto known = announced_.extract(task_);
    uncached_ = known ? not_measured : uncached;
    generated_ = not_measured;
    if (!known) return std::nullopt;
    return Prompt{known.mapped(), known.mapped() - uncached};
  }

  void reply(double tokens) { generated_ = tokens; }

  /// The last token that was generated never enters the slot.
  std::optional<Prompt> release(double task, double held) {
    const double tokens = held + 1 - generated_;
    if (task != task_ || std::isnan(tokens + uncached_)) return std::nullopt;
    generated_ = not_measured;
    return Prompt{std::max(tokens, uncached_), tokens - uncached_};
  }

 private:
  std::map<double, double> announced_;
  double task_ = -1;
  double uncached_ = not_measured;
  double generated_ = not_measured;
};

}  // namespace llama_timings
