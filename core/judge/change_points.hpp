#pragma once

#include <span>
#include <vector>

#include "judge/trend.hpp"
#include "model/chronicle.hpp"

namespace tokgate {

/// Where the level changed by 1% or more and stayed for two records at least, where it slid, and
/// where a change was accepted.
std::vector<Shift> change_points(std::span<const Figure> figures);

}  // namespace tokgate
