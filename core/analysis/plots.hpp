#pragma once

#include "judge/rules.hpp"
#include "match/matching.hpp"

namespace tokgate {

/// Gives a report the curves and the histories that a page draws. They take time to work out.
void add_plots(Report& report, const Matching& matching, const Rules& rules);

/// For a report that was merged from shards: the curves through its findings.
void add_curves_of_findings(Report& report);

}  // namespace tokgate
