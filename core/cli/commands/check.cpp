#include "cli/checking.hpp"

namespace tokgate {
namespace {

constexpr Option checked_commit_option{
    "commit", "ID",
    "The commit under test. Runs that were recorded for it are left out, so "
    "that a retry isn't held against itself"};

ExitCode run_check(const Arguments& arguments) {
  const SessionOptions setup = session_options(arguments);
  const CheckOptions options = check_options(arguments);
  const Judged judged =
      judge_under_target(setup, target_options(arguments, recording_step(setup, options)),
                         [&](Session& session) { return check(session, options); });
  return publish_check(judged.report, arguments);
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
      .options = with_reading_options(with_verdict_options(
          {option::baseline, option::no_baseline, option::from_ref, option::approved, option::label,
           option::baseline_ref, checked_commit_option, option::bisect, option::same_output})),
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
      .run = run_check};
}

}  // namespace tokgate
