#pragma once

#include <functional>
#include <string>

#include "policy/policy.hpp"

namespace tokgate {

/// Gives the policy that a file extends: the name as written there, and where.
using ParentPolicy = std::function<Policy(const std::string& name, const Source& source)>;

/// A checked policy from the YAML in `text`, on top of the one that it extends.
Policy parse_policy(const std::string& text, const std::string& file, const ParentPolicy& parent);

}  // namespace tokgate
