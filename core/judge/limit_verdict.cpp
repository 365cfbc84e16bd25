#include "judge/limit_verdict.hpp"

#include <algorithm>

namespace tokgate {
namespace {

// Holds figures against one limit on change.
class Gauge {
 public:
  Gauge(const Limit& limit, double risk) : limit_(limit), risk_(risk) {}

  const Limit& limit() const { return limit_; }
  bool is_downward() const { return limit_.kind == LimitKind::max_drop; }

  /// The same limit, the other way.
  Gauge mirrored() const {
    Gauge other = *this;
    other.limit_.kind = is_downward() ? LimitKind::max_rise : LimitKind::max_drop;
    return other;
  }

  Gauge scaled(double factor) const {
    Gauge other = *this;
    other.limit_.amount *= factor;
    return other;
  }

  double excess(const Figure& from, const Estimate& to) const {
    return excess_over(limit_, to.value, from.estimate.value).value_or(0);
  }

  Contrast from(const Figure& figure, const Level& level, const Estimate& to) const {
    return {&figure, change_between(figure.estimate, to, level.scatter, risk_), excess(figure, to)};
  }

  Contrast from_base(const Level& level, const Estimate& to) const {
    return from(lenient(level, is_downward()), level, to);
  }

 private:
  Limit limit_;
  double risk_;
};

bool is_drastic(const Contrast& contrast) {
  const double change = contrast.change.relative.value_or(0);
  return contrast.excess > 0 && contrast.from->estimate.value > 0 &&
         (change <= -0.5 || change >= 1);
}

bool is_clear(const Contrast& contrast) {
  return contrast.excess > 0 && contrast.change.beyond_noise;
}

bool is_breach(const Contrast& contrast) { return is_clear(contrast) || is_drastic(contrast); }

// The positions of the last records since the level's start, newest first.
std::vector<std::size_t> recent_records(const Evidence& evidence, const Level& level) {
  std::vector<std::size_t> positions;
  for (std::size_t i = evidence.trend.size() - 1;
       &evidence.trend[i] != level.start && positions.size() < remembered_steps; --i) {
    positions.push_back(i);
  }
  return positions;
}

Level level_before(const Evidence& evidence, std::size_t position) {
  return level_after(std::span(evidence.trend).first(position));
}

// Whether there was a level to step down from, and not just one lucky record. A baseline's first
// record is given the benefit of the doubt for a while.
bool left_a_level(const Gauge& gauge, const Trend& trend, const Level& level,
                  const LastingStep& step) {
  const Figure* previous = &trend[step.position - 1];
  if (previous == level.start)
    return previous->accepted != nullptr || trend.size() <= remembered_steps;
  return gauge.excess(previous[-1], trend[step.best_since].estimate) > 0;
}

// The oldest record that would have failed, and from which neither the baseline nor the run has
// recovered.
std::optional<LimitVerdict> recorded_regression(const Gauge& gauge, const Evidence& evidence,
                                                const Level& level) {
  const Trend& trend = evidence.trend;
  std::optional<LimitVerdict> oldest;
  for (const LastingStep& step : lasting_steps(trend, gauge.limit())) {
    if (!left_a_level(gauge, trend, level, step)) continue;
    const Figure& suspect = trend[step.position];
    const Contrast then = gauge.from_base(level_before(evidence, step.position), suspect.estimate);
    const Contrast now = gauge.from(*then.from, level, evidence.current);
    if (is_breach(then) && is_breach(now) &&
        gauge.excess(*then.from, trend[step.best_since].estimate) > 0)
      oldest = {Status::warn, now, Ground::inherited, &suspect};
  }
  return oldest;
}

// One bad record is no cover for a halving that it didn't reach itself.
std::optional<Contrast> hidden_halving(const Gauge& gauge, const Level& level,
                                       const Estimate& run) {
  const Contrast whole = gauge.from(*level.typical, level, run);
  const bool is_new =
      is_drastic(whole) && !is_drastic(gauge.from(*level.typical, level, level.newest->estimate));
  return is_new ? std::optional(whole) : std::nullopt;
}

LimitVerdict judge_step(const Gauge& gauge, const Evidence& evidence, const Level& level,
                        Status broken, const Terms& terms) {
  const Contrast step = gauge.from_base(level, evidence.current);
  if (is_breach(step)) return {broken, step};
  if (step.excess > 0 && step.from != level.typical) {
    if (const auto halving = hidden_halving(gauge, level, evidence.current))
      return {broken, *halving};
  }
  // A gain or another workload is warned of once, and is no regression to keep in sight.
  const bool is_regression = terms.may_improve || broken == Status::fail;
  if (is_regression && (step.excess <= 0 || terms.blames_inherited)) {
    if (const auto inherited = recorded_regression(gauge, evidence, level)) return *inherited;
  }
  if (step.excess > 0) return {Status::inconclusive, step};
  if (step.from != level.newest && terms.may_improve) {
    const Contrast newest = gauge.from(*level.newest, level, evidence.current);
    // In a short history, the newest record is as likely to be a gain as luck.
    const bool is_short = level.scatter.count < enough_records;
    if (is_short ? newest.excess > 0 : is_breach(newest))
      return {Status::inconclusive, newest, Ground::lone_record};
  }
  Contrast gain = gauge.mirrored().from_base(level, evidence.current);
  const bool improved = terms.may_improve && is_clear(gain);
  const bool is_nearer = std::abs(gain.change.difference) < std::abs(step.change.difference);
  gain.excess = gauge.excess(*gain.from, evidence.current);
  return {improved ? Status::improved : Status::pass, is_nearer && gain.excess <= 0 ? gain : step};
}

// One unlucky run doesn't carry a level over the limit. The base must be nearly there, or the
// run's own loss beyond noise.
bool crosses(const Gauge& gauge, const Level& level, const Estimate& run) {
  constexpr double nearly = 0.8;
  if (!is_breach(gauge.from(*level.accepted, level, run))) return false;
  const Contrast step = gauge.scaled(0).from_base(level, run);
  return is_breach(step) || gauge.scaled(nearly).excess(*level.accepted, step.from->estimate) > 0;
}

// Whether the base's level has crossed the limit before, or given a run as bad as this one. A lone
// outlier doesn't count.
bool base_had_it(const Gauge& gauge, const Evidence& evidence, const Level& level) {
  const std::vector<std::size_t> positions = recent_records(evidence, level);
  return std::any_of(positions.begin(), positions.end(), [&](std::size_t position) {
    const Figure& record = evidence.trend[position];
    return (are_alike(record.estimate, level.newest->estimate, level.scatter) ||
            are_alike(record.estimate, level.typical->estimate, level.scatter)) &&
           (gauge.scaled(0).excess(record, evidence.current) <= 0 ||
            crosses(gauge, level_before(evidence, position), record.estimate));
  });
}

LimitVerdict judge_drift(const Gauge& gauge, const Evidence& evidence, const Level& level,
                         Status broken) {
  const Contrast drift = gauge.from(*level.accepted, level, evidence.current);
  if (drift.excess <= 0) return {Status::pass, drift};
  if (!crosses(gauge, level, evidence.current))
    return {Status::inconclusive, drift, is_breach(drift) ? Ground::lone_run : Ground::plain};
  if (!base_had_it(gauge, evidence, level)) return {broken, drift};
  // A tenth of the limit, so that a last digit in a noiseless figure is no further loss.
  const Contrast step = gauge.scaled(0.1).from_base(level, evidence.current);
  if (is_clear(step) && step.change.noise >= Noise::runs) return {broken, drift, Ground::adds};
  return {Status::warn, drift, Ground::inherited};
}

}  // namespace

LimitVerdict judge_limit(const AppliedLimit& applied, const Evidence& evidence,
                         const Terms& terms) {
  const Limit& limit = applied.limit;
  const Severity severity = applied.rule->severity;
  const Status broken = severity == Severity::warn ? Status::warn : Status::fail;
  const bool on_change = needs_baseline(limit.kind);
  if (on_change && !evidence.level) return {Status::new_};

  const Gauge gauge(limit, terms.risk);
  if (on_change && severity != Severity::invalid) {
    return limit.is_drift ? judge_drift(gauge, evidence, *evidence.level, broken)
                          : judge_step(gauge, evidence, *evidence.level, broken, terms);
  }
  LimitVerdict verdict;
  if (evidence.level) {
    verdict.contrast = gauge.from(*evidence.level->newest, *evidence.level, evidence.current);
  } else {
    verdict.contrast.excess = excess_over(limit, evidence.current.value, std::nullopt).value_or(0);
  }
  // Validity has been judged run by run.
  if (verdict.contrast.excess > 0 && severity != Severity::invalid) verdict.status = broken;
  return verdict;
}

}  // namespace tokgate
