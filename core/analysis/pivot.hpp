// Configurations side by side.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "judge/rules.hpp"
#include "match/points.hpp"
#include "model/grid.hpp"

namespace tokgate {

/// A table for each metric, with a column for each value of the dimension `key`, its change from
/// the first, and their geometric mean. The values are in natural order, unless they are given.
/// Throws if the cases don't differ in `key`.
std::vector<Grid> pivot_tables(const Points& points, const std::string& key,
                               std::vector<std::string> values, std::span<const std::string> globs,
                               const Rules& rules);

}  // namespace tokgate
