// How every kind of report words a finding.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/reports.hpp"

namespace tokgate {

/// "13.06 tok/s"; a count or a ratio has no unit to show.
std::string quantity_text(double value, std::string_view unit);

/// A share with no sign, such as "2.4%".
std::string size_text(double share);

/// "decode_tps 14.38 -> 13.06 tok/s (-9.2%), beyond max_drop 5%"; empty if it has no metric.
std::string headline(const Finding& finding);

/// False if it is about a case or a run as a whole.
bool has_figures(const Finding& finding);

/// The first thing to say of a finding, and the rest.
std::string lead_of(const Finding& finding);
std::string detail_of(const Finding& finding);
/// Both, as sentences.
std::string story_of(const Finding& finding);
/// The same, but with its metric even if it is about the whole case.
std::string message_of(const Finding& finding);

/// The commands that would settle it.
std::vector<Step> steps_for(const Finding& finding);

/// "-11.3% to -7.1%"; empty if there is no useful interval.
std::string interval_text(const std::optional<Interval>& interval);

/// "41.2 -> 38.9 at commit b, after commit a".
std::string shift_text(const Shift& shift, const Timeline& timeline);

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

/// "a=1, b=2".
std::string fields_text(const Fields& fields);

/// The same in every run, whatever other cases there are.
std::string fingerprint_of(const Case& id);

/// From the top of the repository; just its name if it lies outside.
std::string repository_path(const std::string& file, const Style& style);

std::string uppercase(std::string_view word);

inline constexpr std::string_view remedy_title = "If this change is deliberate";

}  // namespace tokgate
