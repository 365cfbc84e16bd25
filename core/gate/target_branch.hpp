// Holding a change to the policy and the baseline of the branch that it is to be merged into.
#pragma once

#include <string>
#include <vector>

#include "git/revision.hpp"
#include "model/finding.hpp"

namespace tokgate {

/// How the work tree's gate differs from the target's, in words.
struct Edits {
  std::vector<std::string> changes{};
  std::string lag{};  ///< Records that it lacks. A branch that is behind looks the same.
};

/// `folder` may be empty.
Edits edits_to(const Revision& target, const std::vector<std::string>& policy_files,
               const std::string& folder);

/// Says whose files were used, and warns of edits.
void note_target(Report& report, const Revision& target, const Edits& edits, bool approved);

}  // namespace tokgate
