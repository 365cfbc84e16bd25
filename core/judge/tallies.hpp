// Metrics that are tallied over a run's answers. Their error comes from how few those are, and not
// from the machine.
#pragma once

#include <span>
#include <string_view>

#include "judge/limit_verdict.hpp"

namespace tokgate {

/// How often chance may make a count look as if it had changed.
inline constexpr double risk_for_counts = 0.001;

/// The points of a history from the last accepted one on.
std::span<const Point* const> since_accepted(std::span<const Point* const> history);

/// The finding for the worst run of `pair`. `history` is what can be believed of its own.
Finding judge_tally(const Pairing& pair, std::span<const Point* const> history,
                    std::string_view metric, std::span<const AppliedLimit> limits,
                    const Rules& rules, Inherited inherited);

}  // namespace tokgate
