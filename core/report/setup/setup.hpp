// What the commands about policies and plugins print.
#pragma once

#include "model/plugin_project.hpp"
#include "model/suggestion.hpp"
#include "policy/governance.hpp"
#include "report/common/style.hpp"
#include "verify/verify.hpp"

namespace tokgate {

/// `shipped_folder` is where an installation has its policies.
std::string validation_text(const Policy& policy, std::span<const Warning> warnings,
                            std::string_view shipped_folder, const Style& style);
std::string governance_text(const GovernedCases& cases, std::span<const Warning> warnings,
                            const Style& style);
std::string governance_json(const GovernedCases& cases, const Policy& policy,
                            std::span<const Warning> warnings);
std::string suggested_text(const Suggestion& suggestion, const std::string& output,
                           const Style& style);

std::string plugins_text(const Plugins& plugins, const Style& style);
std::string plugins_json(const Plugins& plugins);
/// `prefix` is the installation's.
std::string started_text(const PluginProject& project, const std::string& prefix,
                         const Style& style);
/// `listing` is what the draft reads.
std::string drafted_text(const PluginProject& project, const std::string& listing,
                         const Style& style);
std::string verified_text(const Verified& verified, const Style& style);

}  // namespace tokgate
