#include "cli/checking.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/publish.hpp"
#include "disk/writing.hpp"

namespace tokgate {
namespace {

ExitCode code_for_bisect(const Report& report) {
  if (std::ranges::any_of(report.findings, is_in_baseline)) return exit_bisect_abort;
  bool unknown = report.error.has_value();
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::fail || finding.status == Status::invalid) return exit_failed;
    unknown = unknown || finding.blocking ||
              (finding.status == Status::inconclusive && is_gating(finding));
  }
  return unknown ? exit_bisect_skip : exit_passed;
}

}  // namespace

CheckOptions check_options(const Arguments& arguments) {
  refuse_together(arguments, {{option::baseline, option::no_baseline},
                              {option::baseline_ref, option::no_baseline},
                              {option::warn_exit_code, option::bisect}});
  return {.runs = arguments.operands,
          .commit = arguments.value(option::commit),
          .has_target = arguments.has(option::from_ref),
          .no_baseline = arguments.has(option::no_baseline),
          .bisect = arguments.has(option::bisect),
          .plots = wants_plots(arguments)};
}

TargetOptions target_options(const Arguments& arguments, Step recording) {
  require_with(arguments, {option::approved, option::label}, option::from_ref);
  const bool uses_baseline = !recording.command.empty() && !arguments.has(option::no_baseline);
  return {arguments.value(option::from_ref), arguments.value(option::label),
          arguments.has(option::approved),   uses_baseline,
          arguments.has(option::bisect),     std::move(recording)};
}

std::string reason_to_accept(const Arguments& arguments) {
  if (arguments.has(option::accept) && sdk::trim(arguments.value(option::accept)).empty())
    throw Error("--accept has no reason", "say why the change is intended");
  return arguments.value(option::accept);
}

void write_path(const Recorded& done, const Arguments& arguments) {
  if (arguments.has(option::path_file))
    replace_file(arguments.value(option::path_file),
                 done.path.empty() || done.is_repeat ? "" : done.path + "\n");
}

ExitCode publish_check(const Report& report, const Arguments& arguments) {
  const ExitCode code = publish(report, arguments);
  return arguments.has(option::bisect) ? code_for_bisect(report) : code;
}

}  // namespace tokgate
