#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace tokgate {

/// A line on standard error. A terminal shows only the latest, and a log gets each step.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void step(std::string_view text);
  /// Only for a terminal.
  void hint(std::string_view text);
  void clear();

 private:
  bool on_terminal_;
  bool shown_ = false;
};

/// Shows on a terminal how far a long read has come.
class ReadingProgress {
 public:
  /// `size` is 0 where it isn't known.
  void operator()(const std::string& file, std::uint64_t done, std::uint64_t size);

 private:
  using Clock = std::chrono::steady_clock;

  Progress line_;
  Clock::time_point due_ = Clock::now() + std::chrono::milliseconds(500);
};

}  // namespace tokgate
