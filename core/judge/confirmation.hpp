// Confirming a suspect figure by more runs of its benchmark. docs/statistics.md gives the reasons.
#pragma once

#include <span>

#include "judge/metric_verdict.hpp"

namespace tokgate {

/// The share of a history's variance that the runs of this job didn't show, since they have that
/// luck in common. The comparisons must have their levels.
double shared_luck_in(std::span<const Comparison> comparisons);

/// As `judge_metric`, but each attempt has a vote. The evidence is left with the attempt that the
/// finding shows.
Finding judge_attempts(Comparison& comparison, const Rules& rules, const Strictness& strictness);

/// Whether its benchmark must run again.
bool is_open(const Finding& finding);

}  // namespace tokgate
