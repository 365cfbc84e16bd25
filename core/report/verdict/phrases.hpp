// How every kind of report words a finding.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/common/figures.hpp"
#include "report/verdict/reasons.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {

/// "decode_tps 14.38 -> 13.06 tok/s (-9.2%), beyond max_drop 5%"; empty if it has no metric.
std::string headline(const Finding& finding);

/// False if it is about a case or a run as a whole.
bool has_figures(const Finding& finding);

/// The first thing to say of a finding, and the rest.
std::string lead_of(const Finding& finding);
std::string rest_of(const Finding& finding);
/// Both, as sentences.
std::string story_of(const Finding& finding);
/// The same, but with its metric even if it is about the whole case.
std::string message_of(const Worded& words);

/// Empty where a rule is beside the point: for a case that is new or missing as a whole.
std::string rule_of(const Finding& finding);
/// Why a run is invalid, in a few words.
std::string invalid_text(const Finding& finding);

/// The commands that would settle it.
std::vector<Step> steps_for(const Finding& finding);

using Findings = std::vector<const Finding*>;

/// With one finding for a case that is new or missing as a whole, not one for each metric.
Findings distinct(const Report& report);

/// "1 failed, 9 passed".
std::string tally(const Findings& findings);
std::string outcome_text(const Report& report, const Findings& findings);

/// What goes before the tally where `ab` ended undecided; else empty.
std::string undecided_text(const Report& report);

/// "decode_tps -1.2% (-2.0% to -0.4%) over 40 cases: within max_drop 5%".
std::string overall_text(const Overall& suite);

/// Its notes, and one on the metrics that no rule gates.
std::vector<std::string> notes_of(const Report& report);

/// "policy default, against baselines/main".
std::string setting_text(const Report& report);

/// With its place and its advice.
std::string error_text(const Error& error);

/// The same in every run, whatever other cases there are.
std::string fingerprint_of(const Case& id);

/// From the top of the repository; just its name if it lies outside.
std::string repository_path(const std::string& file, const Style& style);

std::string uppercase(std::string_view word);

inline constexpr std::string_view remedy_title = "If this change is deliberate";

}  // namespace tokgate
