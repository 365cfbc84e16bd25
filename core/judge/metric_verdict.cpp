#include "judge/metric_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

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

bool reaches_beyond(const Limit& limit, double from, const Contrast& contrast) {
  if (!contrast.change.interval) return contrast.excess > 0;
  const Interval& interval = *contrast.change.interval;
  const double worst = is_downward(limit) ? interval.low : interval.high;
  return excess_over(limit, from + worst * std::abs(from), from).value_or(0) > 0;
}

// The minimum detectable effect: the change that would fail four times in five.
std::optional<Sensitivity> sensitivity_of(const Limit& limit, const LimitVerdict& verdict,
                                          const Level& level) {
  const Contrast& contrast = verdict.contrast;
  if (!contrast.from || contrast.change.noise == Noise::none) return std::nullopt;
  // A pass may show the better of the level's two figures, but a failure counts from the other.
  const Figure& base =
      verdict.status == Status::pass ? lenient(level, is_downward(limit)) : *contrast.from;
  const double shown = contrast.from->estimate.value;
  const double from = base.estimate.value;
  const double sign = is_downward(limit) ? -1 : 1;
  const double allowed = limit.is_share ? limit.amount : limit.amount / from;
  if (from <= 0 || shown <= 0 || shown + contrast.change.difference <= 0 || sign * allowed <= -1)
    return std::nullopt;
  const double unexcused = sign * std::log(excuse_ends_at(base, level, limit) / from);
  const double failing =
      std::max(sign * std::log1p(sign * allowed), std::min(contrast.change.margin, unexcused));
  const double found = sign * (failing + four_in_five * contrast.change.error);
  return Sensitivity{sign * allowed, std::expm1(found + std::log(from / shown))};
}

struct Ruling {
  const AppliedLimit* applied = nullptr;
  LimitVerdict verdict{};
  bool guards = false;
  bool blocking = false;
};

// The lowest speaks. Drift does only where it has more to say than the limit on one change, and a
// pass names the limit that would have failed it.
auto precedence_of(const Ruling& ruling) {
  const bool is_drift = ruling.applied->limit.is_drift;
  const Status status = ruling.verdict.status;
  const bool is_silent = is_drift && status > Status::warn;
  const bool only_warns =
      status == Status::pass && ruling.applied->rule->severity == Severity::warn;
  return std::tuple(is_silent, !ruling.blocking, status, is_drift, only_warns,
                    only_warns && !ruling.guards, -ruling.verdict.contrast.excess);
}

std::optional<Origin> origin_of(const Figure* figure) {
  if (figure == nullptr || figure->point->origin == nullptr) return std::nullopt;
  return *figure->point->origin;
}

// What the history says about a verdict on a change.
void add_background(Compared& compared, const LimitVerdict& verdict, const Level& level,
                    const Strictness& strictness) {
  const Limit& limit = compared.cited.limit;
  const Change& change = verdict.contrast.change;
  compared.basis = {level.noise_estimate.count, strictness.comparisons, change.beyond_noise,
                    level.is_short, change.runs_needed};
  if (limit.is_drift) {
    compared.drifted = {
        level.start.accepted != nullptr ? *level.start.accepted : origin_of(&level.start),
        level.newest().estimate.value, verdict.ground == Ground::adds};
  }
  if (verdict.ground == Ground::lone_record) {
    compared.circumstance = LuckyRecord{level.typical.estimate.value};
  } else if (verdict.ground == Ground::inherited) {
    compared.circumstance = AlreadyRecorded{lenient(level, is_downward(limit)).estimate.value,
                                            origin_of(verdict.since)};
  } else if (level.unconfirmed && !limit.is_drift && verdict.status <= Status::warn) {
    compared.circumstance = UnconfirmedRecord{level.unconfirmed->estimate.value};
  }
}

}  // namespace

bool guards(const AppliedLimit& applied, std::span<const AppliedLimit> all, Better better) {
  const bool guards_drop = applied.limit.kind == LimitKind::max_drop;
  if (better != Better::unknown) return guards_drop == (better == Better::higher);
  // With no direction from anyone, a rule that fails on a drop is taken to mean that more is
  // better, unless the metric must stay where it is.
  const bool pinned = std::ranges::any_of(all, [&](const AppliedLimit& other) {
    return other.limit.kind == (guards_drop ? LimitKind::max_rise : LimitKind::max_drop);
  });
  return !pinned && applied.rule->severity == Severity::fail && !applied.rule->shipped;
}

Evidence evidence_for(const Pairing& pair, std::span<const Point* const> history,
                      std::string_view metric) {
  return {estimate(*pair.run, metric).value(), trend_of(history, metric),
          round_figures(pair, metric)};
}

bool can_fail_by_chance(std::span<const AppliedLimit> limits, const Evidence& evidence) {
  if (evidence.trend.empty() || std::ranges::none_of(limits, gates_change)) return false;
  if (evidence.rounds.size() > 1)
    return paired_estimates(evidence.rounds).noise_estimate.stddev > 0;
  return evidence.trend.back().estimate.error > 0 || recent_noise(evidence.trend).stddev > 0;
}

StepLimits step_limits(std::span<const AppliedLimit> limits, double risk) {
  StepLimits steps{.risk = risk};
  for (const AppliedLimit& applied : limits) {
    if (gates_change(applied) && !applied.limit.is_drift) steps.limits.push_back(applied.limit);
  }
  return steps;
}

void find_level(Comparison& comparison, const Strictness& strictness) {
  Evidence& evidence = comparison.evidence;
  if (evidence.trend.empty()) return;
  if (evidence.rounds.size() < 2) {
    evidence.level = level_after(evidence.trend, step_limits(comparison.limits, strictness.risk()));
    return;
  }
  const Paired paired = paired_estimates(evidence.rounds);
  evidence.current = paired.current;
  evidence.trend.back().estimate = paired.base;
  Level& level = evidence.level.emplace(level_after(evidence.trend));
  level.noise_estimate = paired.noise_estimate;
  level.is_short = false;
}

Finding judge_metric(const Comparison& comparison, const Rules& rules,
                     const Strictness& strictness) {
  const std::string_view metric = comparison.metric;
  const Pairing& pair = comparison.pair;
  const Evidence& evidence = comparison.evidence;
  Finding finding = finding_for(*pair.id, *run_with(*pair.run, metric), metric, rules);
  finding.value = evidence.current.value;
  if (evidence.level) require_one_unit(comparison, *evidence.trend.back().point);

  const StepLimits steps = step_limits(comparison.limits, strictness.risk());
  std::vector<Ruling> rulings;
  Compared compared{};
  for (const AppliedLimit& applied : comparison.limits) {
    Ruling& ruling = rulings.emplace_back(Ruling{.applied = &applied});
    ruling.guards = guards(applied, comparison.limits, info_of(rules.metrics, metric).better);
    ruling.verdict = judge_limit(applied, evidence, {steps, ruling.guards, strictness.inherited});
    ruling.blocking =
        ruling.verdict.status == Status::fail || (ruling.verdict.status == Status::inconclusive &&
                                                  applied.rule->severity == Severity::fail &&
                                                  rules.policy.on_inconclusive == Reaction::fail);
    const Contrast& contrast = ruling.verdict.contrast;
    const Limit& limit = applied.limit;
    if (limit.is_drift) compared.drift = contrast.change.relative;
    if (!evidence.level || !contrast.from || !gates_change(applied) || limit.is_drift) continue;
    const double from = contrast.from->estimate.value;
    compared.unsettled = compared.unsettled || reaches_beyond(limit, from, contrast);
    compared.beyond_twice =
        compared.beyond_twice || excess_over({limit.kind, 2 * limit.amount, limit.is_share},
                                             evidence.current.value, from) > 0;
    if (ruling.guards)
      compared.sensitivity = sensitivity_of(limit, ruling.verdict, *evidence.level);
  }

  const Ruling& decisive = *std::ranges::min_element(rulings, [](const Ruling& a, const Ruling& b) {
    return precedence_of(a) < precedence_of(b);
  });
  const Contrast& contrast = decisive.verdict.contrast;
  finding.status = decisive.verdict.status;
  finding.blocking = decisive.blocking;
  finding.excess = contrast.excess;
  if (contrast.from) {
    finding.baseline = contrast.from->estimate.value;
    finding.baseline_source = source_of(*run_with(*contrast.from->point, metric), metric);
    finding.change = contrast.change.relative;
    finding.interval = contrast.change.interval;
    finding.noise = contrast.change.noise;
    compared.beyond_noise = contrast.change.beyond_noise ||
                            (contrast.breach && needs_baseline(decisive.applied->limit.kind));
  }
  const AppliedLimit& applied = *decisive.applied;
  if (finding.status == Status::new_) {
    finding.reason = Unpaired{pair.history.empty(), applied.rule->name, applied.limit};
    return finding;
  }
  compared.cited = cite(applied, *run_with(*pair.run, metric), finding.status <= Status::warn);
  if (evidence.level && needs_baseline(applied.limit.kind))
    add_background(compared, decisive.verdict, *evidence.level, strictness);
  if (evidence.rounds.empty() && !strictness.is_overall)
    compared.runs = {evidence.current.runs, evidence.current.lowest, evidence.current.highest};
  finding.reason = std::move(compared);
  return finding;
}

}  // namespace tokgate
