// How every kind of report words a finding.
#pragma once

#include <string>
#include <string_view>

#include "model/finding.hpp"

namespace tokgate {

/// "13.06 tok/s"; a count or a ratio has no unit to show.
std::string quantity_text(double value, std::string_view unit);

/// A share with no sign, such as "2.4%".
std::string size_text(double share);

/// "decode_tps 14.38 -> 13.06 tok/s (-9.2%), beyond max_drop 5%"; empty if it has no metric.
std::string headline(const Finding& finding);

}  // namespace tokgate
