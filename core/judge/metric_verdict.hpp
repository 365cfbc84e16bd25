#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "judge/limit_verdict.hpp"
#include "match/matching.hpp"

namespace tokgate {

/// The share of the risk of a false alarm that goes to the suite's means. Single cases get the
/// rest.
inline constexpr double overall_share = 0.2;

/// One gated metric of a valid run.
struct Comparison {
  const Pairing& pair;
  std::string_view metric;
  std::vector<AppliedLimit> limits;  ///< At least one.
  Evidence evidence;
};

/// `history` is the part of the pair's history that can be believed. It has no level yet.
Evidence evidence_for(const Pairing& pair, std::span<const Point* const> history,
                      std::string_view metric);

/// Whether noise alone could make it fail. Those share the risk of a false alarm.
bool can_fail_by_chance(std::span<const AppliedLimit> limits, const Evidence& evidence);

struct Strictness {
  std::size_t comparisons = 1;
  double looks = 1;  ///< How many independent chances to fail each comparison gets.
  Inherited inherited = Inherited::fails_as_drift;
  bool is_overall = false;
  std::size_t max_runs = 0;
  /// The share of a run's variance that all runs of this job have in common.
  double shared_luck = 0;

  /// Bonferroni's correction. A lone comparison has no suite to share with.
  double risk() const {
    const double share = is_overall ? overall_share : comparisons > 1 ? 1 - overall_share : 1;
    return significance_level * share / (static_cast<double>(comparisons) * looks);
  }
};

StepLimits step_limits(std::span<const AppliedLimit> limits, double risk);

/// Gives the evidence its level, which depends on what would have failed at this strictness.
void find_level(Comparison& comparison, const Strictness& strictness);

/// Whether the limit is on the direction that is worse for the metric.
bool guards(const AppliedLimit& applied, std::span<const AppliedLimit> all, Better better);

/// The finding, with the worst status of its limits. Call `find_level` first.
Finding judge_metric(const Comparison& comparison, const Rules& rules,
                     const Strictness& strictness);

}  // namespace tokgate
