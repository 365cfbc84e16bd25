#include "judge/trend.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tokgate {
namespace {

// Noise goes the same way so many times in a row once in sixty.
constexpr std::size_t shortest_slide = 4;

// Of a slide, only its unevenness is noise. Otherwise steady losses would excuse themselves.
std::vector<double> sizes_without_slides(std::span<const double> steps) {
  std::vector<double> sizes;
  for (std::size_t start = 0, end = 0; start < steps.size(); start = end) {
    end = start + 1;
    while (end < steps.size() && steps[start] * steps[end] > 0) ++end;
    for (std::size_t i = start; i < end; ++i) {
      double size = std::abs(steps[i]);
      if (end - start >= shortest_slide) {
        if (i > start) size = std::min(size, std::abs(steps[i] - steps[i - 1]));
        if (i + 1 < end) size = std::min(size, std::abs(steps[i] - steps[i + 1]));
      }
      sizes.push_back(size);
    }
  }
  return sizes;
}

// An outlier makes two large steps and a real change one, so the largest are capped.
double capped_root_mean_square(std::vector<double> sizes) {
  std::sort(sizes.begin(), sizes.end());
  const std::size_t n = sizes.size();
  const std::size_t capped =
      std::min(std::max(std::clamp<std::size_t>(n / 4, 2, 3), n * 15 / 100), n / 2);
  double cap = std::max(sizes[n - 1 - capped], 2 * sizes[(n - 1) / 2]);
  // Where figures are so coarse that most steps are 0, the few others are all there is to go by.
  if (const double usual = sizes[(n - 1) * 2 / 3]; usual > 0) cap = std::min(cap, 6 * usual);
  double squares = 0;
  for (const double size : sizes) squares += std::min(size, cap) * std::min(size, cap);
  return std::sqrt(squares / static_cast<double>(n));
}

double step_between(const Estimate& a, const Estimate& b, bool relative) {
  const double step = relative ? std::log(b.value) - std::log(a.value) : b.value - a.value;
  return step / std::sqrt(variance_of_step(a, b));
}

}  // namespace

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

bool is_all_positive(std::span<const Figure> figures) {
  return std::all_of(figures.begin(), figures.end(),
                     [](const Figure& figure) { return figure.estimate.value > 0; });
}

Scatter scatter_of(std::span<const Figure> figures) {
  const bool relative = is_all_positive(figures);
  std::vector<double> steps;
  for (std::size_t i = 1; i < figures.size(); ++i) {
    if (figures[i].accepted != nullptr) continue;
    const double step = step_between(figures[i - 1].estimate, figures[i].estimate, relative);
    if (std::isfinite(step)) steps.push_back(step);
  }
  if (steps.size() < 2) return {};
  // Neighbouring steps share a record, so each is worth two thirds of an independent one.
  return {.source = Noise::history,
          .stddev = capped_root_mean_square(sizes_without_slides(steps)),
          .is_relative = relative,
          .freedom = std::max(fewest_freedom, static_cast<double>(steps.size()) * 2 / 3),
          .count = steps.size() + 1};
}

bool are_alike(const Estimate& a, const Estimate& b, const Scatter& scatter) {
  if (a.value == b.value) return true;
  if (scatter.is_relative && (a.value <= 0 || b.value <= 0)) return false;
  return std::abs(step_between(a, b, scatter.is_relative)) <= 3 * scatter.stddev;
}

}  // namespace tokgate
