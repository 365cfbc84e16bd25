#pragma once

#include <span>
#include <vector>

#include "judge/judge.hpp"
#include "judge/metric_verdict.hpp"

namespace tokgate {

/// What a reader needs to weigh the findings: how cases were paired, what changed around them, and
/// whether their noise is known.
std::vector<Note> notes_on(const Matching& matching, std::span<const Comparison> comparisons,
                           Mode mode);

}  // namespace tokgate
