#pragma once

#include "judge/rules.hpp"
#include "match/points.hpp"

namespace tokgate {

/// Throws unless two runs of one command have the same cases and gated metrics. A figure that only
/// some runs give may be missing just when it is bad.
void require_same_figures(const Points& first, const Points& later, const Rules& rules);

}  // namespace tokgate
