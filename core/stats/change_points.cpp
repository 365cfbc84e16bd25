#include "stats/change_points.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "base/ranges.hpp"

namespace tokgate {
namespace {

constexpr std::size_t shortest_level = 2;
constexpr std::size_t shortest_slope = 5;
constexpr double min_change = 0.01;
// The chance of finding a change point in a series that has none.
constexpr double false_change_risk = 0.01;

using Values = std::vector<double>;

// A record that is far from both neighbours is no level. The ends have only one side to go by.
Values despiked(std::span<const double> values, double stddev) {
  Values calm(values.begin(), values.end());
  for (std::size_t i = 0; calm.size() >= 3 && i < calm.size(); ++i) {
    const double* near = &calm[std::clamp<std::size_t>(i, 1, calm.size() - 2) - 1];
    const double usual = median({near, near + 3});
    if (std::abs(calm[i] - usual) > 3 * stddev) calm[i] = usual;
  }
  return calm;
}

// What a change must exceed.
struct Bar {
  double stddev;
  double t;
  double size;
  double penalty;  ///< In squared error, for each stretch and each slope.
};

// A stretch of records that is level, or changes steadily.
struct Stretch {
  std::size_t from = 0;
  std::size_t to = 0;
  double mean = 0;
  double slope = 0;
  double error = 0;

  double length() const { return static_cast<double>(to - from); }
  double first() const { return mean - slope * (length() - 1) / 2; }
  double last() const { return mean + slope * (length() - 1) / 2; }
};

// Least squares for any stretch, in constant time.
class Fitter {
 public:
  Fitter(std::span<const double> values, std::size_t start, const Bar& bar)
      : start_(start), origin_(values.front()), bar_(bar) {
    for (const double value : values) {
      const Sums& last = sums_.back();
      const double y = value - origin_;
      sums_.push_back(
          {last.y + y, last.yy + y * y, last.xy + static_cast<double>(sums_.size() - 1) * y});
    }
  }

  Stretch level(std::size_t from, std::size_t to) const {
    const double sum = at(to).y - at(from).y;
    const double mean = sum / static_cast<double>(to - from);
    return {from, to, origin_ + mean, 0, std::max(0.0, at(to).yy - at(from).yy - mean * sum)};
  }

  /// With a slope if that stands out from the noise.
  Stretch best(std::size_t from, std::size_t to) const {
    const Stretch flat = level(from, to);
    if (to - from < shortest_slope) return flat;
    const double n = flat.length();
    const double middle = static_cast<double>(from - start_) + (n - 1) / 2;
    const double covariance = at(to).xy - at(from).xy - middle * (at(to).y - at(from).y);
    const double slope = covariance / (n * (n * n - 1) / 12);
    const double gain = slope * covariance;
    const double variance = std::max(bar_.stddev * bar_.stddev, (flat.error - gain) / (n - 2));
    if (gain < bar_.t * bar_.t * variance || std::abs(slope) * (n - 1) < bar_.size) return flat;
    return {from, to, flat.mean, slope, flat.error - gain};
  }

 private:
  struct Sums {
    double y = 0;
    double yy = 0;
    double xy = 0;
  };

  const Sums& at(std::size_t position) const { return sums_[position - start_]; }

  std::size_t start_;
  double origin_;
  Bar bar_;
  std::vector<Sums> sums_{1};
};

// Where the last stretch may start, and the cost of all up to here if it does.
struct Candidate {
  std::size_t from;
  double cost = 0;
};

// A beam search keeps the time linear: the newest candidates stay, and the cheapest of the others.
void prune(std::vector<Candidate>& candidates) {
  constexpr std::ptrdiff_t newest = 30;
  constexpr std::ptrdiff_t cheapest = 60;
  if (std::ssize(candidates) <= 2 * newest + cheapest) return;
  const auto older = candidates.end() - newest;
  std::nth_element(candidates.begin(), candidates.begin() + cheapest, older,
                   [](const Candidate& a, const Candidate& b) {
                     return std::tie(a.cost, a.from) < std::tie(b.cost, b.from);
                   });
  candidates.erase(candidates.begin() + cheapest, older);
}

// Optimal partitioning: the stretches with the least squared error plus penalties.
std::vector<Stretch> partition(const Fitter& fitter, std::size_t start, std::size_t end,
                               double penalty) {
  Values cost(end - start + 1, std::numeric_limits<double>::infinity());
  std::vector<Stretch> ending_at(cost.size(), fitter.level(start, end));
  cost[0] = 0;
  std::vector<Candidate> candidates;
  for (std::size_t to = start + shortest_level; to <= end; ++to) {
    prune(candidates);
    candidates.push_back({to - shortest_level});
    for (Candidate& candidate : candidates) {
      const Stretch stretch = fitter.best(candidate.from, to);
      candidate.cost =
          cost[candidate.from - start] + stretch.error + (stretch.slope == 0 ? 1 : 2) * penalty;
      if (candidate.cost >= cost[to - start]) continue;
      cost[to - start] = candidate.cost;
      ending_at[to - start] = stretch;
    }
  }
  std::vector<Stretch> stretches{ending_at.back()};
  while (stretches.back().from != start)
    stretches.push_back(ending_at[stretches.back().from - start]);
  std::ranges::reverse(stretches);
  return stretches;
}

Stretch merged(const Stretch& left, const Stretch& right, const Fitter& fitter) {
  // A faint step between two levels is not passed off as a slope.
  return left.slope == 0 && right.slope == 0 ? fitter.level(left.from, right.to)
                                             : fitter.best(left.from, right.to);
}

// A split must also stand out from the noise right around it, which may be worse than elsewhere.
void merge_weak_splits(std::vector<Stretch>& stretches, const Fitter& fitter, const Bar& bar) {
  const auto strength = [&](std::vector<Stretch>::iterator right) {
    const Stretch& left = right[-1];
    const double error = left.error + right->error;
    const double variance =
        std::max(bar.stddev * bar.stddev, error / (left.length() + right->length() - 2));
    const double t =
        std::sqrt(std::max(0.0, merged(left, *right, fitter).error - error) / variance);
    const bool is_step = left.slope == 0 && right->slope == 0;
    return std::min(t / bar.t, is_step ? std::abs(right->mean - left.mean) / bar.size : 1);
  };
  while (stretches.size() > 1) {
    auto weakest = stretches.begin() + 1;
    for (auto right = weakest; right != stretches.end(); ++right) {
      if (strength(right) < strength(weakest)) weakest = right;
    }
    if (strength(weakest) >= 1) return;
    weakest[-1] = merged(weakest[-1], *weakest, fitter);
    stretches.erase(weakest);
  }
}

std::vector<Stretch> stretches_of(std::span<const Observation> series, const Values& values,
                                  const Bar& bar) {
  std::vector<Stretch> all;
  for (std::size_t from = 0, to = 0; from < series.size(); from = to) {
    for (++to; to < series.size() && !series[to].starts_level;) ++to;
    const Values calm = despiked(std::span(values).subspan(from, to - from), bar.stddev);
    const Fitter fitter(calm, from, bar);
    std::vector<Stretch> stretches = partition(fitter, from, to, bar.penalty);
    merge_weak_splits(stretches, fitter, bar);
    for (Stretch& stretch : stretches) {
      if (stretch.slope == 0)
        stretch.mean = median({&calm[stretch.from - from], calm.data() + (stretch.to - from)});
      all.push_back(stretch);
    }
  }
  return all;
}

// On the scale of the stretches. Where a slope runs into its neighbour, the joint is part of it.
std::vector<ChangePoint> change_points_between(std::span<const Stretch> stretches,
                                               std::span<const Observation> series,
                                               const Bar& bar) {
  std::vector<ChangePoint> change_points;
  const Stretch* left = nullptr;
  for (const Stretch& right : stretches) {
    const double slope =
        left == nullptr ? 0 : std::max(std::abs(left->slope), std::abs(right.slope));
    const bool is_joint =
        slope > 0 && !series[right.from].starts_level &&
        std::abs(right.first() - left->last()) < std::max(bar.size, 2 * slope + 3 * bar.stddev);
    if (left != nullptr && !is_joint)
      change_points.push_back({right.from, right.from, left->last(), right.first()});
    if (is_joint && right.slope == 0) change_points.back().after = right.mean;
    if (right.slope != 0)
      change_points.push_back({right.from + (is_joint ? 0 : 1), right.to - 1,
                               is_joint ? left->last() : right.first(), right.last()});
    left = &right;
  }
  // A slope that its joints undo is a wobble.
  std::erase_if(change_points, [&](const ChangePoint& change_point) {
    return change_point.last > change_point.position &&
           std::abs(change_point.after - change_point.before) < std::max(bar.size, bar.stddev);
  });
  return change_points;
}

}  // namespace

std::vector<ChangePoint> find_change_points(std::span<const Observation> series) {
  const bool relative = is_all_positive(series);
  Values values;
  double largest = std::numeric_limits<double>::min();
  double runs = 0;
  for (const Observation& observation : series) {
    values.push_back(relative ? std::log(observation.estimate.value) : observation.estimate.value);
    largest = std::max(largest, std::abs(observation.estimate.value));
    runs += static_cast<double>(observation.estimate.runs);
  }
  const auto count = static_cast<double>(series.size());
  const NoiseEstimate noise_estimate = estimate_noise(series);
  const double size = relative ? std::log1p(min_change) * (1 - 1e-9) : min_change * largest;
  const double stddev = std::max(noise_estimate.stddev / std::sqrt(runs / count), size / 20);
  // A bump can start and end anywhere, though neighbouring places are much alike.
  const double places = std::max(count, count * count / 10);
  const Bar bar{stddev,
                t_quantile(noise_estimate.degrees_of_freedom, false_change_risk / 2 / places), size,
                2 * std::log(count) * stddev * stddev};

  std::vector<ChangePoint> change_points =
      change_points_between(stretches_of(series, values, bar), series, bar);
  for (ChangePoint& change_point : change_points) {
    for (double* level : {&change_point.before, &change_point.after})
      *level = relative ? std::exp(*level) : *level;
  }
  return change_points;
}

}  // namespace tokgate
