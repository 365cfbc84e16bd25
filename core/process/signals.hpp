#pragma once

#include <array>
#include <chrono>
#include <csignal>

#include "disk/file.hpp"

namespace tokgate {

using Clock = std::chrono::steady_clock;

/// While it lives, Ctrl-C and a request to terminate are noted, so that the program can end its
/// children and report. There can be only one at a time.
class Signals {
 public:
  Signals();
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

  bool interrupted() const;
  /// Sleeps until a signal comes, a child ends, or the deadline passes. It may wake early.
  void wait_until(Clock::time_point deadline) const;

 private:
  static constexpr std::array watched{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGCHLD};

  Pipe pipe_;
  std::array<struct sigaction, watched.size()> previous_{};
};

}  // namespace tokgate
