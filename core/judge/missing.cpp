#include "judge/missing.hpp"

#include <algorithm>
#include <utility>

#include "base/ranges.hpp"
#include "judge/tallies.hpp"
#include "match/pooling.hpp"

namespace tokgate {
namespace {

// Of the rules that gated the metric, one that does more than warn, if any does. May be null.
const Rule* rule_for(const Pairing& pair, std::string_view metric, const Rules& rules) {
  const std::vector<AppliedLimit> limits =
      rules.limits(*pair.id, metric, run_with(*newest_with(pair.history, metric), metric));
  for (const AppliedLimit& applied : limits) {
    if (applied.rule->severity != Severity::warn) return applied.rule;
  }
  return limits.empty() ? nullptr : limits.front().rule;
}

// Without a metric and a rule, it is about a case of which nothing is gated.
Finding missing(const Pairing& pair, std::string_view metric, const Rule* rule,
                const Rules& rules) {
  const Point& level = metric.empty() ? *pair.history.back() : *newest_with(pair.history, metric);
  const Result& recorded = metric.empty() ? *level.runs.front() : *run_with(level, metric);
  const bool whole_case = pair.run == nullptr;
  Finding finding = finding_for(*pair.id, recorded, metric, rules);
  finding.status = Status::missing;
  finding.blocking = rules.policy.on_missing == Reaction::fail &&
                     (whole_case || (rule != nullptr && rule->severity != Severity::warn));
  finding.baseline_source = finding.source;
  if (!whole_case) finding.source = pair.run->runs.front()->source;
  if (const auto before = estimate(level, metric)) finding.baseline = before->value;
  finding.reason = Unpaired{whole_case, rule == nullptr ? "" : rule->name};
  return finding;
}

Finding in_older_runs(Finding finding) {
  std::get<Unpaired>(finding.reason).is_in_older_runs = true;
  return finding;
}

bool never_has(const Point& point, std::string_view metric) {
  return std::ranges::all_of(
      point.runs, [&](const Result* run) { return matches_any(run->unprinted, metric); });
}

}  // namespace

std::set<std::string_view> due_metrics(std::span<const Point* const> history) {
  std::set<std::string_view> due;
  for (const Point* point : since_accepted(history)) {
    for (const Result* run : point->runs) {
      for (const auto& entry : run->metrics) due.insert(entry.first);
    }
  }
  return due;
}

std::vector<Finding> missing_case(const Pairing& pair, const Rules& rules) {
  std::vector<Finding> findings;
  if (rules.policy.on_missing == Reaction::ignore) return findings;
  for (const std::string_view metric : metrics_of(*pair.history.back())) {
    const Rule* rule = rules.is_of_answers(metric) ? nullptr : rule_for(pair, metric, rules);
    if (rule != nullptr) findings.push_back(missing(pair, metric, rule, rules));
  }
  if (findings.empty()) findings.push_back(missing(pair, {}, nullptr, rules));
  return findings;
}

std::vector<Finding> missing_metrics(const Pairing& pair, std::span<const Point* const> history,
                                     const Rules& rules, Unprinted& unprinted) {
  const auto is_of_answers = [&](std::string_view metric) { return rules.is_of_answers(metric); };
  const Result& run = *pair.run->runs.front();
  // Lost text is one loss, and short answers have fewer metrics than long ones.
  bool is_text_settled =
      rules.policy.same_output || std::ranges::any_of(metrics_of(*pair.run), is_of_answers);
  std::vector<Finding> findings;
  for (const std::string_view metric : due_metrics(history)) {
    const Rule* rule = run_with(*pair.run, metric) ? nullptr : rule_for(pair, metric, rules);
    if (rule == nullptr || (is_of_answers(metric) && std::exchange(is_text_settled, true)))
      continue;
    const bool is_other_layout =
        run_with(*newest_with(history, metric), metric)->layout != run.layout;
    if (never_has(*pair.run, metric) || (is_of_answers(metric) && is_other_layout)) {
      if (unprinted.metrics.empty()) unprinted.first = run.source;
      unprinted.metrics.emplace(metric);
    } else if (rules.policy.on_missing != Reaction::ignore) {
      findings.push_back(missing(pair, metric, rule, rules));
    }
  }
  return findings;
}

std::vector<Finding> missing_from_newest_build(const Pairing& pair, const Rules& rules) {
  return mapped(missing_case({pair.id, nullptr, pair.history}, rules), in_older_runs);
}

std::vector<Finding> missing_from_newest_run(const Pairing& pair,
                                             std::span<const Point* const> history,
                                             const Rules& rules) {
  if (history.empty() || rules.policy.on_missing == Reaction::ignore) return {};
  const std::vector<Point> newest = newest_runs(*pair.run);
  // Averaged runs don't show which of them lacked a metric.
  if (newest.empty() || history.back()->runs.size() >= max_runs_kept) return {};
  std::vector<Finding> findings;
  for (const std::string_view metric : metrics_of(*pair.run)) {
    const auto has_it = [&](const Result* run) { return run->metrics.contains(metric); };
    const auto lacking = std::ranges::find_if(newest, [&](const Point& point) {
      return std::ranges::none_of(point.runs, has_it) && !never_has(point, metric);
    });
    // Where only some of the recorded runs have it, it comes and goes.
    if (lacking == newest.end() || rules.is_of_answers(metric) ||
        !std::ranges::all_of(history.back()->runs, has_it))
      continue;
    if (const Rule* rule = rule_for(pair, metric, rules))
      findings.push_back(
          in_older_runs(missing({pair.id, &*lacking, pair.history}, metric, rule, rules)));
  }
  return findings;
}

}  // namespace tokgate
