// What a new run is held against. docs/statistics.md gives the reasons.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "judge/trend.hpp"
#include "policy/policy.hpp"

namespace tokgate {

/// Noise is learned from this many steps between records.
inline constexpr std::size_t remembered_steps = 20;
/// A level is the median of this many records.
inline constexpr std::size_t level_records = 5;

/// The limits on one change that can fail, and the risk of a false alarm at which they do.
struct StepLimits {
  std::vector<Limit> limits{};
  double risk = significance_level;
};

struct Level {
  Trend recent;     ///< The last few records since `start` that count, oldest first.
  Figure typical;   ///< Their median.
  Figure accepted;  ///< The median of the first few, as far as they agree with `start`.
  Figure start;     ///< The last that was accepted, or else the first.
  NoiseEstimate noise_estimate{};
  /// Too few for the history to set the noise. Then each figure here carries the lowest and the
  /// highest run that its level has shown.
  bool is_short = false;
  /// The newest record, if it would have failed and so doesn't count yet.
  std::optional<Figure> unconfirmed{};

  const Figure& newest() const { return recent.back(); }
};

/// After these figures, of which there must be one. A record that would have failed counts only if
/// the next one would have too.
Level level_after(std::span<const Figure> figures, const StepLimits& steps = {});

/// The noise in the last records.
NoiseEstimate recent_noise(std::span<const Figure> figures);

/// Of the newest and the typical figure, the one from which a move that way is smaller. So a lucky
/// record sets no bar, and a change isn't blamed for what its base had.
const Figure& lenient(const Level& level, bool downward);

/// A figure held against an earlier one, under one limit.
struct Contrast {
  std::optional<Figure> from{};
  Change change{};
  double excess = 0;    ///< Positive beyond the limit.
  bool breach = false;  ///< Beyond the limit, and noise doesn't excuse it.
};

Contrast contrast_with(const Figure& from, const Estimate& to, const Level& level,
                       const Limit& limit, double risk);

/// The value beyond which noise excuses nothing, although an interval might: half or double the
/// level, or in a short history twice the limit beyond the worst run.
double excuse_ends_at(const Figure& from, const Level& level, const Limit& limit);

struct LastingStep {
  std::size_t position;
  std::size_t best_since;  ///< The position of the figure that came nearest to undoing it.
};

/// The steps beyond `limit` since the level's start that no later figure undid, newest first.
/// Noise is not considered.
std::vector<LastingStep> lasting_steps(std::span<const Figure> figures, const Limit& limit);

}  // namespace tokgate
