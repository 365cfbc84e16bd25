#include "judge/metric_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judge/paired.hpp"
#include "judge/reasons.hpp"

namespace tokgate {
namespace {

void require_one_unit(const Comparison& comparison, const Point& newest) {
  const std::string_view metric = comparison.metric;
  const Result& run = *run_with(*comparison.pair.run, metric);
  const Result& recorded = *run_with(newest, metric);
  const std::string& unit = find_metric(run, metric)->unit;
  const std::string& before = find_metric(recorded, metric)->unit;
  if (unit.empty() || before.empty() || unit == before) return;
  throw Error(source_of(run, metric),
              fmt::format("{} is in {} here, but in {} at {}", metric, unit, before,
                          to_text(source_of(recorded, metric))),
              "print it in the same unit, or record the baseline anew");
}

bool may_improve(const AppliedLimit& applied, std::span<const AppliedLimit> all, Better better) {
  const bool guards_drop = applied.limit.kind == LimitKind::max_drop;
  if (better != Better::unknown) return guards_drop == (better == Better::higher);
  // With no direction from anyone, a rule that fails on a drop is taken to mean that more is
  // better, unless the metric must stay where it is.
  const bool pinned = std::any_of(all.begin(), all.end(), [&](const AppliedLimit& other) {
    return other.limit.kind == (guards_drop ? LimitKind::max_rise : LimitKind::max_drop);
  });
  return !pinned && applied.rule->severity == Severity::fail && !applied.rule->shipped;
}

bool reaches_beyond(const Limit& limit, const Contrast& contrast) {
  if (!contrast.change.interval) return contrast.excess > 0;
  const double from = contrast.from->estimate.value;
  const Interval& interval = *contrast.change.interval;
  const double worst = limit.kind == LimitKind::max_drop ? interval.low : interval.high;
  return excess_over(limit, from + worst * std::abs(from), from).value_or(0) > 0;
}

struct Ruling {
  const AppliedLimit* applied = nullptr;
  LimitVerdict verdict{};
  Finding standing{};  ///< Only what `is_worse` looks at.
};

// Drift speaks only where it has more to say than the limit on one change.
bool outranks(const Ruling& a, const Ruling& b) {
  const bool a_drifts = a.applied->limit.is_drift;
  if (a_drifts == b.applied->limit.is_drift) return is_worse(a.standing, b.standing);
  const Ruling& drift = a_drifts ? a : b;
  const Ruling& other = a_drifts ? b : a;
  const bool is_news =
      drift.standing.status <= Status::warn || drift.verdict.ground == Ground::lone_run;
  // If the newest record doesn't have the regression, the baseline may no longer have it.
  const bool is_outdated =
      drift.standing.status == Status::warn && other.verdict.ground == Ground::lone_record;
  const bool drift_wins = is_news && !is_outdated &&
                          drift.standing.status < other.standing.status &&
                          (drift.standing.blocking || !other.standing.blocking);
  return a_drifts == drift_wins;
}

Ruling ruling_under(const AppliedLimit& applied, const Comparison& comparison, const Rules& rules,
                    const Strictness& strictness) {
  const Better better = info_of(rules.metrics, comparison.metric).better;
  const LimitVerdict verdict =
      judge_limit(applied, comparison.evidence,
                  {strictness.risk(), may_improve(applied, comparison.limits, better),
                   strictness.blames_inherited});
  const bool gating = applied.rule->severity == Severity::fail;
  const bool blamed = verdict.ground == Ground::inherited && gating && strictness.blames_inherited;
  const Status status = blamed ? Status::fail : verdict.status;
  const bool blocking = status == Status::fail || (status == Status::inconclusive && gating &&
                                                   rules.policy.on_inconclusive == Reaction::fail);
  return {&applied,
          verdict,
          {.status = status, .blocking = blocking, .excess = verdict.contrast.excess}};
}

}  // namespace

Evidence evidence_for(const Pairing& pair, std::span<const Point* const> history,
                      std::string_view metric) {
  Evidence evidence(estimate(*pair.run, metric).value());
  evidence.trend = trend_of(history, metric);
  if (evidence.trend.empty()) return evidence;
  evidence.level = level_after(evidence.trend);
  if (const std::optional<Paired> paired = paired_estimates(pair, metric)) {
    evidence.current = paired->current;
    evidence.trend.back().estimate = paired->base;
    evidence.level->scatter = paired->scatter;
  }
  return evidence;
}

bool is_chancy(const Comparison& comparison) {
  const std::optional<Level>& level = comparison.evidence.level;
  return level && std::any_of(comparison.limits.begin(), comparison.limits.end(), gates_change) &&
         (level->scatter.stddev > 0 || level->newest->estimate.error > 0 ||
          comparison.evidence.current.error > 0);
}

Finding judge_metric(const Comparison& comparison, const Rules& rules,
                     const Strictness& strictness) {
  const std::string_view metric = comparison.metric;
  const Pairing& pair = comparison.pair;
  const Evidence& evidence = comparison.evidence;
  Finding finding = finding_for(*pair.id, *run_with(*pair.run, metric), metric, rules);
  finding.value = evidence.current.value;
  if (evidence.level) require_one_unit(comparison, *evidence.level->newest->point);

  std::vector<Ruling> rulings;
  for (const AppliedLimit& applied : comparison.limits) {
    const Contrast& contrast =
        rulings.emplace_back(ruling_under(applied, comparison, rules, strictness)).verdict.contrast;
    if (applied.limit.is_drift) finding.drift = contrast.change.relative;
    if (evidence.level && gates_change(applied) && reaches_beyond(applied.limit, contrast))
      finding.unsettled = true;
  }

  const Ruling& decisive = *std::min_element(rulings.begin(), rulings.end(), outranks);
  finding.status = decisive.standing.status;
  finding.blocking = decisive.standing.blocking;
  finding.excess = decisive.standing.excess;
  finding.gating = decisive.applied->rule->severity == Severity::fail;
  finding.inherited = decisive.verdict.ground == Ground::inherited;
  finding.whole_case = finding.status == Status::new_ && pair.history.empty();
  if (const Contrast& contrast = decisive.verdict.contrast; contrast.from != nullptr) {
    finding.baseline = contrast.from->estimate.value;
    finding.baseline_source = source_of(*run_with(*contrast.from->point, metric), metric);
    finding.change = contrast.change.relative;
    finding.interval = contrast.change.interval;
    finding.noise = contrast.change.noise;
  }
  give_reasons(finding, comparison, *decisive.applied, decisive.verdict, strictness);
  return finding;
}

}  // namespace tokgate
