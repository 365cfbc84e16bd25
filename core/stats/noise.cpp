#include "stats/noise.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/ranges.hpp"

namespace tokgate {
namespace {

// Noise goes the same way so many times in a row once in sixty.
constexpr std::size_t shortest_slide = 4;
// Half of a normal distribution lies within this many standard deviations.
constexpr double normal_quartile = 0.6745;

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

bool is_all_positive(std::span<const Observation> series) {
  return std::ranges::all_of(
      series, [](const Observation& observation) { return observation.estimate.value > 0; });
}

NoiseEstimate estimate_noise(std::span<const Observation> series) {
  const bool relative = is_all_positive(series);
  std::vector<double> steps;
  for (std::size_t i = 1; i < series.size(); ++i) {
    if (series[i].starts_level) continue;
    const double step = step_between(series[i - 1].estimate, series[i].estimate, relative);
    if (std::isfinite(step)) steps.push_back(step);
  }
  if (steps.size() < 2) return {};
  const std::vector<double> sizes = sizes_without_slides(steps);
  // Neighbouring steps share a record, so each is worth two thirds of an independent one.
  return {.source = Noise::history,
          .stddev = capped_root_mean_square(sizes),
          .is_relative = relative,
          .degrees_of_freedom =
              std::max(min_degrees_of_freedom, static_cast<double>(steps.size()) * 2 / 3),
          .count = steps.size() + 1,
          .robust_stddev = median(sizes) / normal_quartile};
}

bool are_alike(const Estimate& a, const Estimate& b, const NoiseEstimate& noise_estimate) {
  if (a.value == b.value) return true;
  if (noise_estimate.is_relative && (a.value <= 0 || b.value <= 0)) return false;
  return std::abs(step_between(a, b, noise_estimate.is_relative)) <= 3 * noise_estimate.stddev;
}

}  // namespace tokgate
