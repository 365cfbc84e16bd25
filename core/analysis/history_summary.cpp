#include "analysis/history_summary.hpp"

#include <algorithm>

#include "analysis/layout.hpp"
#include "judge/metric_verdict.hpp"
#include "judge/missing.hpp"
#include "judge/validity.hpp"
#include "match/tracks.hpp"
#include "stats/change_points.hpp"

namespace tokgate {
namespace {

// One metric of one case, until it is known how many comparisons share the risk.
struct Pending {
  std::size_t case_position;
  std::string_view metric;
  std::vector<AppliedLimit> limits;
  Trend trend;
};

std::vector<ChangePoint> change_points_in(const Trend& trend) {
  std::vector<ChangePoint> found = find_change_points(observations_of(trend));
  for (ChangePoint& change : found) {
    if (change.last == change.position) change.accepted = trend[change.position].accepted;
  }
  return found;
}

Timeline timeline_of(const Pending& series, const Rules& rules, double risk) {
  const Level level = level_after(series.trend, step_limits(series.limits, risk));
  const Better better = info_of(rules.metrics, series.metric).better;
  Timeline timeline{
      .metric = std::string(series.metric),
      .unit = unit_in(std::array{series.trend.back().point}, series.metric, rules.metrics),
      .better = better,
      .gated =
          !rules.is_of_answers(series.metric) && std::ranges::any_of(series.limits, gates_change),
      .level =
          (better == Better::unknown ? level.typical : lenient(level, better == Better::higher))
              .estimate.value,
      .accepted_level = level.accepted.estimate.value,
      .newest = run_with(*series.trend.back().point, series.metric)};
  for (const Figure& figure : series.trend)
    timeline.points.push_back({figure.point->origin, figure.estimate.value, figure.estimate.runs,
                               &figure.point->runs.front()->environment});
  const Estimate& typical = level.typical.estimate;
  const NoiseEstimate& noise_estimate = level.noise_estimate;
  if (noise_estimate.source != Noise::none && (typical.value > 0 || noise_estimate.stddev == 0)) {
    const Change change = change_between(typical, typical, noise_estimate, risk);
    timeline.noise = {
        noise_estimate.count,
        noise_estimate.stddev /
            (noise_estimate.is_relative || noise_estimate.stddev == 0 ? 1 : typical.value),
        change.error, change.margin};
  }
  return timeline;
}

HistorySummary summarise_tracks(std::span<const Pairing> tracks, const Rules& rules,
                                ChangePoints change_points) {
  HistorySummary summary;
  std::vector<Pending> pending;
  std::map<std::string, std::size_t> comparisons;
  for (const Pairing& track : tracks) {
    const Point& newest = *track.history.back();
    CaseHistory& entry = summary.cases.emplace_back(CaseHistory{
        *track.id, hardware_text(hardware_of(newest)), track.history.size(), newest.origin});
    const std::vector<const Point*> history = valid_points(track.history, rules);
    for (const Point* point : history) {
      if (is_accepted(*point)) entry.accepted = point->origin;
    }
    if (history.empty()) continue;
    for (const std::string_view metric : due_metrics(history)) {
      Evidence evidence{.current = {}, .trend = trend_of(history, metric)};
      std::vector<AppliedLimit> limits =
          rules.limits(entry.id, metric, run_with(*evidence.trend.back().point, metric));
      if (!rules.is_of_answers(metric) && can_fail_by_chance(limits, evidence))
        ++comparisons[entry.hardware];
      pending.push_back(
          {summary.cases.size() - 1, metric, std::move(limits), std::move(evidence.trend)});
    }
  }
  for (const Pending& series : pending) {
    CaseHistory& entry = summary.cases[series.case_position];
    const Strictness strictness{std::max<std::size_t>(1, comparisons[entry.hardware])};
    Timeline& timeline =
        entry.timelines.emplace_back(timeline_of(series, rules, strictness.risk()));
    if (change_points == ChangePoints::find)
      timeline.change_points = change_points_in(series.trend);
  }
  summary.keys = telling_keys(mapped(summary.cases, &CaseHistory::id));
  return summary;
}

}  // namespace

HistorySummary summarise_history(const History& baseline, const Rules& rules,
                                 ChangePoints change_points) {
  return summarise_tracks(tracks_of(baseline, rules.engine_settings), rules, change_points);
}

HistorySummary summarise_histories_behind(std::span<const Finding> findings,
                                          std::span<const Pairing> pairs, const Rules& rules) {
  constexpr std::size_t max_cases = 200;
  std::map<Case, const Pairing*> open;
  for (const Pairing& pair : pairs) {
    if (pair.history.size() > 1) open.emplace(*pair.id, &pair);
  }
  std::vector<Pairing> tracks;
  for (const Finding& finding : findings) {
    if (tracks.size() == max_cases) break;
    if (!finding.change) continue;
    if (const auto pair = open.extract(finding.id)) tracks.push_back(*pair.mapped());
  }
  return summarise_tracks(tracks, rules, ChangePoints::find);
}

}  // namespace tokgate
