// The words with which a finding says what it rests on, and what to do about it.
#pragma once

#include "judge/metric_verdict.hpp"

namespace tokgate {

/// Fills in the rule, the limit, the message and the advice.
void give_reasons(Finding& finding, const Comparison& comparison, const AppliedLimit& applied,
                  const LimitVerdict& verdict, const Strictness& strictness);

/// How large a change the check could have caught; empty unless that is well above a limit.
std::string sensitivity_note(std::span<const Finding> findings, const CaseKeys& keys);

/// Empty if the noise between runs is known well enough for every comparison that can fail.
std::string unknown_noise_note(std::span<const Comparison> comparisons, bool has_records);

}  // namespace tokgate
