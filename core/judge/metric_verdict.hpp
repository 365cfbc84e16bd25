#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "judge/limit_verdict.hpp"
#include "judge/matching.hpp"

namespace tokgate {

/// One gated metric of a valid run.
struct Comparison {
  const Pairing& pair;
  std::string_view metric;
  std::vector<AppliedLimit> limits;  ///< At least one.
  Evidence evidence;
};

/// `history` is the part of the pair's history that can be believed.
Evidence evidence_for(const Pairing& pair, std::span<const Point* const> history,
                      std::string_view metric);

/// Whether noise alone could make it fail. Those share the risk of a false alarm.
bool is_chancy(const Comparison& comparison);

struct Strictness {
  std::size_t comparisons = 1;
  double looks = 1;  ///< How many independent chances to fail each comparison gets.
  bool blames_inherited = false;

  double risk() const { return lone_risk / (static_cast<double>(comparisons) * looks); }
};

/// The finding, with the worst status of its limits.
Finding judge_metric(const Comparison& comparison, const Rules& rules,
                     const Strictness& strictness);

}  // namespace tokgate
