#include "judge/limit_verdict.hpp"

#include <algorithm>
#include <cmath>

namespace tokgate {
namespace {

double excess(const Limit& limit, const Figure& from, const Figure& to) {
  return excess_over(limit, to.estimate.value, from.estimate.value).value_or(0);
}

Contrast step_from(const Level& level, const Estimate& run, const Limit& limit, double risk) {
  return contrast_with(lenient(level, is_downward(limit)), run, level, limit, risk);
}

// A fall from one lucky record is no regression, so the record before that must be as high. If
// there is none, the first record is believed while the history is young, or if it was accepted.
bool fell_from_a_level(const Trend& trend, const Level& level, const LastingStep& step,
                       const Limit& limit) {
  const Figure& previous = trend[step.position - 1];
  if (previous.point == level.start.point)
    return previous.accepted != nullptr || trend.size() <= remembered_steps;
  return excess(limit, trend[step.position - 2], trend[step.best_since]) > 0;
}

// The oldest record that would have failed, and from which neither the baseline nor the run has
// recovered.
std::optional<LimitVerdict> recorded_regression(const Evidence& evidence, const Level& level,
                                                const Limit& limit, const Terms& terms,
                                                Status status) {
  const Trend& trend = evidence.trend;
  std::optional<LimitVerdict> oldest;
  for (const LastingStep& step : lasting_steps(trend, limit)) {
    if (!fell_from_a_level(trend, level, step, limit)) continue;
    const Figure& suspect = trend[step.position];
    const Level before = level_after(std::span(trend).first(step.position), terms.steps);
    const Figure& base = lenient(before, is_downward(limit));
    const Contrast now = contrast_with(base, evidence.current, level, limit, terms.steps.risk);
    if (now.breach && step_from(before, suspect.estimate, limit, terms.steps.risk).breach &&
        excess(limit, base, trend[step.best_since]) > 0)
      oldest = {status, now, Ground::inherited, &suspect};
  }
  return oldest;
}

LimitVerdict judge_step(const Evidence& evidence, const Level& level, const Limit& limit,
                        Status broken, const Terms& terms) {
  const double risk = terms.steps.risk;
  const Contrast step = step_from(level, evidence.current, limit, risk);
  if (step.breach) return {broken, step};
  // A gain or another workload is warned of once, and is no regression to keep in sight.
  const bool is_regression = terms.may_improve || broken == Status::fail;
  const bool blamed = terms.inherited == Inherited::fails;
  if (is_regression && (step.excess <= 0 || blamed)) {
    if (auto inherited =
            recorded_regression(evidence, level, limit, terms, blamed ? broken : Status::warn))
      return *inherited;
  }
  if (step.excess > 0) return {Status::inconclusive, step};
  if (terms.may_improve) {
    const Contrast newest = contrast_with(level.newest(), evidence.current, level, limit, risk);
    // In a short history, the newest record is as likely to be a gain as luck.
    if (level.is_short ? newest.excess > 0 : newest.breach)
      return {Status::inconclusive, newest, Ground::lone_record};
  }
  Limit mirrored = limit;
  mirrored.kind = is_downward(limit) ? LimitKind::max_rise : LimitKind::max_drop;
  const Figure& best = lenient(level, is_downward(mirrored));
  const bool improved =
      terms.may_improve && contrast_with(best, evidence.current, level, mirrored, risk).breach;
  // Of the two figures that stand for the level, the report shows the nearer.
  const Contrast gain = contrast_with(best, evidence.current, level, limit, risk);
  const bool is_nearer = std::abs(gain.change.difference) < std::abs(step.change.difference);
  return {improved ? Status::improved : Status::pass, is_nearer && gain.excess <= 0 ? gain : step};
}

LimitVerdict judge_drift(const Evidence& evidence, const Level& level, const Limit& limit,
                         Status broken, const Terms& terms) {
  // Drift is a second chance of a false alarm, and one that comes again every night.
  constexpr double share_of_risk = 0.25;
  const Contrast drift = contrast_with(level.accepted, evidence.current, level, limit,
                                       share_of_risk * terms.steps.risk);
  if (!drift.breach) return {drift.excess > 0 ? Status::inconclusive : Status::pass, drift};
  // A level near the limit scatters to both sides of it, so any recent record of it will do.
  const bool base_had_it = std::ranges::any_of(level.recent, [&](const Figure& record) {
    return excess(limit, level.accepted, record) > 0 &&
           are_alike(record.estimate, level.newest().estimate, level.noise_estimate);
  });
  if (!base_had_it) return {broken, drift};
  // A tenth of the limit, so that a last digit in a noiseless figure is no further loss.
  const Contrast step = step_from(
      level, evidence.current, {limit.kind, limit.amount / 10, limit.is_share}, terms.steps.risk);
  if (step.excess > 0 && step.change.beyond_noise && step.change.noise >= Noise::runs)
    return {broken, drift, Ground::adds};
  return {terms.inherited == Inherited::warns ? Status::warn : broken, drift, Ground::inherited};
}

}  // namespace

LimitVerdict judge_limit(const AppliedLimit& applied, const Evidence& evidence,
                         const Terms& terms) {
  const Limit& limit = applied.limit;
  const Severity severity = applied.rule->severity;
  const Status broken = severity == Severity::warn ? Status::warn : Status::fail;
  const std::optional<Level>& level = evidence.level;
  if (needs_baseline(limit.kind) && !level) return {Status::new_};
  if (level && needs_baseline(limit.kind) && severity != Severity::invalid)
    return (limit.is_drift ? judge_drift : judge_step)(evidence, *level, limit, broken, terms);

  const Contrast contrast =
      level ? contrast_with(level->newest(), evidence.current, *level, limit, terms.steps.risk)
            : Contrast{.excess =
                           excess_over(limit, evidence.current.value, std::nullopt).value_or(0)};
  // Validity has been judged run by run.
  return {contrast.excess > 0 && severity != Severity::invalid ? broken : Status::pass, contrast};
}

}  // namespace tokgate
