#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "model/finding.hpp"

namespace tokgate {

/// The steps by which a deliberate change that got this report can merge. `flags` are those that
/// `record` needs to store the run as it was checked. `gate_is_at_issue` if the change edits the
/// gate, or the target has none that works.
std::vector<Step> remedy_for(const Report& report, const Arguments& arguments,
                             const std::vector<std::string>& flags, bool gate_is_at_issue);

/// The same where no target branch is involved: how to accept a new level, if that would help.
std::vector<Step> local_remedy_for(const Report& report, const Arguments& arguments,
                                   const std::vector<std::string>& flags);

}  // namespace tokgate
