#pragma once

#include "model/finding.hpp"

namespace tokgate {

/// Gives a report that comes from the judge its error, if it has an obstacle, and its warnings and
/// notes on layouts and capacities. `recording` is the command that would store the run; empty
/// where two sides are compared. `naming` says how to name a baseline.
void add_remarks(Report& report, const CommandWords& recording, const std::string& naming);

}  // namespace tokgate
