#include "judge/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "model/samples.hpp"

namespace tokgate {
namespace {

constexpr double confidence = 0.95;
// Behind a deviation that comes without a count: most tools repeat five times.
constexpr double assumed_samples = 5;

double square(double x) { return x * x; }

double t_quantile(double freedom) {
  using NoLongDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, NoLongDouble> distribution(freedom);
  return quantile(distribution, (1 + confidence) / 2);
}

Estimate of_run(const Measurement& measurement) {
  Estimate result{.value = measurement.value, .is_one_sample = measurement.n == 1};
  if (!measurement.stddev) return result;
  const double n = measurement.n > 1 ? static_cast<double>(measurement.n) : assumed_samples;
  result.noise = measurement.samples.size() > 1 ? Noise::samples : Noise::deviation;
  result.stddev = *measurement.stddev;
  result.error = result.stddev / std::sqrt(n);
  result.freedom = n - 1;
  return result;
}

struct Spread {
  double variance = 0;
  double freedom = 1;
};

// The variance of one side's mean. A lone run scatters as the other side's runs do, and a lone
// sample as its samples do, whatever the side itself can tell.
Spread spread_of(const Estimate& side, const Estimate& other, bool relative) {
  const auto scaled = [&](double deviation, const Estimate& of) {
    return square(relative ? deviation / of.value : deviation);
  };
  const Spread own{scaled(side.error, side), std::max(side.freedom, 1.0)};
  const bool borrows =
      (side.runs == 1 && other.runs > 1) || (side.is_one_sample && other.noise != Noise::none);
  const Spread borrowed{scaled(other.stddev, other), std::max(other.freedom, 1.0)};
  return borrows && borrowed.variance > own.variance ? borrowed : own;
}

}  // namespace

std::optional<Estimate> estimate(const Point& point, std::string_view metric) {
  std::vector<Estimate> runs;
  for (const Result* run : point.runs) {
    if (const Measurement* measurement = find_metric(*run, metric))
      runs.push_back(of_run(*measurement));
  }
  if (runs.size() < 2) return runs.empty() ? std::nullopt : std::optional(runs.front());

  // Sorted, so that the order of files changes no digit.
  std::sort(runs.begin(), runs.end(), [](const Estimate& a, const Estimate& b) {
    return std::pair(a.value, a.error) < std::pair(b.value, b.error);
  });
  Samples means;
  double within = 0;
  for (const Estimate& run : runs) {
    means.add(run.value);
    within += square(run.error);
  }
  const Measurement pooled = means.measurement();
  const auto count = static_cast<double>(runs.size());
  const double stddev = pooled.stddev.value_or(0);
  // The run is the unit of replication; the samples inside only set a floor.
  return Estimate{.value = pooled.value,
                  .noise = Noise::runs,
                  .stddev = stddev,
                  .error = std::max(stddev / std::sqrt(count), std::sqrt(within) / count),
                  .freedom = count - 1,
                  .runs = runs.size()};
}

const Point* level_of(std::span<const Point* const> history, std::string_view metric) {
  const auto newest = std::find_if(history.rbegin(), history.rend(), [&](const Point* point) {
    return run_with(*point, metric) != nullptr;
  });
  return newest == history.rend() ? nullptr : *newest;
}

Change change_between(const Estimate& baseline, const Estimate& current) {
  Change change{.difference = current.value - baseline.value,
                .noise = std::max(baseline.noise, current.noise)};
  if (baseline.value != 0) change.relative = change.difference / std::abs(baseline.value);
  if (change.noise == Noise::none) return change;
  change.noise_of_one_side = baseline.noise == Noise::none || current.noise == Noise::none;

  // Welch's interval, on the logarithm where both means are positive.
  const bool on_log = baseline.value > 0 && current.value > 0;
  const Spread a = spread_of(baseline, current, on_log);
  const Spread b = spread_of(current, baseline, on_log);
  const double variance = a.variance + b.variance;
  double margin = 0;
  if (variance > 0) {
    const double welch =
        1 / (square(a.variance / variance) / a.freedom + square(b.variance / variance) / b.freedom);
    // A borrowed deviation is no second piece of evidence.
    const double freedom = std::min(welch, std::max(baseline.freedom + current.freedom, 1.0));
    margin = std::isfinite(variance) ? t_quantile(freedom) * std::sqrt(variance) : variance;
  }
  const double centre =
      on_log ? std::log(current.value) - std::log(baseline.value) : change.difference;
  change.beyond_noise = std::abs(centre) > margin;
  if (on_log) {
    change.interval = {std::expm1(centre - margin), std::expm1(centre + margin)};
  } else if (change.relative) {
    const double scale = std::abs(baseline.value);
    change.interval = {(centre - margin) / scale, (centre + margin) / scale};
  }
  // 2.8 standard errors: found four times in five, at this confidence.
  const auto runs = static_cast<double>(std::min(baseline.runs, current.runs));
  if (centre != 0)
    change.runs_needed = std::max(runs + 2, std::ceil(runs * variance * square(2.8 / centre)));
  return change;
}

}  // namespace tokgate
