// How large a change is, and how sure. docs/statistics.md explains the method.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "judge/points.hpp"
#include "model/finding.hpp"

namespace tokgate {

/// A point's mean for one metric, and what is known of its error.
struct Estimate {
  double value = 0;
  Noise noise = Noise::none;
  double stddev = 0;  ///< Of the runs if there are several, else of the samples.
  double error = 0;   ///< Standard error of `value`.
  double freedom = 0;
  std::size_t runs = 1;
  bool is_one_sample = false;
};

/// Nothing if no run has the metric.
std::optional<Estimate> estimate(const Point& point, std::string_view metric);

/// What a new run is held against: the newest point of a case's history that has the metric.
const Point* level_of(std::span<const Point* const> history, std::string_view metric);

struct Change {
  double difference = 0;
  std::optional<double> relative{};    ///< Nothing from a baseline of 0.
  std::optional<Interval> interval{};  ///< Of `relative`, at 95%.
  Noise noise = Noise::none;
  bool noise_of_one_side = false;
  bool beyond_noise = true;  ///< Also where nothing is known about noise.
  /// About how many runs a side would show a change of this size.
  double runs_needed = 0;
};

Change change_between(const Estimate& baseline, const Estimate& current);

}  // namespace tokgate
