// What a CI job checks and records.
#pragma once

#include <string>
#include <vector>

namespace tokgate {

/// What the platform knows of the build, and the job's inputs. What doesn't apply is empty.
struct CiBuild {
  std::string
      from_ref{};  ///< Takes the place of `target`. With "none", each branch has its own gate.
  std::string target{};  ///< What a change is to be merged into.
  std::string request{};
  std::string label{};
  bool approved = false;
  std::string branch{};
  std::string commit{};
  std::string subject{};  ///< Of that commit.
  std::string event{};
  std::string data_branch{};
};

struct CiPlan {
  std::vector<std::string> gate_flags{};   ///< Whose policy and baseline hold.
  std::vector<std::string> check_flags{};  ///< Those, and more.
  std::vector<std::string> record_flags{};
  std::string why_not_record{};  ///< Empty if this build records.
};

CiPlan plan_ci(CiBuild build);

}  // namespace tokgate
