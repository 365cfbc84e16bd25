#include "judge/change_points.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <limits>

namespace tokgate {
namespace {

constexpr std::size_t shortest_level = 2;
constexpr double smallest_shift = 0.01;
// The chance of finding a shift in a series that has none.
constexpr double false_shift_risk = 0.01;

using Values = std::vector<double>;
using Cuts = std::vector<std::size_t>;

double median_of(Values values) { return boost::math::statistics::median(values); }

// A record that is far from both neighbours is no level. The last has only one side to go by.
Values despiked(std::span<const double> values, double stddev) {
  Values calm(values.begin(), values.end());
  for (std::size_t i = 0; values.size() >= 3 && i < values.size(); ++i) {
    const auto near = values.subspan(std::clamp<std::size_t>(i, 1, values.size() - 2) - 1, 3);
    const double median = median_of({near.begin(), near.end()});
    if (std::abs(values[i] - median) > 3 * stddev) calm[i] = median;
  }
  return calm;
}

// The mean and the squared error of any stretch, in constant time.
class Stretches {
 public:
  explicit Stretches(std::span<const double> values) {
    for (const double value : values) {
      const double offset = value - values.front();
      sums_.push_back(sums_.back() + offset);
      squares_.push_back(squares_.back() + offset * offset);
    }
  }

  std::size_t size() const { return sums_.size() - 1; }
  double mean(std::size_t from, std::size_t to) const {
    return (sums_[to] - sums_[from]) / static_cast<double>(to - from);
  }
  double error(std::size_t from, std::size_t to) const {
    return std::max(0.0,
                    squares_[to] - squares_[from] - mean(from, to) * (sums_[to] - sums_[from]));
  }

 private:
  Values sums_{0};
  Values squares_{0};
};

// Optimal partitioning: the cuts, both ends among them, with the least squared error plus
// penalties.
Cuts best_cuts(const Stretches& stretches, double penalty) {
  Values cost(stretches.size() + 1, std::numeric_limits<double>::infinity());
  Cuts previous(cost.size(), 0);
  cost[0] = 0;
  for (std::size_t to = shortest_level; to < cost.size(); ++to) {
    for (std::size_t from = 0; from + shortest_level <= to; ++from) {
      const double total = cost[from] + stretches.error(from, to) + penalty;
      if (total >= cost[to]) continue;
      cost[to] = total;
      previous[to] = from;
    }
  }
  Cuts cuts{stretches.size()};
  while (cuts.back() != 0) cuts.push_back(previous[cuts.back()]);
  std::reverse(cuts.begin(), cuts.end());
  return cuts;
}

struct Bar {
  double stddev;
  double t;
  double size;
};

// A cut must also stand out from the noise right around it, which may be worse than elsewhere.
void drop_weak(Cuts& cuts, const Stretches& stretches, const Bar& bar) {
  const auto strength = [&](Cuts::iterator cut) {
    const auto [from, at, to] = std::tuple(cut[-1], *cut, cut[1]);
    const double size = std::abs(stretches.mean(at, to) - stretches.mean(from, at));
    const double local =
        (stretches.error(from, at) + stretches.error(at, to)) / static_cast<double>(to - from - 2);
    const double error =
        std::max(bar.stddev, std::sqrt(local)) *
        std::sqrt(1 / static_cast<double>(at - from) + 1 / static_cast<double>(to - at));
    return size / std::max(bar.size, bar.t * error);
  };
  while (cuts.size() > 2) {
    auto weakest = cuts.begin() + 1;
    for (auto cut = weakest; cut + 1 != cuts.end(); ++cut) {
      if (strength(cut) < strength(weakest)) weakest = cut;
    }
    if (strength(weakest) >= 1) return;
    cuts.erase(weakest);
  }
}

}  // namespace

std::vector<Shift> change_points(std::span<const Figure> figures) {
  const bool relative = is_all_positive(figures);
  Values raw;
  Values values;
  double largest = std::numeric_limits<double>::min();
  double runs = 0;
  for (const Figure& figure : figures) {
    raw.push_back(figure.estimate.value);
    values.push_back(relative ? std::log(raw.back()) : raw.back());
    largest = std::max(largest, std::abs(raw.back()));
    runs += static_cast<double>(figure.estimate.runs);
  }
  const auto count = static_cast<double>(figures.size());
  const Scatter scatter = scatter_of(figures);
  const double size = relative ? std::log1p(smallest_shift) * (1 - 1e-9) : smallest_shift * largest;
  const Bar bar{std::max(scatter.stddev / std::sqrt(runs / count), size / 20),
                t_quantile(scatter.freedom, false_shift_risk / 2 / count), size};

  Cuts starts;
  for (std::size_t from = 0, to = 0; from < figures.size(); from = to) {
    for (++to; to < figures.size() && figures[to].accepted == nullptr;) ++to;
    const Stretches stretches(despiked(std::span(values).subspan(from, to - from), bar.stddev));
    Cuts cuts = best_cuts(stretches, 2 * std::log(count) * bar.stddev * bar.stddev);
    drop_weak(cuts, stretches, bar);
    for (const std::size_t cut : std::span(cuts).first(cuts.size() - 1))
      starts.push_back(from + cut);
  }
  starts.push_back(figures.size());

  const auto level = [&](std::size_t i) {
    return median_of({raw.data() + starts[i], raw.data() + starts[i + 1]});
  };
  std::vector<Shift> shifts;
  for (std::size_t i = 1; i + 1 < starts.size(); ++i)
    shifts.push_back({starts[i], level(i - 1), level(i), figures[starts[i]].accepted});
  return shifts;
}

}  // namespace tokgate
