#include "judge/chronicler.hpp"

#include <algorithm>
#include <cmath>

#include "judge/change_points.hpp"
#include "judge/level.hpp"
#include "judge/tracks.hpp"
#include "judge/validity.hpp"

namespace tokgate {
namespace {

Timeline timeline_of(const Case& id, std::string_view metric, const Trend& trend,
                     const Level& level, const Rules& rules) {
  const std::vector<AppliedLimit> limits =
      rules.limits(id, metric, run_with(*trend.back().point, metric));
  const Better better = info_of(rules.metrics, metric).better;
  Timeline timeline{.metric = std::string(metric),
                    .unit = unit_of(rules.metrics, metric,
                                    *find_metric(*run_with(*trend.back().point, metric), metric)),
                    .better = better,
                    .gated = std::any_of(limits.begin(), limits.end(), gates_change),
                    .level = (better == Better::unknown ? *level.typical
                                                        : lenient(level, better == Better::higher))
                                 .estimate.value,
                    .accepted_level = level.accepted->estimate.value};
  for (const Figure& figure : trend)
    timeline.marks.push_back({figure.point->origin, figure.estimate.value, figure.estimate.runs});
  return timeline;
}

struct Pending {
  std::size_t case_position;
  std::size_t timeline_position;
  Estimate typical;
  Scatter scatter;
};

Chronicle chronicle_along(std::span<const Pairing> tracks, const Rules& rules, Shifts shifts) {
  Chronicle chronicle;
  std::vector<Case> ids;
  std::vector<Pending> pending;
  std::map<std::string, double> comparisons;
  for (const Pairing& track : tracks) {
    const Point& newest = *track.history.back();
    ids.push_back(*track.id);
    CaseHistory& entry = chronicle.cases.emplace_back(CaseHistory{
        *track.id, hardware_text(hardware_of(newest)), track.history.size(), newest.origin});
    const std::vector<const Point*> history = believable(track.history, rules);
    for (const Point* point : history) {
      if (is_accepted(*point)) entry.accepted = point->origin;
    }
    if (history.empty()) continue;
    for (const std::string_view metric : metrics_of(*history.back())) {
      const Trend trend = trend_of(history, metric);
      const Level level = level_after(trend);
      Timeline& timeline =
          entry.timelines.emplace_back(timeline_of(entry.id, metric, trend, level, rules));
      if (shifts == Shifts::find) timeline.shifts = change_points(trend);
      const Estimate& typical = level.typical->estimate;
      if (timeline.gated && (level.scatter.stddev > 0 || typical.error > 0))
        ++comparisons[entry.hardware];
      if (level.scatter.source != Noise::none && (typical.value > 0 || level.scatter.stddev == 0))
        pending.push_back(
            {chronicle.cases.size() - 1, entry.timelines.size() - 1, typical, level.scatter});
    }
  }
  // Only now is it known how many comparisons share the risk.
  for (const Pending& one : pending) {
    CaseHistory& entry = chronicle.cases[one.case_position];
    const double risk = lone_risk / std::max(1.0, comparisons[entry.hardware]);
    const Change change = change_between(one.typical, one.typical, one.scatter, risk);
    entry.timelines[one.timeline_position].noise = {
        one.scatter.count,
        one.scatter.stddev /
            (one.scatter.is_relative || one.scatter.stddev == 0 ? 1 : one.typical.value),
        change.error, change.margin};
  }
  chronicle.keys = telling_keys(std::move(ids));
  return chronicle;
}

}  // namespace

Chronicle chronicle_of(const History& baseline, const Rules& rules, Shifts shifts) {
  return chronicle_along(tracks_of(baseline, rules.engine_settings), rules, shifts);
}

Chronicle chronicle_for(std::span<const Finding> findings, std::span<const Pairing> pairs,
                        const Rules& rules) {
  constexpr std::size_t most_cases = 200;
  std::map<Case, const Pairing*> open;
  for (const Pairing& pair : pairs) {
    if (pair.history.size() > 1) open.emplace(*pair.id, &pair);
  }
  std::vector<Pairing> tracks;
  for (const Finding& finding : findings) {
    if (tracks.size() == most_cases) break;
    if (!finding.change) continue;
    if (const auto pair = open.extract(finding.id)) tracks.push_back(*pair.mapped());
  }
  return chronicle_along(tracks, rules, Shifts::find);
}

}  // namespace tokgate
