#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/selector.hpp"

namespace tokgate {

/// The fewest selectors, more or less, that select this case and no other of `recorded`. They
/// start with `keys`. Nothing if no glob can tell it from another.
std::optional<std::vector<Selector>> selectors_for(const Case& id,
                                                   std::span<const std::string> keys,
                                                   std::span<const Case* const> recorded);

}  // namespace tokgate
