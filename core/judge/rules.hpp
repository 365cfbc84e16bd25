// Holding one figure against one limit, for the validity check and the speed verdict alike.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/catalog.hpp"
#include "model/finding.hpp"
#include "policy/limits.hpp"

namespace tokgate {

inline const EngineSettings no_engine_settings;

struct Rules {
  const Policy& policy;
  const Catalog& metrics;
  const EngineSettings& engine_settings = no_engine_settings;

  std::vector<AppliedLimit> limits(const Case& id, std::string_view metric,
                                   const Result* run = nullptr) const {
    return limits_for(naming(metric), id, info_of(metrics, metric).better, run);
  }

  const RuleIndex& naming(std::string_view metric) const {
    auto found = by_metric.find(metric);
    if (found == by_metric.end())
      found = by_metric.emplace(metric, rules_naming(policy, metric)).first;
    return found->second;
  }

  bool is_of_answers(std::string_view metric) const {
    return info_of(metrics, metric).of_answers != OfAnswers::none;
  }

  /// Remembered, since every case asks about the same few metrics.
  mutable std::map<std::string, RuleIndex, std::less<>> by_metric{};
};

/// How far `value` is beyond `limit`, as a share of the bound or the baseline: positive if it
/// breaks it. Nothing if the limit needs a baseline and there is none.
std::optional<double> excess_over(const Limit& limit, double value, std::optional<double> baseline);

/// The same, but a share of too few answers breaks no limit.
double excess_of(const Measurement& figures, const AppliedLimit& applied,
                 std::optional<double> baseline);

/// A share with its `n`, as counts.
Proportion proportion_of(const Measurement& share);

Citation cite(const AppliedLimit& applied, const Result& run, bool is_broken);

/// A finding about `metric` in `run`, with no figures or status yet.
Finding finding_for(const Case& id, const Result& run, std::string_view metric, const Rules& rules);

}  // namespace tokgate
