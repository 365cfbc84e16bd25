#pragma once

#include <vector>

#include "policy/nodes.hpp"
#include "policy/policy.hpp"

namespace tokgate {

std::vector<CapacityGoal> parse_capacity(const Yaml& list, const NodeReader& reader);

}  // namespace tokgate
