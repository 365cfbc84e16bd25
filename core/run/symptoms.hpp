// What differs between the ends of a bisection, and whether a commit between them has it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "policy/policy.hpp"

namespace tokgate {

/// A figure that is clearly worse at the bad end.
struct Symptom {
  Case id;
  std::string metric;
  double change = 0;  ///< As a share, or a difference where the good end has 0.
};

/// The policy under which any clear loss in those metrics fails, and nothing else but an invalid
/// run. With `either_way` a gain does too.
Policy policy_for_metrics(Policy policy, std::span<const std::string> globs, bool either_way);

std::vector<Symptom> symptoms_in(const Report& ends);

/// Null if the report has no figures for it.
const Finding* finding_on(const Symptom& symptom, const Report& report);

enum class Health { good, bad, unclear };

/// Bad if a change is clearly there and is over `share` of its symptom. Good if every one is under
/// that, and clearly not the whole.
Health health_in(const Report& report, std::span<const Symptom> symptoms, double share);

}  // namespace tokgate
