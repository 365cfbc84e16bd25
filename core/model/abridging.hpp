#pragma once

#include <span>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// For each case, shorter values to show for some dimensions: a command line without the flags
/// that all have, and in place of a title that is only numbered, such as "#4. Test", those flags.
std::vector<Fields> abridged_values(std::span<const Case* const> cases);

}  // namespace tokgate
