#include "run/symptoms.hpp"

#include <algorithm>

namespace tokgate {
namespace {

// Without a floor, ends that agree could never be told from a loss too small to measure.
constexpr double smallest_change = 0.005;

double change_of(const Finding& finding) {
  return finding.change.value_or(*finding.value - *finding.baseline);
}

// In units of the symptom: the good end is at 0, and the bad one at 1.
Interval bounds_of(const Finding& finding, double whole) {
  const Interval own = finding.interval.value_or(Interval{change_of(finding), change_of(finding)});
  return {std::min(own.low / whole, own.high / whole), std::max(own.low / whole, own.high / whole)};
}

bool has_figures(const Finding& finding) {
  return reason_as<Compared>(finding) != nullptr && finding.value && finding.baseline;
}

}  // namespace

Policy policy_for_metrics(Policy policy, std::span<const std::string> globs, bool either_way) {
  policy.on_inconclusive = Reaction::warn;
  policy.rules.push_back({.name = "--metric", .metrics = {{"*"}}, .severity = Severity::off});
  Rule& rule = policy.rules.emplace_back(Rule{.name = "--metric"});
  for (const std::string& glob : globs) rule.metrics.push_back({glob});
  for (const LimitKind kind : either_way ? std::vector{LimitKind::max_drop, LimitKind::max_rise}
                                         : std::vector{LimitKind::max_worse})
    rule.limits.push_back({kind, smallest_change, true});
  return policy;
}

// A fixed limit may fail at both ends, and then no commit between them broke it.
std::vector<Symptom> symptoms_in(const Report& ends) {
  std::vector<Symptom> symptoms;
  for (const Finding& finding : ends.findings) {
    if (finding.status != Status::fail || !has_figures(finding) || change_of(finding) == 0)
      continue;
    const bool is_worse =
        (change_of(finding) < 0) == is_downward(reason_as<Compared>(finding)->cited.limit);
    if (is_worse && bounds_of(finding, change_of(finding)).low > 0)
      symptoms.push_back({finding.id, finding.metric, change_of(finding)});
  }
  return symptoms;
}

const Finding* finding_on(const Symptom& symptom, const Report& report) {
  // A dimension that the commits change, such as a default of the engine, is no other case.
  const Finding* nearest = nullptr;
  std::size_t least = 0;
  const auto consider = [&](const Finding& finding) {
    if (finding.metric != symptom.metric || finding.id.format != symptom.id.format ||
        !has_figures(finding))
      return;
    const std::size_t distance = differences(finding.id, symptom.id).size();
    if (nearest != nullptr && distance >= least) return;
    nearest = &finding;
    least = distance;
  };
  for (const Finding& finding : report.findings) consider(finding);
  for (const Overall& suite : report.overall) consider(suite.finding);
  return least == 0 || count_of(report, Status::missing) == 0 ? nearest : nullptr;
}

Health health_in(const Report& report, std::span<const Symptom> symptoms, double share) {
  Health health = Health::good;
  for (const Symptom& symptom : symptoms) {
    const Finding* finding = finding_on(symptom, report);
    if (finding == nullptr) {
      health = Health::unclear;
      continue;
    }
    const bool is_over = change_of(*finding) / symptom.change > share;
    const Interval bounds = bounds_of(*finding, symptom.change);
    if (is_over && bounds.low > 0) return Health::bad;
    if (is_over || bounds.high >= 1) health = Health::unclear;
  }
  return health;
}

}  // namespace tokgate
