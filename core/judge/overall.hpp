// The verdict on a suite as a whole, where each case alone is too noisy to show a loss.
#pragma once

#include <span>
#include <vector>

#include "judge/metric_verdict.hpp"

namespace tokgate {

/// For each gated metric with several cases, the geometric mean of their figures, held against its
/// own history: cases share their luck, so that mean is noisier than their number suggests.
/// The comparisons must have their levels.
std::vector<Overall> judge_overall(std::span<const Comparison> comparisons, const Rules& rules,
                                   Strictness strictness);

}  // namespace tokgate
