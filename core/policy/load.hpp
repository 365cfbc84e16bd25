#pragma once

#include <string>

#include "policy/policy.hpp"

namespace tokgate {

/// `name` is a policy in `shipped_folder`, or else a path.
Policy load_policy(const std::string& name, const std::string& shipped_folder);

}  // namespace tokgate
