// Which of llama-server's requests are under way, and which end without timings.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <utility>

#include "tokgate/engines/common.hpp"

namespace llama_timings {

using namespace tokgate::sdk;

class Slots {
 public:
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
    if (task >= 0) tasks_.emplace(task, line);
  }

  /// Returns whether the task was under way.
  bool end(double task) {
    const bool was_busy = !tasks_.empty() && tasks_.erase(task) > 0;
    has_ended_ = has_ended_ || was_busy;
    return was_busy;
  }

  /// A reply was timed. Where no line named its task, it is the oldest one's.
  void reply() {
    if (!std::exchange(has_ended_, false) && !tasks_.empty()) tasks_.erase(tasks_.begin());
  }

  /// The line of a request that is under way, or 0.
  std::uint64_t busy_since() const { return tasks_.empty() ? 0 : tasks_.begin()->second; }
  /// The line of each, by its task.
  const std::map<double, std::uint64_t>& under_way() const { return tasks_; }
  void clear() { tasks_.clear(); }

 private:
  std::map<double, std::uint64_t> tasks_;
  bool has_ended_ = false;  ///< Since the last reply.
};

}  // namespace llama_timings
