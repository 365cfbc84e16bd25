// Which limits of a policy govern a metric of a case.
#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "model/catalog.hpp"
#include "policy/policy.hpp"
#include "policy/rule_index.hpp"

namespace tokgate {

/// In the order of Severity.
inline constexpr std::array<std::string_view, 4> severity_names{"fail", "warn", "invalid", "off"};

/// How much wider than a limit on one change the limit on drift is, where nobody chose it.
inline constexpr double drift_allowance = 1.5;

struct AppliedLimit {
  const Rule* rule;
  Limit limit;                    ///< max_worse and max_drift have become a drop or a rise.
  const Rule* softens = nullptr;  ///< The failing rule whose place it took.
};

/// Whether it is a limit on change that can fail.
inline bool gates_change(const AppliedLimit& applied) {
  return needs_baseline(applied.limit.kind) && applied.rule->severity == Severity::fail;
}

/// The rules whose `metric` matches.
RuleIndex rules_naming(const Policy& policy, std::string_view metric);

/// Of those, for each kind of limit the last matching rule, and every `invalid` rule that no later
/// rule of the same name replaces. A tighter `warn` rule leaves a failing limit in place. Without
/// `run`, the conditions on what was measured are taken to hold.
std::vector<AppliedLimit> limits_for(const RuleIndex& rules, const Case& id, Better better,
                                     const Result* run = nullptr);

/// Whether the rule's `metric`, `where` and conditions all match.
bool applies_to(const Rule& rule, const Result& run, std::string_view metric);

/// Throws if a rule names a metric that nothing declares, or asks what is worse for one that has
/// no direction.
void check_metrics(const Policy& policy, const Catalog& metrics);

/// Warnings for the user's own rules that govern nothing in `results`.
std::vector<Warning> idle_rules(const Policy& policy, std::span<const Result* const> results);

/// The same for its capacities alone.
std::vector<Warning> idle_capacities(const Policy& policy, std::span<const Result* const> results);

}  // namespace tokgate
