#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"

namespace tokgate {

struct RemedyOptions {
  /// The step that stores a new level, but for its --accept. Without a command there is no
  /// baseline.
  Step recording;
  bool approved = false;
  std::string label{};
};

/// The steps by which a deliberate change that got this report can merge. `gate_is_at_issue` if the
/// change edits the gate, or the target has none that works.
std::vector<Step> remedy_for(const Report& report, const RemedyOptions& options,
                             bool gate_is_at_issue);

/// The same where no target branch is involved: how to accept a new level, if that would help.
std::vector<Step> local_remedy_for(const Report& report, const RemedyOptions& options);

}  // namespace tokgate
