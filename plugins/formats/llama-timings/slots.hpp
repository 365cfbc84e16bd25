// Which of llama-server's requests are under way, and which end without timings.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "tokgate/engines/common.hpp"

namespace llama_timings {

using namespace tokgate::sdk;

class Slots {
 public:
  /// Each with the line of its launch, in the order of their numbers.
  using Tasks = std::vector<std::pair<double, std::uint64_t>>;

  static constexpr std::array markers{"launch_slot",   "print_timing", "stop processing",
                                      "slot released", "cancel task",  "send_error",
                                      "got exception", "new prompt"};

  static bool is_failure(std::string_view text) {
    return contains(text, "send_error") ||
           (contains(text, "got exception") && contains(text, "srv "));
  }

  /// Progress lines have the same prefix as the timings.
  static bool is_end(std::string_view text) {
    return contains(text, "stop processing") || contains(text, "slot released") ||
           (contains(text, "print_timing") && (text.ends_with('|') || contains(text, "eval time")));
  }

  /// Negative if the line names none.
  static double task_of(std::string_view text) {
    const auto task =
        scan_any<1>(text, {"| task {} |", "id_task = {}", "task id = {}", "task_id={}"});
    return task ? parse_plain((*task)[0]).value_or(-1) : -1;
  }

  void launch(double task, std::uint64_t line) {
    // Bounds the memory for a log that shows launches and never their ends.
    constexpr std::size_t most = 4096;
    if (tasks_.size() == most) tasks_.erase(tasks_.begin());
    const auto place = place_of(task);
    if (task >= 0 && (place == tasks_.end() || place->first != task))
      tasks_.emplace(place, task, line);
  }

  /// Returns whether the task was under way.
  bool end(double task) {
    const auto place = place_of(task);
    if (place == tasks_.end() || place->first != task) return false;
    tasks_.erase(place);
    has_ended_ = true;
    return true;
  }

  /// A reply was timed. Where no line named its task, it is the oldest one's.
  void reply() {
    if (!std::exchange(has_ended_, false) && !tasks_.empty()) tasks_.erase(tasks_.begin());
  }

  /// The line of a request that is under way, or 0.
  std::uint64_t busy_since() const { return tasks_.empty() ? 0 : tasks_.begin()->second; }
  const Tasks& under_way() const { return tasks_; }
  void clear() { tasks_.clear(); }

 private:
  Tasks::iterator place_of(double task) {
    return std::ranges::lower_bound(tasks_, task, {}, &Tasks::value_type::first);
  }

  Tasks tasks_;
  bool has_ended_ = false;  ///< Since the last reply.
};

}  // namespace llama_timings
