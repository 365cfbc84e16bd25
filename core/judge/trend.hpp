// One metric of one case through a baseline's records, and the noise that shows in it.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "judge/statistics.hpp"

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

bool is_all_positive(std::span<const Figure> figures);

/// Learned from the steps between neighbours, so that a change of level is one step among many.
/// It takes two steps.
Scatter scatter_of(std::span<const Figure> figures);

/// Whether two figures are so close that they may be runs of one level.
bool are_alike(const Estimate& a, const Estimate& b, const Scatter& scatter);

}  // namespace tokgate
