#include "policy/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/wording.hpp"

namespace tokgate {
namespace {

bool names_metric(const Rule& rule, std::string_view metric) {
  return std::ranges::any_of(
      rule.metrics, [&](const MetricGlob& entry) { return glob_matches(entry.glob, metric); });
}

bool has_match(const MetricGlob& entry, const auto& metrics) {
  return std::ranges::any_of(
      metrics, [&](const auto& metric) { return glob_matches(entry.glob, metric.first); });
}

bool can_replace(const Rule& later, const Rule& earlier) {
  return earlier.severity != Severity::invalid || earlier.name == later.name;
}

bool has_limit(const Rule& rule, LimitKind kind) {
  return std::ranges::any_of(rule.limits, [&](const Limit& limit) { return limit.kind == kind; });
}

// A drop or a rise. Where the metric has no direction, the rule's other limit may give one.
std::optional<LimitKind> worse_way(const Rule& rule, Better better) {
  if (better != Better::unknown)
    return better == Better::higher ? LimitKind::max_drop : LimitKind::max_rise;
  const bool drop = has_limit(rule, LimitKind::max_drop);
  if (drop == has_limit(rule, LimitKind::max_rise)) return std::nullopt;
  return drop ? LimitKind::max_drop : LimitKind::max_rise;
}

bool is_same_kind(const Limit& earlier, const Limit& later) {
  return earlier.is_drift == later.is_drift &&
         (earlier.kind == later.kind || later.kind == LimitKind::max_drift);
}

// Whether `later` is a warning that is tighter than the failing limit `earlier`, which then stays.
// A share and an amount can't be compared, so there it stays too.
bool is_early_warning(const AppliedLimit& later, const AppliedLimit& earlier) {
  if (later.rule->severity != Severity::warn || earlier.rule->severity != Severity::fail)
    return false;
  if (later.limit.is_share != earlier.limit.is_share) return true;
  return later.limit.kind == LimitKind::min ? later.limit.amount > earlier.limit.amount
                                            : later.limit.amount < earlier.limit.amount;
}

bool conditions_hold(const Rule& rule, const Result& run) {
  const auto is_measured = [&](const MetricGlob& entry) { return has_match(entry, run.metrics); };
  return std::ranges::all_of(rule.if_measured, is_measured) &&
         std::ranges::none_of(rule.unless_measured, is_measured);
}

// A shipped limit on drift follows the user's limit on a single change: it is loosened in
// proportion, and only warns if that one does. Returns false if no limit on a single change is
// left, and the one on drift is then dropped too.
bool follow_step_limit(AppliedLimit& drift, std::span<const AppliedLimit> applied) {
  // A failing limit comes before the warning that adds to it.
  const auto step = std::ranges::find_if(applied, [&](const AppliedLimit& entry) {
    return entry.limit.kind == drift.limit.kind && !entry.limit.is_drift &&
           entry.rule->severity != Severity::invalid;
  });
  if (step == applied.end()) return false;
  if (step->rule->shipped) return true;
  const std::vector<Limit>& own = drift.rule->limits;
  const auto replaced = std::ranges::find_if(own, [&](const Limit& limit) {
    return limit.kind == step->limit.kind && limit.is_share == step->limit.is_share;
  });
  const bool loosens = replaced == own.end() || step->limit.amount > replaced->amount;
  if (loosens) {
    const double ratio = replaced == own.end() || replaced->amount == 0
                             ? drift_allowance
                             : drift.limit.amount / replaced->amount;
    drift.limit = {step->limit.kind, ratio * step->limit.amount, step->limit.is_share, true};
  }
  if (loosens || step->rule->severity == Severity::warn) drift.rule = step->rule;
  return true;
}

void require_declared(const MetricGlob& entry, const Catalog& metrics) {
  if (has_match(entry, metrics)) return;
  throw Error(entry.source,
              fmt::format("neither a plugin nor the input declares a metric '{}'", entry.glob),
              suggest(entry.glob, keys_of(metrics)));
}

}  // namespace

bool applies_to(const Rule& rule, const Result& run, std::string_view metric) {
  return names_metric(rule, metric) && selects(rule.where, run.id) && conditions_hold(rule, run);
}

RuleIndex rules_naming(const Policy& policy, std::string_view metric) {
  std::vector<const Rule*> rules;
  for (const Rule& rule : policy.rules) {
    if (names_metric(rule, metric)) rules.push_back(&rule);
  }
  return RuleIndex(rules);
}

std::vector<AppliedLimit> limits_for(const RuleIndex& rules, const Case& id, Better better,
                                     const Result* run) {
  std::vector<AppliedLimit> applied;
  for (const Rule* const naming : rules.selecting(id)) {
    const Rule& rule = *naming;
    if (run != nullptr && !conditions_hold(rule, *run)) continue;
    if (rule.limits.empty()) {
      std::erase_if(applied,
                    [&](const AppliedLimit& earlier) { return can_replace(rule, *earlier.rule); });
    }
    for (Limit limit : rule.limits) {
      limit.is_drift = limit.kind == LimitKind::max_drift;
      if (limit.kind == LimitKind::max_worse || limit.is_drift) {
        const std::optional<LimitKind> way = worse_way(rule, better);
        if (!way && rule.severity != Severity::off) continue;
        limit.kind = way.value_or(limit.kind);
      }
      const Rule* failing = nullptr;
      std::erase_if(applied, [&](const AppliedLimit& earlier) {
        const bool replaced = is_same_kind(earlier.limit, limit) &&
                              can_replace(rule, *earlier.rule) &&
                              !is_early_warning({&rule, limit}, earlier);
        if (replaced && earlier.rule->severity == Severity::fail) failing = earlier.rule;
        return replaced;
      });
      if (rule.severity != Severity::off) applied.push_back({&rule, limit, failing});
    }
  }
  for (auto entry = applied.begin(); entry != applied.end();) {
    const bool stays =
        !entry->limit.is_drift || !entry->rule->shipped || follow_step_limit(*entry, applied);
    entry = stays ? std::next(entry) : applied.erase(entry);
  }
  return applied;
}

void check_metrics(const Policy& policy, const Catalog& metrics) {
  for (const CapacityGoal& goal : policy.capacity) {
    for (const auto& [target, bound] : goal.within) {
      require_declared(target, metrics);
      if (info_of(metrics, target.glob).better == Better::unknown)
        throw Error(
            target.source,
            fmt::format("'{}' can't be a target: nothing says which way is better", target.glob),
            "name one latency or rate in full, such as ttft_ms.p99");
    }
  }
  for (const Rule& rule : policy.rules) {
    const bool asks_worse = has_limit(rule, LimitKind::max_worse);
    const bool asks_drift = has_limit(rule, LimitKind::max_drift) &&
                            rule.severity != Severity::off && !worse_way(rule, Better::unknown);
    for (const auto* globs : {&rule.metrics, &rule.if_measured, &rule.unless_measured}) {
      for (const MetricGlob& entry : *globs) require_declared(entry, metrics);
    }
    for (const MetricGlob& entry : rule.metrics) {
      const bool directed = std::ranges::any_of(metrics, [&](const auto& metric) {
        return metric.second.better != Better::unknown && glob_matches(entry.glob, metric.first);
      });
      if ((asks_worse || asks_drift) && !directed) {
        throw Error(entry.source,
                    fmt::format("'{}' needs to know which way is better for '{}', and nothing says",
                                asks_worse ? "max_worse" : "max_drift", entry.glob),
                    asks_worse ? "use 'max_drop' or 'max_rise'"
                               : "give the same rule either 'max_drop' or 'max_rise'");
      }
    }
  }
}

std::vector<Warning> idle_capacities(const Policy& policy, std::span<const Result* const> results) {
  std::vector<Warning> warnings;
  for (const CapacityGoal& goal : policy.capacity) {
    if (std::ranges::any_of(results, [&](const Result* result) {
          return result->capacity && field(result->id.dimensions, capacity_key) == goal.name;
        }))
      continue;
    warnings.push_back(
        {fmt::format("the capacity '{}' does nothing: no valid cases differ only in {}, and have "
                     "its targets' metrics with output_tps or request_rps",
                     goal.name, goal.over),
         goal.source});
  }
  return warnings;
}

std::vector<Warning> idle_rules(const Policy& policy, std::span<const Result* const> results) {
  std::vector<Warning> warnings = idle_capacities(policy, results);
  std::vector<const Rule*> own;
  for (const Rule& rule : policy.rules) {
    if (!rule.shipped) own.push_back(&rule);
  }
  const RuleIndex index(own);
  std::set<const Rule*> selecting;
  std::set<const Rule*> naming;
  std::set<const Rule*> governing;
  for (const Result* result : results) {
    for (const Rule* rule : index.selecting(result->id)) {
      selecting.insert(rule);
      if (!governing.contains(rule) && std::ranges::any_of(result->metrics, [&](const auto& entry) {
            return names_metric(*rule, entry.first);
          })) {
        naming.insert(rule);
        if (conditions_hold(*rule, *result)) governing.insert(rule);
      }
    }
  }
  for (const Rule* rule : own) {
    if (!selecting.contains(rule)) {
      warnings.push_back({fmt::format("the rule '{}' does nothing: where {} matches no case",
                                      rule->name, to_text(rule->where)),
                          rule->source});
    } else if (rule->severity != Severity::off && !governing.contains(rule)) {
      warnings.push_back(
          {fmt::format("the rule '{}' does nothing: none of its cases {}", rule->name,
                       naming.contains(rule) ? "meets its if_measured and unless_measured"
                                             : "has its metrics"),
           rule->source});
    }
  }
  return warnings;
}

}  // namespace tokgate
