// Writing the reports that --report asks for.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "model/finding.hpp"
#include "report/listing/listing.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {

/// Before `command` starts. Throws if an option about its output is malformed, or a report would
/// overwrite an input. A verdict's reports then say `error` until it is reached, so that a command
/// that is killed leaves no old pass.
void prepare_reports(std::string_view command, const Arguments& arguments);

/// Where the reports go. Standard output is the empty name.
std::vector<std::string> output_files(const Arguments& arguments);

/// Whether a --report draws curves and histories, which take time to work out.
bool wants_plots(const Arguments& arguments);

/// Writes the reports, tells GitHub Actions if it runs there, and gives the verdict's exit code.
ExitCode publish(const Report& report, const Arguments& arguments);

/// What a command without a verdict can write, by the kind of report.
using Views = std::map<std::string_view, std::function<std::string(const Style&)>>;

void publish(const Views& views, const Arguments& arguments);
void publish(Listing listing, const Arguments& arguments);

/// Prints the error, and puts it in every report that `words` ask for, so that none is left over
/// from an earlier run. The words may be what was wrong.
void publish_error(const Error& error, const std::vector<std::string>& words);

}  // namespace tokgate
