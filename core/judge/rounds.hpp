// Judging two commands round by round, until that can stop.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "judge/rules.hpp"
#include "match/matching.hpp"
#include "match/points.hpp"

namespace tokgate {

/// Fewer say nothing about noise.
inline constexpr std::size_t min_rounds = 3;

/// A fault that shows in only some runs needs a fair chance to show.
inline constexpr std::size_t rounds_to_pass = 6;

/// One run of each command.
struct Round {
  Points base;
  Points current;
};

/// Whether its interval reaches beyond a limit that can fail.
bool is_unsettled(const Finding& finding);
/// Whether its estimate is beyond twice such a limit.
bool is_beyond_twice(const Finding& finding);

/// The verdict so far. Its intervals allow for a look after every round up to `max_rounds`.
/// `annotate` may add to it while the matching lives. Each side must have the same cases in every
/// round.
Report judge_rounds(std::span<const Round> rounds, const Rules& rules, std::size_t max_rounds,
                    const std::function<void(Report&, const Matching&)>& annotate = {});

/// Whether the report on that many rounds is final: something failed, or nothing can any more.
bool is_decided(const Report& report, std::size_t rounds);

/// The finding that keeps the verdict open, above all one beyond twice its limit, or else the one
/// nearest to its limit. May be null.
const Finding* most_doubtful(const Report& report);

}  // namespace tokgate
