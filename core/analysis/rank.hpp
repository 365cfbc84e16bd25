#pragma once

#include <string>

#include "judge/rules.hpp"
#include "match/points.hpp"
#include "model/ranking.hpp"

namespace tokgate {

/// Throws unless some case has the metric, and it is known which way is better.
Ranking rank(const Points& points, const std::string& metric, const Rules& rules);

}  // namespace tokgate
