#include "analysis/capacity.hpp"

#include <cmath>

#include "analysis/load_sweeps.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "judge/validity.hpp"

namespace tokgate {
namespace {

using Runs = std::vector<const Result*>;
/// The runs of one sweep, by their load.
using Loads = std::map<double, Point>;

// Each rate of a sweep, and the capacity that it gives.
constexpr std::array<std::pair<const char*, const char*>, 2> rates{
    {{"output_tps", "capacity_tps"}, {"request_rps", "capacity_rps"}}};

std::optional<double> load_of(const Result& run, const CapacityGoal& goal) {
  const std::string_view load = field(run.id.dimensions, goal.over);
  return load == "inf" ? std::optional(HUGE_VAL) : sdk::parse_plain(load);
}

// By the sweep and its hardware, and then by the attempt.
using Sweeps = std::map<std::pair<Case, Fields>, std::map<std::size_t, Loads>>;

Sweeps sweeps_for(const CapacityGoal& goal, std::span<const Result> results) {
  std::map<Case, Runs> loaded;
  for (const Result& run : results) {
    if (!load_of(run, goal) || !selects(goal.where, run.id)) continue;
    Case id = run.id;
    // A sweep often sends more prompts as its load grows.
    if (goal.over != "num_prompts") id.dimensions.erase("num_prompts");
    loaded[std::move(id)].push_back(&run);
  }
  std::vector<const Case*> cases = mapped(loaded, [&](const auto& entry) { return &entry.first; });
  std::vector<Case> shared = without_load(cases, goal.over);
  Sweeps sweeps;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    shared[i].dimensions[capacity_key] = goal.name;
    for (const Result* run : loaded.at(*cases[i]))
      sweeps[{shared[i], hardware_in(run->environment)}][run->attempt]
            [load_of(*run, goal).value_or(0)]
                .runs.push_back(run);
  }
  return sweeps;
}

double mean_of(const Point& point, std::string_view metric) {
  return estimate(point, metric).value_or(Estimate()).value;
}

// Where the targets end: that share of the way from the last point within them to the next.
struct Edge {
  std::size_t first_within = 0;
  double share = 0;
};

// Misses before the first point within the targets are passed over: a cold start causes them.
Edge find_edge(Capacity& capacity, const Catalog& metrics) {
  Edge edge;
  for (std::size_t i = 0; i < capacity.points.size(); ++i) {
    std::multimap<double, std::size_t> crossings;
    for (std::size_t t = 0; t < capacity.targets.size(); ++t) {
      const Objective& target = capacity.targets[t];
      const double figure = capacity.points[i].figures[t];
      if (info_of(metrics, target.metric).better == Better::higher ? figure >= target.bound
                                                                   : figure <= target.bound)
        continue;
      const double before = capacity.last_within ? capacity.points[i - 1].figures[t] : target.bound;
      crossings.emplace((target.bound - before) / (figure - before), t);
    }
    if (crossings.empty()) {
      if (!capacity.last_within) edge.first_within = i;
      capacity.last_within = i;
      capacity.limited_by.reset();
    } else if (capacity.last_within || i == 0) {
      std::tie(edge.share, capacity.limited_by) = *crossings.begin();
      if (capacity.last_within) break;
    }
  }
  return edge;
}

// Throughput may peak before the targets end.
double most_served(const std::vector<double>& served, std::optional<std::size_t> last_within,
                   const Edge& edge) {
  if (!last_within) return 0;
  const std::size_t last = *last_within;
  double most =
      served[last] + edge.share * (served[std::min(last + 1, served.size() - 1)] - served[last]);
  for (std::size_t i = edge.first_within; i <= last; ++i) most = std::max(most, served[i]);
  return most;
}

Result capacity_of(const Case& id, const Loads& loads, const CapacityGoal& goal,
                   const Catalog& metrics) {
  Capacity capacity{goal.over};
  for (const auto& [target, bound] : goal.within)
    capacity.targets.push_back({target.glob, bound, info_of(metrics, target.glob).unit});
  Runs firsts;
  for (const auto& [load, point] : loads) {
    const Result& run = *firsts.emplace_back(point.runs.front());
    LoadPoint& measured = capacity.points.emplace_back(
        LoadPoint{.load = std::string(field(run.id.dimensions, goal.over)),
                  .source = run.source,
                  .dimensions = run.id.dimensions});
    for (const Objective& target : capacity.targets)
      measured.figures.push_back(mean_of(point, target.metric));
  }
  const Edge edge = find_edge(capacity, metrics);
  const Result& last = *firsts[capacity.last_within.value_or(0)];
  Result result{.id = id,
                .environment = last.environment,
                .layout = last.layout,
                .source = last.source,
                .attempt = last.attempt};
  for (const auto& [rate, name] : rates) {
    const std::vector<double> served =
        mapped(loads, [rate = rate](const auto& entry) { return mean_of(entry.second, rate); });
    if (contains(served, 0.0)) continue;
    const double most = result.metrics[name].value =
        most_served(served, capacity.last_within, edge);
    if (result.metrics.size() > 1) continue;
    capacity.throughput = most;
    capacity.unit = info_of(metrics, rate).unit;
    for (std::size_t i = 0; i < served.size(); ++i) capacity.points[i].throughput = served[i];
  }
  result.capacity = std::make_shared<const Capacity>(std::move(capacity));
  return result;
}

bool is_usable(const Result& run, const CapacityGoal& goal, const Rules& rules) {
  return std::ranges::all_of(
             goal.within,
             [&](const auto& target) { return run.metrics.contains(target.first.glob); }) &&
         invalid_findings({{&run}}, {}, rules).empty();
}

}  // namespace

std::vector<Result> capacities_in(std::span<const Result> results, const Rules& rules) {
  std::vector<Result> found;
  for (const CapacityGoal& goal : rules.policy.capacity) {
    for (auto& [sweep, attempts] : sweeps_for(goal, results)) {
      const std::size_t whole = attempts.begin()->second.size();
      for (auto& [attempt, loads] : attempts) {
        // An attempt that repeated only some loads is no sweep.
        if (loads.size() < std::max<std::size_t>(whole, 2)) continue;
        for (auto& entry : loads)
          std::erase_if(entry.second.runs,
                        [&](const Result* run) { return !is_usable(*run, goal, rules); });
        std::erase_if(loads, [](const auto& entry) { return entry.second.runs.empty(); });
        if (!loads.empty()) found.push_back(capacity_of(sweep.first, loads, goal, rules.metrics));
      }
    }
  }
  std::erase_if(found, [](const Result& result) { return result.metrics.empty(); });
  return found;
}

bool is_capacity(const Result& result, const CapacityGoal& goal) {
  return field(result.id.dimensions, capacity_key) == goal.name &&
         std::ranges::any_of(
             rates, [&](const auto& rate) { return result.metrics.contains(rate.second); });
}

}  // namespace tokgate
