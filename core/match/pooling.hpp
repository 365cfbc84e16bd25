// Whether the runs that were gathered as one case are really repeats of it.
#pragma once

#include <functional>
#include <vector>

#include "match/points.hpp"

namespace tokgate {

/// Throws if a case that doesn't say what it measured comes from several files.
void require_named(const Points& points);
/// Throws if the runs of one case come from different hardware.
void require_one_hardware(const Points& points);
/// Throws if serving runs are far apart, and only their paths say that their set-ups differ.
void require_one_set_up(const Points& points, const Catalog& metrics,
                        const std::function<bool(const Point&)>& is_valid);

/// For each case whose pooled runs differ in environment or workload.
std::vector<Warning> pooling_warnings(const Points& points, const Catalog& metrics);

/// The runs that older ones must not outvote: the newest of each file that has several, and those
/// of the newest build or day if the files differ in that.
std::vector<Point> newest_runs(const Point& point);

/// 0 if it has none.
double build_number_of(const Result& run);

}  // namespace tokgate
