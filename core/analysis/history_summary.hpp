#pragma once

#include "judge/rules.hpp"
#include "match/matching.hpp"
#include "model/history_summary.hpp"

namespace tokgate {

enum class ChangePoints { skip, find };

/// Every metric of every case. Each point must have its origin. Intervals are those of a check of
/// all the cases on one hardware.
HistorySummary summarise_history(const History& baseline, const Rules& rules,
                                 ChangePoints change_points);

/// The histories behind the first of these findings, as many as a page can show.
HistorySummary summarise_histories_behind(std::span<const Finding> findings,
                                          std::span<const Pairing> pairs, const Rules& rules);

}  // namespace tokgate
