#pragma once

#include <span>
#include <vector>

#include "judge/rules.hpp"
#include "match/matching.hpp"
#include "model/sweep.hpp"

namespace tokgate {

/// The curves across the run's cases, and those inside its runs. `findings` tell which runs are
/// invalid; sweeps with such runs come first, then those with failures.
std::vector<Sweep> sweeps_of(std::span<const Pairing> pairs, std::span<const Finding> findings,
                             const Rules& rules);

}  // namespace tokgate
