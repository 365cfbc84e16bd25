#include "judge/level.hpp"

#include <cmath>

#include "base/ranges.hpp"
#include "judge/rules.hpp"

namespace tokgate {
namespace {

std::span<const Figure> since_start(std::span<const Figure> figures) {
  std::size_t start = figures.size() - 1;
  while (start > 0 && figures[start].accepted == nullptr) --start;
  return figures.subspan(start);
}

// Always one of the figures: of two in the middle, the one on the side of `leaning`.
Figure median_of(std::span<const Figure> figures, const Figure& leaning) {
  Trend sorted(figures.begin(), figures.end());
  std::ranges::stable_sort(
      sorted, [](const Figure& a, const Figure& b) { return a.estimate.value < b.estimate.value; });
  const Figure& lower = sorted[(sorted.size() - 1) / 2];
  return leaning.estimate.value <= lower.estimate.value ? lower : sorted[sorted.size() / 2];
}

void take_range(Figure& figure, std::span<const Figure> level) {
  for (const Figure& other : level) {
    figure.estimate.lowest = std::min(figure.estimate.lowest, other.estimate.lowest);
    figure.estimate.highest = std::max(figure.estimate.highest, other.estimate.highest);
  }
}

Figure typical_of(std::span<const Figure> recent, const Figure& accepted,
                  const NoiseEstimate& noise_estimate) {
  if (recent.size() < 3) return recent.front();
  const Figure& newest = recent.back();
  const Figure median = median_of(recent, newest);
  const auto alike = [&](const Figure& a, const Figure& b) {
    return are_alike(a.estimate, b.estimate, noise_estimate);
  };
  if (alike(newest, median)) return median;
  // A new level needn't outvote the old one if two records agree on it, or if it is a return.
  const Figure& previous = recent[recent.size() - 2];
  if (alike(previous, newest) && !alike(previous, median)) return previous;
  return alike(newest, accepted) && !alike(accepted, median) ? newest : median;
}

Figure accepted_of(std::span<const Figure> since, const NoiseEstimate& noise_estimate) {
  const auto disagrees_with = [&](const Figure& centre) {
    return [&](const Figure& figure) {
      return !are_alike(figure.estimate, centre.estimate, noise_estimate);
    };
  };
  // Nobody chose a baseline's first record, so it is an outlier if only it disagrees.
  if (since.size() >= level_records && since.front().accepted == nullptr) {
    const std::span<const Figure> first = since.first(level_records);
    const Figure median = median_of(first, first.front());
    // The noise may shrink later, which must not bring the outlier back.
    const double near = std::abs(first.front().estimate.value - median.estimate.value) / 4;
    const auto strays = [&](const Figure& figure) {
      return disagrees_with(median)(figure) &&
             std::abs(figure.estimate.value - median.estimate.value) > near;
    };
    if (disagrees_with(median)(first.front()) && std::ranges::none_of(first.subspan(1), strays))
      since = since.subspan(1);
  }
  // Few, since the first losses of a slide look like noise.
  Trend alike(since.begin(), since.begin() + std::min<std::ptrdiff_t>(std::ssize(since), 3));
  std::erase_if(alike, disagrees_with(since.front()));
  Figure accepted = median_of(alike, since.front());
  take_range(accepted, alike);
  return accepted;
}

// `counted` are the last of `figures`, without those that don't count.
Level level_from(std::span<const Figure> figures, std::span<const Figure> counted,
                 const NoiseEstimate& noise_estimate) {
  const std::span<const Figure> since = since_start(figures);
  const std::span<const Figure> recent = last_n(since_start(counted), level_records);
  const Figure accepted = accepted_of(since, noise_estimate);
  Level level{.recent = {recent.begin(), recent.end()},
              .typical = typical_of(recent, accepted, noise_estimate),
              .accepted = accepted,
              .start = since.front(),
              .noise_estimate = noise_estimate,
              .is_short = figures.size() < enough_records};
  take_range(level.typical, since_start(counted));
  take_range(level.recent.back(), since_start(counted));
  return level;
}

}  // namespace

NoiseEstimate recent_noise(std::span<const Figure> figures) {
  return estimate_noise(observations_of(last_n(figures, remembered_steps + 1)));
}

Level level_after(std::span<const Figure> figures, const StepLimits& steps) {
  // In a long history the cap on steps keeps outliers out of the noise. A short one has too few
  // steps for that, so there the noise is learned from the records that count.
  const bool is_short = figures.size() < enough_records;
  const NoiseEstimate whole = is_short ? NoiseEstimate() : recent_noise(figures);
  const std::span<const Figure> window = last_n(figures, remembered_steps + 1);
  Trend counted;
  counted.reserve(window.size());
  const auto level_so_far = [&](std::span<const Figure> before) {
    Level level = level_from(before, counted, is_short ? recent_noise(counted) : whole);
    level.is_short = is_short;
    return level;
  };
  for (std::size_t i = 0; i < window.size(); ++i) {
    const auto would_fail = [&](const Figure& figure) {
      if (counted.empty() || figure.accepted != nullptr) return false;
      return std::ranges::any_of(steps.limits, [&](const Limit& limit) {
        if (excess_over(limit, figure.estimate.value, counted.back().estimate.value) <= 0)
          return false;
        const Level level = level_so_far(figures.first(figures.size() - window.size() + i));
        return contrast_with(lenient(level, is_downward(limit)), figure.estimate, level, limit,
                             steps.risk)
            .breach;
      });
    };
    if (!would_fail(window[i])) {
      counted.push_back(window[i]);
    } else if (i + 1 < window.size() && would_fail(window[i + 1])) {
      counted.push_back(window[i]);
      counted.push_back(window[++i]);
    }
  }
  Level level = level_so_far(figures);
  if (counted.back().point != figures.back().point) level.unconfirmed = figures.back();
  return level;
}

const Figure& lenient(const Level& level, bool downward) {
  const double gap = level.typical.estimate.value - level.newest().estimate.value;
  return (downward ? gap < 0 : gap > 0) ? level.typical : level.newest();
}

double excuse_ends_at(const Figure& from, const Level& level, const Limit& limit) {
  const Estimate& base = from.estimate;
  const double sign = is_downward(limit) ? -1 : 1;
  double end = base.value <= 0 ? sign * HUGE_VAL : base.value * std::exp2(sign);
  if (level.is_short) {
    const double worst = is_downward(limit) ? base.lowest : base.highest;
    const double far = worst + sign * 2 * limit.amount * (limit.is_share ? std::abs(worst) : 1);
    end = is_downward(limit) ? std::max(end, far) : std::min(end, far);
  }
  return end;
}

Contrast contrast_with(const Figure& from, const Estimate& to, const Level& level,
                       const Limit& limit, double risk) {
  Contrast contrast{from, change_between(from.estimate, to, level.noise_estimate, risk),
                    excess_over(limit, to.value, from.estimate.value).value_or(0)};
  const double end = excuse_ends_at(from, level, limit);
  contrast.breach =
      contrast.excess > 0 &&
      (contrast.change.beyond_noise || (is_downward(limit) ? to.value <= end : to.value >= end));
  return contrast;
}

std::vector<LastingStep> lasting_steps(std::span<const Figure> figures, const Limit& limit) {
  const auto is_beyond = [&](const Limit& bar, std::size_t from, std::size_t to) {
    return excess_over(bar, figures[to].estimate.value, figures[from].estimate.value).value_or(0) >
           0;
  };
  std::vector<LastingStep> steps;
  std::size_t best = figures.size() - 1;
  for (std::size_t i = best; i > 0 && figures[i].accepted == nullptr; --i) {
    if (is_beyond({limit.kind}, i, best)) best = i;
    if (is_beyond(limit, i - 1, best)) steps.push_back({i, best});
  }
  return steps;
}

}  // namespace tokgate
