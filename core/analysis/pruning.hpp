#pragma once

#include <cstddef>
#include <set>

#include "judge/level.hpp"
#include "judge/rules.hpp"

namespace tokgate {

/// The remembered steps, and as many before them for the noise at a regression among those.
inline constexpr std::size_t records_in_use = 2 * remembered_steps + 1;

/// The `order` of every record that a verdict can rest on, and of each case's last `keep`.
std::set<std::size_t> records_needed(const History& baseline, const Rules& rules, std::size_t keep);

}  // namespace tokgate
