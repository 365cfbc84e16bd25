// How every report words a figure.
#pragma once

#include <string>

#include "model/history_summary.hpp"

namespace tokgate {

/// A share with no sign, such as "2.4%".
std::string size_text(double share);

/// "41.2 -> 38.9 at commit b, after commit a".
std::string change_point_text(const ChangePoint& change_point, const Timeline& timeline);

/// What would find the commit behind it. Empty unless its two sides were recorded with commits.
std::vector<std::string> bisect_command_for(const ChangePoint& change_point,
                                            const Timeline& timeline, const Case& id);

/// "a=1, b=2".
std::string fields_text(const Fields& fields);

}  // namespace tokgate
