#pragma once

#include "match/matching.hpp"
#include "model/finding.hpp"

namespace tokgate {

/// Gives a report both sides of each capacity. One of nothing is a warning even where the base had
/// no more, and one that no target limits gets a note.
void add_capacities(Report& report, const Matching& matching);

}  // namespace tokgate
