// What a GitHub Actions runner reads from a step.
#pragma once

#include <string>

#include "report/verdict/reports.hpp"

namespace tokgate {

/// Workflow commands, worst first. A step may have ten of each level, so the last counts the rest.
std::string github_annotations(const Report& report, const Style& style);

/// `name=value` lines: the verdict, the count of each status, and `warnings`.
std::string github_outputs(const Report& report);

}  // namespace tokgate
