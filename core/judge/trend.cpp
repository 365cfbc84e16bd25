#include "judge/trend.hpp"

#include <utility>

#include "base/ranges.hpp"

namespace tokgate {

Trend trend_of(std::span<const Point* const> history, std::string_view metric) {
  Trend trend;
  const Point* newest = newest_with(history, metric);
  if (newest == nullptr) return trend;
  const auto unit_in = [&](const Point& point) -> const std::string& {
    return find_metric(*run_with(point, metric), metric)->unit;
  };
  const std::string& unit = unit_in(*newest);
  trend.reserve(history.size());
  const Origin* accepted = nullptr;
  for (const Point* point : history) {
    if (is_accepted(*point)) accepted = point->origin;
    const std::optional<Estimate> found = estimate(*point, metric);
    if (!found || (!unit.empty() && !unit_in(*point).empty() && unit_in(*point) != unit)) continue;
    trend.push_back({point, *found, std::exchange(accepted, nullptr)});
  }
  return trend;
}

std::vector<Observation> observations_of(std::span<const Figure> figures) {
  return mapped(figures, [](const Figure& figure) {
    return Observation{figure.estimate, figure.accepted != nullptr};
  });
}

}  // namespace tokgate
