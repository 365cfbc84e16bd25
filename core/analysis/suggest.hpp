#pragma once

#include <span>

#include "judge/rules.hpp"
#include "model/suggestion.hpp"

namespace tokgate {

/// For each metric that the policy gates; in a case with none, for each that has a
/// direction. The rules tell their cases from all of `recorded`.
Suggestion suggest_limits(const HistorySummary& summary, const Rules& rules,
                          std::span<const Case* const> recorded);

}  // namespace tokgate
