// Holding a run against its baseline.
#pragma once

#include <memory>

#include "gate/session.hpp"
#include "git/revision.hpp"

namespace tokgate {

struct CheckOptions {
  std::vector<std::string> runs;
  std::string commit{};
  std::string from_ref{};
  std::string label{};
  bool approved = false;
  bool no_baseline = false;
  bool bisect = false;  ///< A fault of the run itself then gives a report, not an exception.
  bool plots = false;
};

/// It can be called again with the same session. A report's plots point into the session.
Report check(Session& session, const CheckOptions& options);

/// A report, and what it points into.
struct Checked {
  std::unique_ptr<Revision> target{};
  std::unique_ptr<Session> session{};  ///< Null if the target's policy couldn't be read.
  Report report{};
};

/// Loads the policy and the baseline, those of `from_ref` if there is one, and checks the run.
Checked load_and_check(const SessionOptions& setup, const CheckOptions& options);

}  // namespace tokgate
