// Writing the reports that --report asks for.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "model/finding.hpp"

namespace tokgate {

/// Throws if a --report is malformed, or would overwrite an input.
void check_report_targets(const Arguments& arguments);

/// Writes the reports, and gives the verdict's exit code.
ExitCode publish(const Report& report, const Arguments& arguments);

/// Prints the error, and puts it in every report that `words` ask for, so that none is left over
/// from an earlier run. The words may be what was wrong.
void publish_error(const Error& error, const std::vector<std::string>& words);

}  // namespace tokgate
