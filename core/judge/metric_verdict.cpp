#include "judge/metric_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judge/statistics.hpp"
#include "model/wording.hpp"

namespace tokgate {
namespace {

struct Figures {
  Estimate current;
  std::optional<Estimate> baseline{};
  Change change{};
};

bool is_drastic(const Figures& figures) {
  if (!figures.baseline || figures.baseline->value <= 0) return false;
  const double ratio = figures.current.value / figures.baseline->value;
  return ratio <= 0.5 || ratio >= 2;
}

// Whether the value moved away from what the limit guards against, by more than the limit allows.
bool is_improvement(Limit limit, const Figures& figures, Better better) {
  const bool guards_drop = limit.kind == LimitKind::max_drop;
  if (!figures.baseline || better == (guards_drop ? Better::lower : Better::higher)) return false;
  limit.kind = guards_drop ? LimitKind::max_rise : LimitKind::max_drop;
  return figures.change.beyond_noise &&
         excess_over(limit, figures.current.value, figures.baseline->value) > 0;
}

Status status_under(const AppliedLimit& applied, double excess, const Figures& figures,
                    Better better) {
  const bool on_change = needs_baseline(applied.limit.kind);
  const Severity severity = applied.rule->severity;
  // Validity has been judged run by run.
  if (severity == Severity::invalid) return Status::pass;
  if (excess <= 0) {
    // With no direction from anyone, a rule that fails on a drop is taken to mean that more is
    // better.
    const bool directed =
        better != Better::unknown || (severity == Severity::fail && !applied.rule->shipped);
    return on_change && directed && is_improvement(applied.limit, figures, better)
               ? Status::improved
               : Status::pass;
  }
  if (on_change && !figures.change.beyond_noise && !is_drastic(figures))
    return Status::inconclusive;
  return severity == Severity::warn ? Status::warn : Status::fail;
}

std::string basis_of(const Figures& figures) {
  const Change& change = figures.change;
  if (change.noise == Noise::none)
    return "No samples or deviation to go by, so the limit alone decides.";
  const char* source = change.noise == Noise::runs      ? "the spread between runs"
                       : change.noise == Noise::samples ? "the samples"
                                                        : "the printed deviation";
  const std::string range =
      change.interval ? fmt::format("95% interval {} to {}", percent_text(change.interval->low),
                                    percent_text(change.interval->high))
                      : "Noise judged";
  return fmt::format("{}, from {}{}.", range, source,
                     change.noise_of_one_side ? " of one side" : "");
}

void require_one_unit(const Finding& finding, const Result& run, const Result& recorded) {
  const std::string& unit = run.metrics.at(finding.metric).unit;
  const std::string& before = recorded.metrics.at(finding.metric).unit;
  if (unit.empty() || before.empty() || unit == before) return;
  throw Error(finding.source,
              fmt::format("{} is in {} here, but in {} at {}", finding.metric, unit, before,
                          to_text(finding.baseline_source)),
              "print it in the same unit, or record the baseline anew");
}

void describe(Finding& finding, const AppliedLimit& applied, const Figures& figures,
              const Result& run) {
  finding.rule = applied.rule->name;
  finding.limit = to_text(applied.limit);
  const bool broken = finding.status == Status::fail || finding.status == Status::warn;
  if (broken) finding.advice = explanation(*applied.rule, run);
  if (finding.status == Status::warn && applied.softens != nullptr) {
    finding.advice +=
        fmt::format("{}This rule only warns, and takes the place of '{}', which can fail.",
                    finding.advice.empty() ? "" : " ", applied.softens->name);
  }
  if (!figures.baseline || !needs_baseline(applied.limit.kind)) return;
  finding.message = basis_of(figures);
  if (broken && !figures.change.beyond_noise)
    finding.message += " Noise never excuses a halving or a doubling.";
  if (finding.status == Status::inconclusive) {
    constexpr double impractical = 100;
    const double runs = figures.change.runs_needed;
    finding.advice =
        runs < impractical
            ? fmt::format("Noise could explain it. About {} runs a side would settle it.", runs)
            : "Noise could explain it. It takes a quieter machine, or a wider limit, to settle it.";
  }
}

}  // namespace

std::optional<Finding> judge_metric(const Pairing& pair, std::string_view metric,
                                    std::span<const AppliedLimit> limits, const Rules& rules) {
  const std::optional<Estimate> current = estimate(*pair.run, metric);
  if (!current || limits.empty()) return std::nullopt;
  const Result& run = *run_with(*pair.run, metric);
  Finding finding = finding_for(*pair.id, run, metric, rules);
  finding.value = current->value;
  Figures figures{*current};
  if (const Point* level = level_of(pair.history, metric)) {
    figures.baseline = estimate(*level, metric);
    finding.baseline_source = source_of(*run_with(*level, metric), metric);
    require_one_unit(finding, run, *run_with(*level, metric));
  }
  if (figures.baseline) {
    figures.change = change_between(*figures.baseline, *current);
    finding.baseline = figures.baseline->value;
    finding.change = figures.change.relative;
    finding.interval = figures.change.interval;
    finding.noise = figures.change.noise;
  }

  const auto guards = [&](LimitKind kind) {
    return std::any_of(limits.begin(), limits.end(),
                       [&](const AppliedLimit& applied) { return applied.limit.kind == kind; });
  };
  const Better better = info_of(rules.metrics, metric).better;
  // A metric that must stay where it is can't improve.
  const bool pinned =
      better == Better::unknown && guards(LimitKind::max_drop) && guards(LimitKind::max_rise);
  const AppliedLimit* decisive = &limits.front();
  for (const AppliedLimit& applied : limits) {
    const std::optional<double> excess =
        excess_over(applied.limit, current->value, finding.baseline);
    Finding under{.status = excess ? status_under(applied, *excess, figures, better) : Status::new_,
                  .excess = excess.value_or(0)};
    if (pinned && under.status == Status::improved) under.status = Status::pass;
    under.blocking =
        under.status == Status::fail ||
        (under.status == Status::inconclusive && applied.rule->severity == Severity::fail &&
         rules.policy.on_inconclusive == Reaction::fail);
    if (&applied != &limits.front() && !is_worse(under, finding)) continue;
    decisive = &applied;
    finding.status = under.status;
    finding.blocking = under.blocking;
    finding.excess = under.excess;
  }
  describe(finding, *decisive, figures, run);
  if (finding.status == Status::new_) {
    finding.whole_case = pair.history.empty();
    finding.message = finding.whole_case ? "The baseline doesn't have this case."
                                         : "The baseline has the case, but not this metric.";
  }
  return finding;
}

}  // namespace tokgate
