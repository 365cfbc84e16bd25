#include "stats/interval.hpp"

#include <algorithm>
#include <array>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "model/samples.hpp"

namespace tokgate {
namespace {

// Behind a deviation that comes without a count: most tools repeat five times.
constexpr double assumed_samples = 5;

double square(double x) { return x * x; }

struct Spread {
  double variance = 0;
  double degrees_of_freedom = 1;
};

// Of the difference, if the new side scatters as the base's own runs or samples do.
Spread own_spread(const Estimate& baseline, const Estimate& current, bool relative) {
  double size_ratio = static_cast<double>(baseline.runs) / static_cast<double>(current.runs);
  if (baseline.runs == 1 && baseline.error > 0 && current.samples > 0)
    size_ratio *= (baseline.degrees_of_freedom + 1) / current.samples;
  return {square(relative ? baseline.error / baseline.value : baseline.error) * (1 + size_ratio),
          std::max(baseline.degrees_of_freedom, 1.0)};
}

Spread learned_spread(const Estimate& baseline, const Estimate& current,
                      const NoiseEstimate& noise_estimate, bool relative) {
  double deviation = noise_estimate.stddev;
  if (noise_estimate.is_relative && !relative) deviation *= std::abs(baseline.value);
  if (!noise_estimate.is_relative && relative) deviation /= baseline.value;
  return {square(deviation) * variance_of_step(baseline, current),
          noise_estimate.degrees_of_freedom};
}

double margin_of(const Spread& spread, double risk) {
  return spread.variance == 0
             ? 0
             : t_quantile(spread.degrees_of_freedom, risk) * std::sqrt(spread.variance);
}

}  // namespace

Estimate estimate_of(const Measurement& run) {
  Estimate result{.value = run.value, .samples = static_cast<double>(run.n)};
  if (!run.stddev) return result;
  const double n = run.n > 1 ? static_cast<double>(run.n) : assumed_samples;
  result.noise = run.samples.size() > 1 ? Noise::samples : Noise::deviation;
  result.stddev = *run.stddev;
  result.error = result.stddev / std::sqrt(n);
  result.degrees_of_freedom = n - 1;
  return result;
}

Estimate pooled_estimate(std::vector<Estimate> runs) {
  // Sorted, so that the order of files changes no digit.
  std::ranges::sort(runs, [](const Estimate& a, const Estimate& b) {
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
  return Estimate{.value = pooled.value,
                  .noise = Noise::runs,
                  .stddev = stddev,
                  .error = std::max(stddev / std::sqrt(count), std::sqrt(within) / count),
                  .degrees_of_freedom = count - 1,
                  .runs = runs.size(),
                  .lowest = runs.front().value,
                  .highest = runs.back().value};
}

double t_quantile(double degrees_of_freedom, double risk) {
  using NoLongDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, NoLongDouble> distribution(degrees_of_freedom);
  // Each limit of a comparison asks the same, and the answer is a search.
  thread_local std::array<double, 3> last{};
  if (last[0] != degrees_of_freedom || last[1] != risk)
    last = {degrees_of_freedom, risk, quantile(complement(distribution, risk))};
  return last[2];
}

Change change_between(const Estimate& baseline, const Estimate& current,
                      const NoiseEstimate& noise_estimate, double risk) {
  Change change{.difference = current.value - baseline.value,
                .noise = std::max(baseline.noise, noise_estimate.source)};
  if (baseline.value != 0) change.relative = change.difference / std::abs(baseline.value);
  if (change.noise == Noise::none) return change;

  const bool on_log = baseline.value > 0 && current.value > 0;
  Spread spread = own_spread(baseline, current, on_log);
  double margin = 0;
  if (noise_estimate.source != Noise::none) {
    const Spread learned = learned_spread(baseline, current, noise_estimate, on_log);
    // A few records may agree by chance, so until there are enough the base's samples set a floor.
    if (noise_estimate.count >= enough_records) spread.variance = 0;
    margin = std::max(margin_of(learned, risk),
                      margin_of({spread.variance, learned.degrees_of_freedom}, significance_level));
    spread.variance = std::max(spread.variance, learned.variance);
  } else {
    margin = margin_of(spread, significance_level);
    // Samples say too little about runs for a stricter reading of them to mean anything.
    if (change.noise == Noise::runs) {
      margin = std::max(
          margin,
          margin_of({spread.variance, std::max(spread.degrees_of_freedom, min_degrees_of_freedom)},
                    risk));
    }
  }
  const double centre =
      on_log ? std::log(current.value) - std::log(baseline.value) : change.difference;
  change.beyond_noise = std::abs(centre) > margin;
  change.error = std::sqrt(spread.variance);
  change.margin = margin;
  if (on_log) {
    change.interval = {std::expm1(centre - margin), std::expm1(centre + margin)};
  } else if (change.relative) {
    const double scale = std::abs(baseline.value);
    change.interval = {(centre - margin) / scale, (centre + margin) / scale};
  }
  // 2.8 standard errors: found four times in five, at this confidence.
  const auto runs = static_cast<double>(std::min(baseline.runs, current.runs));
  if (centre != 0)
    change.runs_needed =
        std::max(runs + 2, std::ceil(runs * spread.variance * square(2.8 / centre)));
  return change;
}

}  // namespace tokgate
