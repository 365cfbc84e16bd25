#pragma once

#include <span>
#include <vector>

#include "model/history_summary.hpp"
#include "stats/noise.hpp"

namespace tokgate {

/// Where the level changed by 1% or more and stayed for two records at least, where it slid, and
/// where a change was accepted.
std::vector<ChangePoint> find_change_points(std::span<const Observation> series);

}  // namespace tokgate
