// Which cases are the points of one sweep over a load.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// What each case shares with the others of its sweep over the dimension `key`, which all have.
std::vector<Case> without_load(std::span<const Case* const> cases, const std::string& key);

}  // namespace tokgate
