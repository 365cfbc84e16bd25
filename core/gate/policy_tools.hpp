// The use cases of `tokgate policy`.
#pragma once

#include "gate/session.hpp"
#include "model/suggestion.hpp"
#include "policy/governance.hpp"

namespace tokgate {

/// Throws at the policy's first fault. The warnings are of rules that govern nothing in those runs
/// or the baseline.
std::vector<Warning> validate_policy(Session& session, const std::vector<std::string>& runs);

GovernedCases explain_policy(Session& session, const std::vector<std::string>& runs);

/// The policy's text is written to `output`, which must be new, unless that is empty.
std::pair<Suggestion, std::string> suggest_policy(Session& session, const std::string& output);

}  // namespace tokgate
