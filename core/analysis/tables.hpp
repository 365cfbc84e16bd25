// The tables of `show`.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "judge/rules.hpp"
#include "match/points.hpp"
#include "model/grid.hpp"

namespace tokgate {

/// One for each format, with a row for each case. `globs` choose the metrics.
std::vector<Grid> case_tables(const Points& points, std::span<const std::string> globs, Tests tests,
                              const Rules& rules);

/// One for each metric that was followed within a run, such as speed along the context.
std::vector<Grid> curve_tables(const Points& points, const Rules& rules);

}  // namespace tokgate
