// What the baseline has, and the run doesn't.
#pragma once

#include "judge/rules.hpp"
#include "match/matching.hpp"

namespace tokgate {

/// A metric is due until a run without it is accepted.
std::set<std::string_view> due_metrics(std::span<const Point* const> history);

/// For a pair without a run.
std::vector<Finding> missing_case(const Pairing& pair, const Rules& rules);

/// `history` is the valid part of the pair's. What the run's layout can't have goes to `unprinted`.
std::vector<Finding> missing_metrics(const Pairing& pair, std::span<const Point* const> history,
                                     const Rules& rules, Unprinted& unprinted);

/// The same two where older runs, in a file that a tool appends to, would hide the loss.
std::vector<Finding> missing_from_newest_build(const Pairing& pair, const Rules& rules);
std::vector<Finding> missing_from_newest_run(const Pairing& pair,
                                             std::span<const Point* const> history,
                                             const Rules& rules);

}  // namespace tokgate
