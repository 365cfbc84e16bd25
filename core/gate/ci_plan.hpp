// What a CI job checks and records.
#pragma once

#include <string>

#include "model/reason.hpp"

namespace tokgate {

/// What the platform knows of the build, and the job's inputs. What doesn't apply is empty.
struct CiBuild {
  std::string mode;
  std::string from_ref{};  ///< In place of `target`. With "none", each branch has its own gate.
  std::string target{};    ///< What a change is to be merged into.
  std::string request{};
  std::string label{};
  bool approved = false;
  std::string branch{};
  std::string commit{};
  std::string subject{};  ///< Of that commit.
  std::string event{};
  std::string data_branch{};
  CommandWords report_flags{};  ///< For the command that judges.
  CommandWords path_flags{};    ///< For the one that records.
};

/// Up to two commands, without the job's own arguments.
struct CiPlan {
  CommandWords judging{};
  CommandWords recording{};
  std::string remark{};     ///< Why one of them is left out.
  std::string pass_note{};  ///< Why the job passes with neither. A shard must still report that.
};

CiPlan plan_ci(CiBuild build);

}  // namespace tokgate
