// A baseline's cases as `check` would see them, with no run to match.
#pragma once

#include <vector>

#include "match/matching.hpp"

namespace tokgate {

/// One for each case and hardware, under its newest name, with the history of its older forms.
/// None has a `run`.
std::vector<Pairing> tracks_of(const History& baseline, const EngineSettings& settings);

}  // namespace tokgate
