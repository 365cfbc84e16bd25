#pragma once

#include "judge/matching.hpp"
#include "judge/rules.hpp"
#include "model/chronicle.hpp"

namespace tokgate {

enum class Shifts { skip, find };

/// Every metric of every case. Each point must have its origin. Intervals are those of a check of
/// all the cases on one hardware.
Chronicle chronicle_of(const History& baseline, const Rules& rules, Shifts shifts);

/// The histories behind the first of these findings, as many as a page can show.
Chronicle chronicle_for(std::span<const Finding> findings, std::span<const Pairing> pairs,
                        const Rules& rules);

}  // namespace tokgate
