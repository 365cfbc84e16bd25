// One metric of one case through a baseline's records.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "match/points.hpp"
#include "stats/noise.hpp"

namespace tokgate {

struct Figure {
  const Point* point = nullptr;
  Estimate estimate{};
  const Origin* accepted = nullptr;  ///< Set if a new level starts here.
};

/// Oldest first.
using Trend = std::vector<Figure>;

/// Of the points that have the metric, in the unit of the newest.
Trend trend_of(std::span<const Point* const> history, std::string_view metric);

std::vector<Observation> observations_of(std::span<const Figure> figures);

}  // namespace tokgate
