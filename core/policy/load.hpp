#pragma once

#include <string>

#include "disk/tree.hpp"
#include "policy/policy.hpp"

namespace tokgate {

inline constexpr std::size_t max_policy_mib = 16;

/// `name` is a policy in `shipped_folder`, or else a path in `tree`.
Policy load_policy(const std::string& name, const std::string& shipped_folder,
                   const Tree& tree = disk());

}  // namespace tokgate
