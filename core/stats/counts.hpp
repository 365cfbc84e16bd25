// Tests on the answers of two runs.
#pragma once

#include "model/answers.hpp"
#include "model/result.hpp"

namespace tokgate {

/// The one-sided p-value of Fisher's exact test: how often chance alone would put `higher` that far
/// above `lower`.
double fisher_p(Proportion higher, Proportion lower);

/// The two-sided p-value of Welch's t-test; 1 where a side has no deviation.
double welch_p(const Measurement& a, const Measurement& b);

}  // namespace tokgate
