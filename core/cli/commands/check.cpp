#include <fmt/format.h>

#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "gate/check.hpp"

namespace tokgate {
namespace {

constexpr Option no_baseline{"no-baseline", "",
                             "Apply only the rules that need no baseline, and let that pass"};

constexpr Option commit{"commit", "ID",
                        "The commit under test. Runs that were recorded for it are left out, so "
                        "that a retry isn't held against itself"};

constexpr Option bisect{
    "bisect", "",
    "For `git bisect run`: exit 125 to skip a commit that can't be judged, and 128 "
    "to stop if the policy or the baseline is at fault"};

ExitCode code_for_bisect(const Report& report) {
  bool unknown = report.error.has_value();
  for (const Finding& finding : report.findings) {
    if (is_in_baseline(finding)) return exit_bisect_abort;
  }
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::fail || finding.status == Status::invalid) return exit_failed;
    unknown = unknown || finding.blocking ||
              (finding.status == Status::inconclusive && is_gating(finding));
  }
  return unknown ? exit_bisect_skip : exit_passed;
}

void require_consistent(const Arguments& arguments) {
  for (const auto& [one, other] :
       {std::pair(option::baseline, no_baseline), std::pair(option::baseline_ref, no_baseline),
        std::pair(option::warn_exit_code, bisect)}) {
    if (arguments.has(one) && arguments.has(other))
      throw Error(fmt::format("--{} and --{} contradict each other", one.name, other.name),
                  "keep one");
  }
  for (const Option& flag : {option::approved, option::label}) {
    if (arguments.has(flag) && !arguments.has(option::from_ref))
      throw Error(fmt::format("--{} means nothing without --from-ref", flag.name),
                  "add --from-ref REF, or leave it out");
  }
}

ExitCode run(const Arguments& arguments) {
  check_report_targets(arguments);
  require_consistent(arguments);
  const Checked checked =
      load_and_check(session_options(arguments), {.runs = arguments.operands,
                                                  .commit = arguments.value(commit),
                                                  .from_ref = arguments.value(option::from_ref),
                                                  .label = arguments.value(option::label),
                                                  .approved = arguments.has(option::approved),
                                                  .no_baseline = arguments.has(no_baseline),
                                                  .bisect = arguments.has(bisect),
                                                  .plots = wants_plots(arguments)});
  const ExitCode code = publish(checked.report, arguments);
  return arguments.has(bisect) ? code_for_bisect(checked.report) : code;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "RUN...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Hold a run against its baseline: the gate",
      .description =
          "Exits 0 if the policy holds, 1 if it fails, and 2 if it couldn't be judged. A RUN "
          "is a file, a folder, or - for standard input.",
      .options = with_reading_options(
          with_verdict_options({option::baseline, no_baseline, option::from_ref, option::approved,
                                option::label, option::baseline_ref, commit, bisect})),
      .examples = {{"Gate a new run", "tokgate check bench.log --baseline baselines/main"},
                   {"Only ask whether the run can be believed",
                    "tokgate check bench.log --no-baseline"},
                   {"Allow for a shared runner, and keep a JSON report",
                    "tokgate check bench.log --baseline baselines/main --policy noisy-runner "
                    "--report json=gate.json"},
                   {"Under the policy and the baseline of main, whatever this branch made of them",
                    "tokgate check bench.log --from-ref main"},
                   {"As the test of `git bisect run`",
                    "./bench.sh 2>&1 | tokgate check - --baseline baselines/main --bisect"}},
      .run = run};
}

}  // namespace tokgate
