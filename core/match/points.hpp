// Runs, gathered by case.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "model/catalog.hpp"
#include "model/origin.hpp"
#include "model/result.hpp"
#include "stats/interval.hpp"

namespace tokgate {

/// The runs of one case in one command or one record. They must outlive it.
struct Point {
  std::vector<const Result*> runs;
  std::size_t order = 0;  ///< Of its record in the baseline.
  const Origin* origin = nullptr;
};

using Points = std::map<Case, Point>;
/// Oldest first.
using Series = std::vector<Point>;
using History = std::map<Case, Series>;

Points pool(std::span<const Result> results);

/// Adds a record's results as the newest point of each of their cases.
void extend(History& history, std::span<const Result> results, std::size_t order,
            const Origin* origin = nullptr);

/// Its runs by the start of the benchmark that gave them, oldest first.
std::vector<Point> attempts_of(const Point& point);

/// The first run that has the metric, or null.
const Result* run_with(const Point& point, std::string_view metric);
std::vector<std::string_view> metrics_of(const Point& point);
std::vector<std::string> metrics_in(const Points& points);

/// The mean of its runs. Nothing if none has the metric.
std::optional<Estimate> estimate(const Point& point, std::string_view metric);

/// The newest point of a case's history that has the metric, or null.
const Point* newest_with(std::span<const Point* const> history, std::string_view metric);

/// Whether two things came in turns, given the records that have each. There and back again is
/// only a change that was undone.
bool alternate(const std::set<std::size_t>& a, const std::set<std::size_t>& b);

inline bool is_accepted(const Point& point) {
  return point.origin != nullptr && !point.origin->accept.empty();
}

/// Adds what differs between two environments, but not what does at every launch.
void add_transitions(Transitions& transitions, const Fields& before, const Fields& after);

/// The environment of the first run that names its hardware.
const Fields& hardware_of(const Point& point);

}  // namespace tokgate
