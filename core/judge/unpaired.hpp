#pragma once

#include "judge/gate.hpp"

namespace tokgate {

/// Gives `new` and `missing` findings the nearest case of the other side, how that differs, and
/// the command that would settle it.
void advise_on_unpaired(Report& report, const Matching& matching, const Setting& setting);

}  // namespace tokgate
