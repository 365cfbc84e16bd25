#include "judge/validity.hpp"

#include <tuple>

#include "base/ranges.hpp"
#include "judge/level.hpp"
#include "judge/tallies.hpp"
#include "stats/interval.hpp"

namespace tokgate {
namespace {

std::vector<AppliedLimit> validity_limits(const Result& run, std::string_view metric,
                                          const Rules& rules) {
  if (!rules.naming(metric).can_invalidate()) return {};
  std::vector<AppliedLimit> limits = rules.limits(run.id, metric, &run);
  std::erase_if(limits, [](const AppliedLimit& applied) {
    return applied.rule->severity != Severity::invalid;
  });
  return limits;
}

// The figures that someone may already have celebrated.
std::vector<Quantity> not_judged(const Result& run, std::string_view culprit, const Rules& rules) {
  std::vector<Quantity> figures;
  for (const Better better : {Better::higher, Better::lower}) {
    for (const auto& [name, measurement] : run.metrics) {
      const MetricInfo& info = info_of(rules.metrics, name);
      if (name != culprit && info.positive && info.better == better &&
          !rules.limits(run.id, name).empty())
        figures.push_back({name, measurement.value, info.unit});
    }
  }
  return figures;
}

std::optional<Finding> judge_run(const Result& run, std::string_view metric,
                                 std::span<const AppliedLimit> limits,
                                 std::optional<double> baseline, const Rules& rules) {
  if (metric.empty() && run.invalid.empty()) return std::nullopt;
  Finding finding = finding_for(run.id, run, metric, rules);
  Invalid invalid;
  if (metric.empty()) {
    invalid.own_words = run.invalid;
    finding.excess = 1;
  } else if (const Measurement* measurement = find_metric(run, metric)) {
    finding.value = measurement->value;
    finding.baseline = baseline;
    if (baseline && !finding.text)
      finding.change = change_between({*baseline}, {measurement->value}).relative;
    for (const AppliedLimit& applied : limits) {
      double excess = excess_of(*measurement, applied, baseline);
      // Out of bounds is worse news than any change within them.
      if (excess > 0 && !needs_baseline(applied.limit.kind)) excess += 1;
      if (excess <= finding.excess) continue;
      finding.excess = excess;
      invalid.cited = cite(applied, run, true);
    }
  }
  if (finding.excess == 0) return std::nullopt;
  finding.status = Status::invalid;
  finding.blocking = true;
  invalid.not_judged = not_judged(run, metric, rules);
  finding.reason = std::move(invalid);
  return finding;
}

std::optional<double> typical_value(std::span<const Point* const> history,
                                    std::string_view metric) {
  std::vector<double> values;
  for (const Point* point : last_n(since_accepted(history), level_records)) {
    if (const auto figure = estimate(*point, metric)) values.push_back(figure->value);
  }
  return values.empty() ? std::nullopt : std::optional(median(values));
}

}  // namespace

std::vector<Finding> invalid_findings(const Point& point, std::span<const Point* const> history,
                                      const Rules& rules) {
  std::vector<Finding> findings;
  std::vector<std::string_view> subjects = metrics_of(point);
  subjects.emplace_back();  // The run as a whole.
  for (const std::string_view metric : subjects) {
    const std::vector<AppliedLimit> limits = validity_limits(*point.runs.front(), metric, rules);
    if (limits.empty() && !metric.empty()) continue;
    const Point* level = newest_with(history, metric);
    const std::optional<Estimate> before =
        level == nullptr ? std::nullopt : estimate(*level, metric);
    std::vector<Finding> broken;
    for (const Result* run : point.runs) {
      auto finding = judge_run(*run, metric, limits,
                               before ? std::optional(before->value) : std::nullopt, rules);
      if (!finding) continue;
      // One lucky record sets no bar.
      const std::optional<double> typical = typical_value(history, metric);
      if (!typical || judge_run(*run, metric, limits, typical, rules))
        broken.push_back(std::move(*finding));
    }
    if (broken.empty()) continue;
    Finding& worst = findings.emplace_back(*std::ranges::min_element(broken, is_worse));
    if (level != nullptr) worst.baseline_source = source_of(*run_with(*level, metric), metric);
    auto& invalid = std::get<Invalid>(worst.reason);
    invalid.invalid_runs = broken.size();
    invalid.runs = point.runs.size();
  }
  // Garbage has several traits at once, and the one that most answers have says it all.
  const auto most = std::ranges::max_element(findings, [](const Finding& a, const Finding& b) {
    return std::tuple(a.text != nullptr, a.value, a.excess) <
           std::tuple(b.text != nullptr, b.value, b.excess);
  });
  const std::string told = most == findings.end() ? "" : most->metric;
  std::erase_if(findings,
                [&](const Finding& finding) { return finding.text && finding.metric != told; });
  return findings;
}

std::vector<Finding> invalid_findings(const Points& points, const Rules& rules) {
  std::vector<Finding> findings;
  for (const auto& entry : points)
    append_range(findings, invalid_findings(entry.second, {}, rules));
  return findings;
}

Report validity_report(const Points& points, const Rules& rules) {
  return {.verdict = Verdict::fail,
          .findings = invalid_findings(points, rules),
          .keys = telling_keys(cases_of(points)),
          .policy = rules.policy.name};
}

std::vector<const Point*> valid_points(std::span<const Point* const> history, const Rules& rules) {
  // Histories are long, so each metric's limits are looked up once.
  std::map<std::string_view, std::vector<AppliedLimit>> limits;
  const auto is_invalid = [&](const Result* run) {
    for (const auto& [metric, measurement] : run->metrics) {
      const auto [entry, fresh] = limits.try_emplace(metric);
      if (fresh) entry->second = validity_limits(*history.back()->runs.front(), metric, rules);
      for (const AppliedLimit& applied : entry->second) {
        if (excess_of(measurement, applied, std::nullopt) > 0) return true;
      }
    }
    return !run->invalid.empty();
  };
  std::vector<const Point*> kept;
  for (const Point* point : history) {
    if (std::ranges::none_of(point->runs, is_invalid)) kept.push_back(point);
  }
  return kept;
}

}  // namespace tokgate
