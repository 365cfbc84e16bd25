#include "judge/tallies.hpp"

#include "base/ranges.hpp"
#include "stats/counts.hpp"

namespace tokgate {
namespace {

// Four standard errors, since a mean of novelty also moves when the answers change harmlessly.
constexpr double risk_for_means = 6e-5;
// Two of them must agree on a new level.
constexpr std::size_t records_of_a_level = 3;

// The run in the middle; of two there, the older. Runs repeat their prompts, so pooling them would
// count the same answers again.
const Result* typical_run(std::span<const Point* const> points, std::string_view metric) {
  const auto middle = [&](std::vector<const Result*> runs) -> const Result* {
    std::erase_if(runs, [&](const Result* run) { return !run->metrics.contains(metric); });
    if (runs.size() <= 2) return runs.empty() ? nullptr : runs.front();
    std::ranges::stable_sort(runs, [&](const Result* a, const Result* b) {
      return find_metric(*a, metric)->value < find_metric(*b, metric)->value;
    });
    return runs[runs.size() / 2];
  };
  return middle(mapped(points, [&](const Point* point) { return middle(point->runs); }));
}

struct Bases {
  const Result* recent = nullptr;
  const Result* accepted = nullptr;
};

Bases bases_in(std::span<const Point* const> history, std::string_view metric) {
  std::vector<const Point*> points(history.begin(), history.end());
  std::erase_if(points, [&](const Point* point) { return run_with(*point, metric) == nullptr; });
  const std::span<const Point* const> level = since_accepted(points);
  const std::size_t count = std::min(level.size(), records_of_a_level);
  return {typical_run(level.last(count), metric), typical_run(level.first(count), metric)};
}

// `chances` is how many runs could each raise a false alarm.
bool is_clear_change(const Measurement& before, const Measurement& now, OfAnswers kind,
                     std::size_t chances) {
  const auto times = static_cast<double>(chances);
  if (kind == OfAnswers::mean) return times * welch_p(before, now) < risk_for_means;
  const Proportion a = proportion_of(before);
  const Proportion b = proportion_of(now);
  return times * std::min(fisher_p(a, b), fisher_p(b, a)) < risk_for_counts;
}

Finding judge_run(const Pairing& pair, const Result& run, const Result* base,
                  std::string_view metric, const AppliedLimit& applied, const Rules& rules) {
  const Measurement& now = *find_metric(run, metric);
  const OfAnswers kind = info_of(rules.metrics, metric).of_answers;
  Finding finding = finding_for(*pair.id, run, metric, rules);
  finding.value = now.value;
  bool is_clear = true;
  if (base != nullptr) {
    const Measurement& before = *find_metric(*base, metric);
    finding.baseline = before.value;
    finding.baseline_source = source_of(*base, metric);
    is_clear = !needs_baseline(applied.limit.kind) ||
               is_clear_change(before, now, kind, pair.run->runs.size());
    if (finding.text) {
      CountedAnswers counted = std::get<CountedAnswers>(*finding.text);
      counted.before = proportion_of(before);
      finding.text = std::make_shared<const TextEvidence>(std::move(counted));
    }
  }
  if (kind == OfAnswers::mean)
    finding.text = std::make_shared<const TextEvidence>(AveragedAnswers{now.n});
  const double excess = excess_of(now, applied, finding.baseline);
  // Validity has been judged run by run.
  const bool breaks = excess > 0 && is_clear && applied.rule->severity != Severity::invalid;
  if (breaks) {
    finding.blocking = applied.rule->severity == Severity::fail;
    finding.status = finding.blocking ? Status::fail : Status::warn;
    finding.excess = excess;
  }
  finding.reason = Compared{.cited = cite(applied, run, breaks), .beyond_noise = is_clear};
  return finding;
}

}  // namespace

std::span<const Point* const> since_accepted(std::span<const Point* const> history) {
  std::size_t start = history.size();
  while (start > 0) {
    if (is_accepted(*history[--start])) break;
  }
  return history.subspan(start);
}

Finding judge_tally(const Pairing& pair, std::span<const Point* const> history,
                    std::string_view metric, std::span<const AppliedLimit> limits,
                    const Rules& rules, Inherited inherited) {
  const Bases bases = bases_in(history, metric);
  std::vector<Finding> findings;
  for (const Result* run : pair.run->runs) {
    if (!run->metrics.contains(metric)) continue;
    // Of findings that are as bad, the first speaks, so drift comes last.
    for (const bool is_drift : {false, true}) {
      for (const AppliedLimit& applied : limits) {
        if (applied.limit.is_drift != is_drift) continue;
        Finding& finding = findings.emplace_back(judge_run(
            pair, *run, is_drift ? bases.accepted : bases.recent, metric, applied, rules));
        if (is_drift) finding.excess = 0;
        if (!is_drift || inherited != Inherited::warns || !finding.blocking) continue;
        finding.status = Status::warn;
        finding.blocking = false;
      }
    }
  }
  return *std::ranges::min_element(findings, is_worse);
}

}  // namespace tokgate
