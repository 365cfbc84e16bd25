// The noise that shows in a series of estimates.
#pragma once

#include <span>

#include "stats/interval.hpp"

namespace tokgate {

struct Observation {
  Estimate estimate;
  bool starts_level = false;  ///< The step up to it is known to be a real change.
};

bool is_all_positive(std::span<const Observation> series);

/// Learned from the steps between neighbours, so that a change of level is one step among many.
/// It takes two steps.
NoiseEstimate estimate_noise(std::span<const Observation> series);

/// Whether two estimates are so close that they may be runs of one level.
bool are_alike(const Estimate& a, const Estimate& b, const NoiseEstimate& noise_estimate);

}  // namespace tokgate
