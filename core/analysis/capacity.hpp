#pragma once

#include <span>
#include <vector>

#include "judge/rules.hpp"

namespace tokgate {

/// A result for each sweep among `results` and each entry of the policy's `capacity`.
std::vector<Result> capacities_in(std::span<const Result> results, const Rules& rules);

/// Whether it is such a result, also one that was saved and read again.
bool is_capacity(const Result& result, const CapacityGoal& goal);

}  // namespace tokgate
