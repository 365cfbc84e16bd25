// Where a command finds its plugins and its policy.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "disk/tree.hpp"
#include "host/plugins.hpp"
#include "policy/policy.hpp"

namespace tokgate {

inline constexpr const char* local_policy = "tokgate.yaml";

/// The installation's plugins, then those of TOKGATE_PLUGIN_PATH, then those of --plugin-dir.
std::vector<PluginPlace> plugin_places(const Arguments& arguments);

/// That of --policy, else the local one, else `default`; with what --files says.
Policy policy_for(const Arguments& arguments, const Tree& tree);

/// Of a file that looks like the local policy, and isn't used.
std::vector<Warning> overlooked_policies(const Arguments& arguments, const Tree& tree);

/// What to try when nothing names a baseline.
std::string how_to_name_a_baseline(const Arguments& arguments);

}  // namespace tokgate
