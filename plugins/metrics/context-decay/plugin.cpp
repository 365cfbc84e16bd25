// How decode speed falls as the context fills, which an overall rate hides.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "tokgate/metric.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array metrics{
    declare("decode_tps.early", "tok/s", Better::higher, Zero::is_unmeasured,
            "decode speed at the start of a long generation"),
    declare("decode_tps.late", "tok/s", Better::higher, Zero::is_unmeasured,
            "decode speed at the end of a long generation"),
    declare("decode_retention", "", Better::higher, Zero::is_unmeasured,
            "decode speed with a fuller context, as a share of the early speed"),
};

// A curve inside one run: its first tenth against its last.
void from_curve(const Results& results, std::size_t result) {
  constexpr std::size_t min_points = 4;
  const std::span<const double> rates = results.curve(result, "decode_tps", "depth").y;
  if (rates.size() < min_points) return;
  const auto mean = [](std::span<const double> part) {
    return std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
  };
  const std::size_t tenth = std::max<std::size_t>(1, rates.size() / 10);
  const double early = mean(rates.first(tenth));
  const double late = mean(rates.last(tenth));
  const std::uint64_t line = results.get(result, "decode_tps").line;
  results.put(result, "decode_tps.early", {.value = early, .line = line});
  results.put(result, "decode_tps.late", {.value = late, .line = line});
  results.put(result, "decode_retention", {.value = late / early, .line = line});
}

// Results that differ only in depth, by depth.
using Sweep = std::map<double, std::size_t>;

// Each deeper row gets its own figure, so that a sweep that was stopped early still compares.
void from_sweep(const Results& results, const Sweep& sweep) {
  if (sweep.size() < 2) return;
  const auto rate = [&](Sweep::const_iterator row) {
    return results.get(row->second, "decode_tps");
  };
  // A first row without a warm-up is often the slower of the first two.
  double early = rate(sweep.begin()).value;
  if (sweep.size() > 2) early = std::max(early, rate(std::next(sweep.begin())).value);
  for (auto row = std::next(sweep.begin()); row != sweep.end(); ++row) {
    const Figures deeper = rate(row);
    results.put(row->second, "decode_retention",
                {.value = deeper.value / early,
                 .stddev = deeper.stddev / early,
                 .n = deeper.n,
                 .line = deeper.line});
  }
}

// Each result with its depth, in the order of the input.
using Depths = std::vector<std::pair<std::size_t, double>>;

// A depth that comes again starts another sweep. But where all come equally often, the repeats may
// be the inner loop, so the k-th result at each depth is of the k-th sweep.
std::vector<Sweep> sweeps_in(const Depths& rows) {
  std::map<double, std::size_t> left;
  for (const auto& row : rows) ++left[row.second];
  const std::size_t repeats = left.begin()->second;
  const bool is_even = std::all_of(left.begin(), left.end(),
                                   [&](const auto& entry) { return entry.second == repeats; });
  std::vector<Sweep> sweeps(is_even ? repeats : 1);
  for (const auto& [i, depth] : rows) {
    if (!is_even && sweeps.back().contains(depth)) sweeps.emplace_back();
    (is_even ? sweeps[repeats - left[depth]--] : sweeps.back()).emplace(depth, i);
  }
  return sweeps;
}

void derive(const Results& results) {
  Depths depths;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (std::isnan(results.get(i, "decode_tps").value)) continue;
    from_curve(results, i);
    if (const std::optional<double> depth = parse_plain(results.dimension(i, "depth")))
      depths.emplace_back(i, *depth);
  }
  // With a single depth there is no sweep, and grouping the results would be wasted.
  if (std::all_of(depths.begin(), depths.end(),
                  [&](const auto& row) { return row.second == depths.front().second; }))
    return;
  std::map<std::string, Depths> set_ups;
  for (const auto& [i, depth] : depths) {
    std::string rest = std::string(results.file(i)).append(1, '\0').append(results.format(i));
    for (const auto& [key, value] : results.dimensions(i)) {
      if (key != "depth") rest.append(1, '\0').append(key).append(1, '\0').append(value);
    }
    set_ups[rest].emplace_back(i, depth);
  }
  for (const auto& entry : set_ups) {
    for (const Sweep& sweep : sweeps_in(entry.second)) from_sweep(results, sweep);
  }
}

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return metric_plugin<metrics, derive>("context-decay", TOKGATE_VERSION,
                                        "how decode speed falls as the context fills");
}
