// How large a change is, and how sure. docs/statistics.md explains the method.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "model/interval.hpp"
#include "model/result.hpp"

namespace tokgate {

/// The chance that noise alone looks like a regression: one tail of a 95% interval.
inline constexpr double significance_level = 0.025;
/// With fewer degrees of freedom a strict interval is so wide that nothing fails.
inline constexpr double min_degrees_of_freedom = 3;

/// In standard errors: a change this far beyond the point at which it fails does so four times in
/// five.
inline constexpr double four_in_five = 0.8416;

/// The mean of some runs, and what is known of its error.
struct Estimate {
  double value = 0;
  Noise noise = Noise::none;
  double stddev = 0;  ///< Of the runs if there are several, else of the samples.
  double error = 0;   ///< Standard error of `value`.
  double degrees_of_freedom = 0;
  std::size_t runs = 1;
  double samples = 0;  ///< Behind a lone run; 0 if unknown.
  /// The means of its lowest and its highest run.
  double lowest = value;
  double highest = value;
};

Estimate estimate_of(const Measurement& run);
/// Of two runs or more. The run is the unit of replication; the samples inside only set a floor.
Estimate pooled_estimate(std::vector<Estimate> runs);

/// Of the difference between two points, in units of one run's variance.
inline double variance_of_step(const Estimate& a, const Estimate& b) {
  return 1 / static_cast<double>(a.runs) + 1 / static_cast<double>(b.runs);
}

/// How one run scatters, as learned from a history or from paired rounds.
struct NoiseEstimate {
  Noise source = Noise::none;
  double stddev = 0;
  bool is_relative = true;  ///< Of the logarithm; otherwise in the metric's unit.
  double degrees_of_freedom = 1;
  std::size_t count = 0;  ///< The records or rounds behind it.
  /// From the median step of a history, so that spikes don't count: the scatter of ordinary runs.
  double robust_stddev = 0;
};

struct Change {
  double difference = 0;
  std::optional<double> relative{};    ///< Nothing from a baseline of 0.
  std::optional<Interval> interval{};  ///< Of `relative`.
  Noise noise = Noise::none;
  bool beyond_noise = true;  ///< Also where nothing is known about noise.
  /// The standard error and half the interval: of the logarithm, if both sides are positive.
  double error = 0;
  double margin = 0;
  /// About how many runs a side would show a change of this size.
  double runs_needed = 0;
};

/// The noise is that of the base alone, so a run's own scatter excuses nothing. `risk` is this
/// comparison's share of `significance_level`.
Change change_between(const Estimate& baseline, const Estimate& current,
                      const NoiseEstimate& noise_estimate = {}, double risk = significance_level);

/// What Student's t exceeds with the chance `risk`.
double t_quantile(double degrees_of_freedom, double risk);

}  // namespace tokgate
