// What a new run is held against. docs/statistics.md gives the reasons.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "judge/trend.hpp"
#include "policy/policy.hpp"

namespace tokgate {

/// Noise is learned from this many steps, and an earlier crossing of a limit on drift is looked for
/// in as many.
inline constexpr std::size_t remembered_steps = 20;
/// A level is the median of this many records.
inline constexpr std::size_t level_records = 5;
/// With fewer records than this, false alarms are more frequent than the interval says.
inline constexpr std::size_t enough_records = 10;

struct Level {
  const Figure* newest;
  const Figure* typical;   ///< The median of the last few since `start`.
  const Figure* accepted;  ///< The median of the first few, as far as they agree with `start`.
  const Figure* start;     ///< The last that was accepted, or else the first.
  Scatter scatter{};
};

/// After these figures, of which there must be one.
Level level_after(std::span<const Figure> figures);

struct LastingStep {
  std::size_t position;
  std::size_t best_since;  ///< The position of the figure that came nearest to undoing it.
};

/// The steps beyond `limit` since the level's start that no later figure undid, newest first.
/// Noise is not considered.
std::vector<LastingStep> lasting_steps(std::span<const Figure> figures, const Limit& limit);

/// Of the newest and the typical figure, the one from which a move that way is smaller. So a lucky
/// record sets no bar, and a change isn't blamed for what its base had.
const Figure& lenient(const Level& level, bool downward);

}  // namespace tokgate
