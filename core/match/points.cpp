#include "match/points.hpp"

#include <set>
#include <tuple>

#include "base/ranges.hpp"
#include "context/stable_fields.hpp"

namespace tokgate {

// Logs and records mostly have their cases in order, so each search starts where the last ended.
Points pool(std::span<const Result> results) {
  Points points;
  auto next = points.end();
  for (const Result& result : results) {
    next = points.try_emplace(next, result.id);
    (next++)->second.runs.push_back(&result);
  }
  return points;
}

void extend(History& history, std::span<const Result> results, std::size_t order,
            const Origin* origin) {
  auto next = history.begin();
  for (const Result& result : results) {
    if (next == history.end() || next->first != result.id)
      next = history.try_emplace(result.id).first;
    Series& series = (next++)->second;
    // A policy that drops a dimension may bring two machines' runs into one case.
    const bool same_point = !series.empty() && series.back().order == order &&
                            same_hardware(hardware_of(series.back()), result.environment);
    if (!same_point) series.push_back({{}, order, origin});
    series.back().runs.push_back(&result);
  }
}

std::vector<Point> attempts_of(const Point& point) {
  return mapped(chunks_by(point.runs, &Result::attempt), [](auto runs) {
    return Point{{runs.begin(), runs.end()}};
  });
}

const Result* run_with(const Point& point, std::string_view metric) {
  const auto found = std::ranges::find_if(
      point.runs, [&](const Result* run) { return run->metrics.contains(metric); });
  return found == point.runs.end() ? nullptr : *found;
}

std::vector<std::string_view> metrics_of(const Point& point) {
  std::vector<std::string_view> names;
  names.reserve(point.runs.empty() ? 0 : point.runs.front()->metrics.size());
  for (const Result* run : point.runs) {
    for (const auto& entry : run->metrics) {
      const auto place = std::lower_bound(names.begin(), names.end(), entry.first);
      if (place == names.end() || *place != entry.first) names.insert(place, entry.first);
    }
  }
  return names;
}

std::vector<std::string> metrics_in(const Points& points) {
  std::set<std::string_view> names;
  for (const auto& entry : points) {
    for (const std::string_view name : metrics_of(entry.second)) names.insert(name);
  }
  return {names.begin(), names.end()};
}

std::optional<Estimate> estimate(const Point& point, std::string_view metric) {
  if (point.runs.size() == 1) {
    const Measurement* only = find_metric(*point.runs.front(), metric);
    return only == nullptr ? std::nullopt : std::optional(estimate_of(*only));
  }
  std::vector<Estimate> runs;
  for (const Result* run : point.runs) {
    if (const Measurement* measurement = find_metric(*run, metric))
      runs.push_back(estimate_of(*measurement));
  }
  if (runs.size() < 2) return runs.empty() ? std::nullopt : std::optional(runs.front());
  return pooled_estimate(std::move(runs));
}

const Point* newest_with(std::span<const Point* const> history, std::string_view metric) {
  const auto newest = std::find_if(history.rbegin(), history.rend(), [&](const Point* point) {
    return run_with(*point, metric) != nullptr;
  });
  return newest == history.rend() ? nullptr : *newest;
}

const Fields& hardware_of(const Point& point) {
  if (point.runs.size() == 1) return point.runs.front()->environment;
  for (const Result* run : point.runs) {
    if (!hardware_text(run->environment).empty()) return run->environment;
  }
  return point.runs.front()->environment;
}

bool alternate(const std::set<std::size_t>& a, const std::set<std::size_t>& b) {
  // The second turn of one is the first of its records after the other has begun.
  const auto& [first, second] = *a.begin() < *b.begin() ? std::tie(a, b) : std::tie(b, a);
  const auto again = first.upper_bound(*second.begin());
  return again != first.end() && *again < *second.rbegin();
}

void add_transitions(Transitions& transitions, const Fields& before, const Fields& after) {
  for (const auto& [key, value] : after) {
    const std::string_view old = field(before, key);
    if (!old.empty() && old != value && !transitions.contains(key) &&
        !differs_at_every_launch(key, value))
      transitions.try_emplace(key, old, value);
  }
}

}  // namespace tokgate
