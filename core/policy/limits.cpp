#include "policy/limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/wording.hpp"

namespace tokgate {
namespace {

bool names_metric(const Rule& rule, std::string_view metric) {
  return std::any_of(rule.metrics.begin(), rule.metrics.end(),
                     [&](const MetricGlob& entry) { return glob_matches(entry.glob, metric); });
}

bool can_replace(const Rule& later, const Rule& earlier) {
  return earlier.severity != Severity::invalid || earlier.name == later.name;
}

}  // namespace

std::string to_text(const Limit& limit) {
  const std::string_view name = limit_names.at(static_cast<std::size_t>(limit.kind));
  return limit.is_share ? fmt::format("{} {:.6g}%", name, 100 * limit.amount)
                        : fmt::format("{} {:.12g}", name, limit.amount);
}

std::vector<AppliedLimit> limits_for(const Policy& policy, const Case& id, std::string_view metric,
                                     Better better) {
  std::vector<AppliedLimit> applied;
  for (const Rule& rule : policy.rules) {
    if (!names_metric(rule, metric) || !selects(rule.where, id)) continue;
    if (rule.limits.empty()) {
      std::erase_if(applied,
                    [&](const AppliedLimit& earlier) { return can_replace(rule, *earlier.rule); });
    }
    for (Limit limit : rule.limits) {
      if (limit.kind == LimitKind::max_worse) {
        if (better == Better::unknown) continue;
        limit.kind = better == Better::higher ? LimitKind::max_drop : LimitKind::max_rise;
      }
      const Rule* failing = nullptr;
      std::erase_if(applied, [&](const AppliedLimit& earlier) {
        const bool replaced = earlier.limit.kind == limit.kind && can_replace(rule, *earlier.rule);
        if (replaced && earlier.rule->severity == Severity::fail) failing = earlier.rule;
        return replaced;
      });
      if (rule.severity != Severity::off) applied.push_back({&rule, limit, failing});
    }
  }
  return applied;
}

bool declares_all(const Catalog& metrics, const Policy& policy) {
  return std::all_of(policy.rules.begin(), policy.rules.end(), [&](const Rule& rule) {
    return std::all_of(rule.metrics.begin(), rule.metrics.end(), [&](const MetricGlob& entry) {
      return std::any_of(metrics.begin(), metrics.end(), [&](const auto& metric) {
        return glob_matches(entry.glob, metric.first);
      });
    });
  });
}

void check_metrics(const Policy& policy, const Catalog& metrics) {
  for (const Rule& rule : policy.rules) {
    const bool asks_worse =
        std::any_of(rule.limits.begin(), rule.limits.end(),
                    [](const Limit& limit) { return limit.kind == LimitKind::max_worse; });
    for (const MetricGlob& entry : rule.metrics) {
      bool known = false;
      bool directed = false;
      for (const auto& [name, info] : metrics) {
        if (!glob_matches(entry.glob, name)) continue;
        known = true;
        directed = directed || info.better != Better::unknown;
      }
      if (!known) {
        throw Error(
            entry.source,
            fmt::format("neither a plugin nor the input declares a metric '{}'", entry.glob),
            suggest(entry.glob, keys_of(metrics)));
      }
      if (asks_worse && !directed) {
        throw Error(
            entry.source,
            fmt::format("'max_worse' needs to know which way is better for '{}', and nothing says",
                        entry.glob),
            "use 'max_drop' or 'max_rise'");
      }
    }
  }
}

std::vector<Warning> idle_rules(const Policy& policy, std::span<const Result* const> results) {
  std::vector<Warning> warnings;
  for (const Rule& rule : policy.rules) {
    if (rule.shipped) continue;
    const auto selected = [&](const Result* result) { return selects(rule.where, result->id); };
    const auto governed = [&](const Result* result) {
      return selected(result) &&
             std::any_of(result->metrics.begin(), result->metrics.end(),
                         [&](const auto& entry) { return names_metric(rule, entry.first); });
    };
    if (std::none_of(results.begin(), results.end(), selected)) {
      warnings.push_back({fmt::format("the rule '{}' does nothing: where {} matches no case",
                                      rule.name, to_text(rule.where)),
                          rule.source});
    } else if (rule.severity != Severity::off &&
               std::none_of(results.begin(), results.end(), governed)) {
      warnings.push_back(
          {fmt::format("the rule '{}' does nothing: none of its cases has its metrics", rule.name),
           rule.source});
    }
  }
  return warnings;
}

}  // namespace tokgate
