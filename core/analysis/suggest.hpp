#pragma once

#include "judge/rules.hpp"
#include "model/suggestion.hpp"

namespace tokgate {

/// For each metric that the policy gates; in a case with none, for each that has a direction.
Suggestion suggest_limits(const HistorySummary& summary, const Rules& rules);

}  // namespace tokgate
