#include "judge/confirmation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "model/samples.hpp"
#include "stats/noise.hpp"

namespace tokgate {
namespace {

using Outcome = Confirmation::Outcome;

// Up to a third of the runs may be lucky ones.
std::size_t lucky_among(std::size_t runs) { return runs / 3; }

// The chance that noise alone makes one run fail. The fewer that must agree, the smaller it is.
double risk_of_one(std::size_t max_runs) {
  constexpr double with_four_agreeing = 0.05;
  const double share = std::min(1.0, static_cast<double>(max_runs - lucky_among(max_runs)) / 4);
  return with_four_agreeing * share * share;
}

// Once runs are repeated, the newest record's luck is much of the error that is left.
void halve_luck_of_newest(Level& level) {
  Estimate& newest = level.recent.back().estimate;
  if (are_alike(newest, level.typical.estimate, level.noise_estimate))
    newest.value = (newest.value + level.typical.estimate.value) / 2;
}

// Spikes are outvoted, so they needn't be allowed for. A short history can't tell them apart.
double stddev_of_one(const Level& level) {
  const NoiseEstimate& noise = level.noise_estimate;
  return level.is_short || noise.robust_stddev == 0 ? noise.stddev
                                                    : noise.robust_stddev / std::numbers::sqrt2;
}

// Scales the noise so that the usual test, at `strictness`, is one of that deviation at `risk`.
void set_noise(Comparison& comparison, double stddev, double risk, const Strictness& strictness) {
  if (!comparison.evidence.level) return;
  NoiseEstimate& noise = comparison.evidence.level->noise_estimate;
  noise.stddev = stddev * t_quantile(noise.degrees_of_freedom, risk) /
                 t_quantile(noise.degrees_of_freedom, strictness.risk());
}

// Beyond a limit that can fail. Only another record settles whether the newest one was luck.
bool is_suspect(const Finding& finding) {
  return finding.blocking ||
         (finding.status == Status::inconclusive && is_gating(finding) &&
          !std::holds_alternative<LuckyRecord>(reason_as<Compared>(finding)->circumstance));
}

struct Vote {
  std::size_t attempt;
  Finding finding;
};

// The best first.
std::vector<Vote> votes_of(Comparison& comparison, const Rules& rules,
                           const Strictness& strictness) {
  std::vector<Vote> votes;
  for (const Estimate& attempt : comparison.evidence.attempts) {
    comparison.evidence.current = attempt;
    votes.push_back({votes.size(), judge_metric(comparison, rules, strictness)});
  }
  const auto rank = [](const Vote& vote) {
    return std::tuple(vote.finding.blocking, is_suspect(vote.finding), vote.finding.excess);
  };
  std::ranges::stable_sort(votes, [&](const Vote& a, const Vote& b) { return rank(a) < rank(b); });
  return votes;
}

Confirmation count(std::span<const Vote> votes, std::size_t max_runs) {
  Confirmation counted{.runs = votes.size(),
                       .best = votes.front().finding.value.value(),
                       .worst = votes.back().finding.value.value()};
  bool began_well = false;
  for (const Vote& vote : votes) {
    counted.failures += vote.finding.blocking ? 1U : 0U;
    began_well = began_well || (vote.attempt == 0 && !is_suspect(vote.finding));
  }
  const std::size_t lucky = lucky_among(std::max(max_runs, counted.runs));
  const bool can_be_cleared = counted.failures + lucky < std::max(max_runs, counted.runs);
  if (began_well) {
    counted.outcome =
        votes[lucky_among(votes.size())].finding.blocking ? Outcome::late : Outcome::cleared;
  } else if (counted.runs - counted.failures > lucky) {
    counted.outcome = Outcome::cleared;
  } else if (!can_be_cleared) {
    counted.outcome = Outcome::confirmed;
  }
  return counted;
}

}  // namespace

double shared_luck_in(std::span<const Comparison> comparisons) {
  Samples shares;
  for (const Comparison& comparison : comparisons) {
    const Evidence& evidence = comparison.evidence;
    if (evidence.attempts.size() < 2 || !evidence.level) continue;
    const NoiseEstimate& noise = evidence.level->noise_estimate;
    Samples runs;
    for (const Estimate& attempt : evidence.attempts)
      runs.add(noise.is_relative ? std::log(attempt.value) : attempt.value);
    const double ratio = runs.measurement().stddev.value_or(0) / noise.robust_stddev;
    if (std::isfinite(ratio)) shares.add(ratio * ratio);
  }
  const Measurement shown = shares.measurement();
  return shown.n == 0 ? 0 : std::max(0.0, 1 - shown.value);
}

Finding judge_attempts(Comparison& comparison, const Rules& rules, const Strictness& strictness) {
  Evidence& evidence = comparison.evidence;
  if (strictness.max_runs < 2) return judge_metric(comparison, rules, strictness);
  if (evidence.level) halve_luck_of_newest(*evidence.level);
  if (evidence.attempts.size() < 2) {
    Finding finding = judge_metric(comparison, rules, strictness);
    if (is_suspect(finding)) std::get<Compared>(finding.reason).confirmation.emplace();
    return finding;
  }

  Comparison each = comparison;
  const double stddev = evidence.level ? stddev_of_one(*evidence.level) : 0;
  set_noise(each, stddev, risk_of_one(strictness.max_runs), strictness);
  std::vector<Vote> votes = votes_of(each, rules, strictness);
  Confirmation confirmation = count(votes, strictness.max_runs);
  auto& [attempt, finding] = votes[lucky_among(votes.size())];
  each.evidence.current = evidence.current = evidence.attempts[attempt];
  if (confirmation.outcome == Outcome::confirmed && finding.status == Status::fail) {
    // No number of runs averages away the luck that they share, so that gets the full test.
    set_noise(each, stddev * std::sqrt(strictness.shared_luck), strictness.risk(), strictness);
    if (judge_metric(each, rules, strictness).status != Status::fail)
      confirmation.outcome = Outcome::shared_luck;
  }
  if (confirmation.outcome == Outcome::shared_luck || confirmation.outcome == Outcome::late) {
    finding.status = Status::inconclusive;
    finding.blocking = rules.policy.on_inconclusive == Reaction::fail;
  }
  // Its bounds were those of one vote, and say nothing of the whole.
  finding.interval.reset();
  if (!strictness.is_overall) {
    const Point shown = attempts_of(*comparison.pair.run).at(attempt);
    if (const Result* run = run_with(shown, comparison.metric))
      finding.source = source_of(*run, comparison.metric);
  }
  if (auto* compared = std::get_if<Compared>(&finding.reason)) {
    compared->confirmation = confirmation;
    compared->sensitivity.reset();
  }
  return std::move(finding);
}

bool is_open(const Finding& finding) {
  const auto* compared = reason_as<Compared>(finding);
  return compared != nullptr && compared->confirmation &&
         compared->confirmation->outcome == Outcome::open;
}

}  // namespace tokgate
