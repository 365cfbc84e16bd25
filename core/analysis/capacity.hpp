#pragma once

#include <span>
#include <vector>

#include "judge/rules.hpp"

namespace tokgate {

/// A result for each sweep among `results` and each entry of the policy's `capacity`.
std::vector<Result> capacities_in(std::span<const Result> results, const Rules& rules);

}  // namespace tokgate
