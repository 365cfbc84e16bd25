#include "base/ranges.hpp"
#include "cli/options.hpp"
#include "gate/ci_plan.hpp"

namespace tokgate {
namespace {

constexpr Option mode{"mode", "check|record|both|report|run|ab",
                      "What the job does. Default: check"};
constexpr Option target{"target", "REF", "What the change is to be merged into, if this is one"};
constexpr Option from_ref{"from-ref", "REF",
                          "The gate, in place of the target's. With none, the checkout's"};
constexpr Option request{"request", "N", "The number of the pull or merge request"};
constexpr Option branch{"branch", "NAME", "What is built, unless that is a request or a tag"};
constexpr Option subject{"subject", "TEXT", "The first line of the commit's message"};
constexpr Option event{"event", "NAME", "What started the pipeline, such as push"};
constexpr Option data_branch{"data-branch", "NAME", "The branch that gets the records"};

ExitCode run(const Arguments& arguments) {
  const CiPlan plan = plan_ci(
      {choice_of(arguments, mode), arguments.value(from_ref), arguments.value(target),
       arguments.value(request), arguments.value(option::label), arguments.has(option::approved),
       arguments.value(branch), arguments.value(option::commit), arguments.value(subject),
       arguments.value(event), arguments.value(data_branch),
       flags_among(arguments, {option::report, option::warn_exit_code}),
       flags_among(arguments, {option::path_file})});
  const auto step = [&](CommandWords words) {
    if (words.empty()) return exit_passed;
    append_range(words, arguments.operands);
    return run_command_line(words);
  };
  const ExitCode judged = step(plan.judging);
  print(plan.remark);
  const ExitCode recorded = step(plan.recording);
  return recorded == exit_passed || judged == exit_not_judged ? judged : recorded;
}

}  // namespace

Command ci_command() {
  return {
      .name = "ci",
      .operands = "[-- ARG...]",
      .max_operands = any_number,
      .summary = "Check and record as a CI job should, for the action and the template",
      .description =
          "A change is held to its target's gate, and only the default branch records. Each ARG, a "
          "RUN or an option, goes to each command that it runs. The worse exit code wins.",
      .options = {mode, target, from_ref, request, option::label, option::approved, branch,
                  option::commit, subject, event, data_branch, option::path_file, option::report,
                  option::warn_exit_code},
      .examples = {{"A nightly job on the default branch",
                    "tokgate ci --mode both --branch main -- bench.log"}},
      .run = run};
}

}  // namespace tokgate
