// Cases that a file has only from an older build, since a tool appended to it.
#pragma once

#include <set>

#include "match/matching.hpp"

namespace tokgate {

/// Those that the file's newest build didn't run, although it ran other cases again. One that had
/// fallen behind in the baseline already is no news.
std::set<const Pairing*> left_behind(const Matching& matching);

}  // namespace tokgate
