// Whether a run can be believed. Each run is judged alone, and noise excuses nothing.
#pragma once

#include <span>
#include <vector>

#include "judge/rules.hpp"
#include "match/points.hpp"

namespace tokgate {

/// One `invalid` finding for each metric in which a run of `point` breaks an `invalid` rule, and
/// one if its own tool calls a run invalid. Limits on change apply where `history` has the metric.
std::vector<Finding> invalid_findings(const Point& point, std::span<const Point* const> history,
                                      const Rules& rules);

/// The same for every case, with no baseline.
std::vector<Finding> invalid_findings(const Points& points, const Rules& rules);

/// Those, as a report of a failure.
Report validity_report(const Points& points, const Rules& rules);

/// `history` without the points that break a fixed bound of validity. A looser policy let them in.
std::vector<const Point*> valid_points(std::span<const Point* const> history, const Rules& rules);

}  // namespace tokgate
