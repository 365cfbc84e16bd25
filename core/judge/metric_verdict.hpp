#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "judge/matching.hpp"
#include "judge/rules.hpp"

namespace tokgate {

/// The finding for one metric of a valid run, with the worst status of its `limits`. Nothing if
/// none of them can be applied.
std::optional<Finding> judge_metric(const Pairing& pair, std::string_view metric,
                                    std::span<const AppliedLimit> limits, const Rules& rules);

}  // namespace tokgate
