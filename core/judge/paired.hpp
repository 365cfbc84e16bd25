// The change between two commands that were run in alternation.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "match/matching.hpp"
#include "stats/interval.hpp"

namespace tokgate {

/// The two figures of one round.
struct RoundFigures {
  double base = 0;
  double current = 0;
};

/// Of the rounds in which both sides have the metric.
std::vector<RoundFigures> round_figures(const Pairing& pair, std::string_view metric);

struct Paired {
  Estimate base;
  Estimate current;
  NoiseEstimate noise_estimate;
};

/// For a paired t-test on the log ratios. No round is trimmed away, since a fault may show in only
/// some runs. It takes two rounds.
Paired paired_estimates(std::span<const RoundFigures> rounds);

}  // namespace tokgate
