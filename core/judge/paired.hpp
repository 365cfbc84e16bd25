// The change between two commands that were run in alternation.
#pragma once

#include <optional>
#include <string_view>

#include "judge/matching.hpp"
#include "judge/statistics.hpp"

namespace tokgate {

struct Paired {
  Estimate base;
  Estimate current;
  Scatter scatter;
};

/// A trimmed mean of the rounds' log ratios, with Yuen's standard error. The two estimates are the
/// means of the rounds that it keeps. Nothing if fewer than two rounds have the metric.
std::optional<Paired> paired_estimates(const Pairing& pair, std::string_view metric);

}  // namespace tokgate
