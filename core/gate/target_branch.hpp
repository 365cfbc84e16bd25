// Holding a change to the policy and the baseline of the branch that it is to be merged into.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "gate/session.hpp"
#include "git/revision.hpp"

namespace tokgate {

struct TargetOptions {
  std::string from_ref{};  ///< If empty, the gate is the work tree's.
  std::string label{};
  bool approved = false;
  bool uses_baseline = true;
  bool throws = false;  ///< An error isn't turned into a report with a way out.
  Step recording{};     ///< How a new level would be stored.
};

/// A report, and what it points into.
struct Judged {
  std::unique_ptr<Revision> target{};
  std::unique_ptr<Session> session{};  ///< Null if the target's policy couldn't be read.
  Report report{};
};

/// Calls `judge` with the gate that holds, and adds how the change edits it.
Judged judge_under_target(const SessionOptions& setup, const TargetOptions& options,
                          const std::function<Report(Session&)>& judge);

}  // namespace tokgate
