// Holding a run against its baseline.
#pragma once

#include "gate/session.hpp"

namespace tokgate {

/// What `run` has measured so far.
struct Measured {
  Reading reading{};  ///< In the order of the attempts.
  std::size_t max_runs = 1;
  bool will_be_recorded = false;
  CommandWords recording{};  ///< The command that would measure and record it, without options.
};

struct CheckOptions {
  std::vector<std::string> runs;
  std::string commit{};
  bool has_target = false;  ///< The run is a change, and the session has its target's gate.
  bool no_baseline = false;
  bool bisect = false;  ///< A fault of the run itself then gives a report, not an exception.
  bool plots = false;
  const Measured* measured = nullptr;  ///< Takes the place of `runs`.
};

/// It can be called again with the same session. A report's plots point into the session.
Report check(Session& session, const CheckOptions& options);

/// The step that would store the run as it was checked.
Step recording_step(const SessionOptions& setup, const CheckOptions& options);

}  // namespace tokgate
