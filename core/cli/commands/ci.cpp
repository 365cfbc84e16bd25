#include "base/ranges.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "gate/ci_plan.hpp"

namespace tokgate {
namespace {

constexpr Option mode_option{"mode", "check|record|both|report|run|ab",
                             "What the job does. Default: check"};
constexpr Option target_option{"target", "REF",
                               "What the change is to be merged into, if this is one"};
constexpr Option from_ref_option{"from-ref", "REF",
                                 "The gate, in place of the target's. With none, the checkout's"};
constexpr Option request_option{"request", "N", "The number of the pull or merge request"};
constexpr Option branch_option{"branch", "NAME",
                               "What is built, unless that is a request or a tag"};
constexpr Option subject_option{"subject", "TEXT", "The first line of the commit's message"};
constexpr Option event_option{"event", "NAME", "What started the pipeline, such as push"};
constexpr Option data_branch_option{"data-branch", "NAME", "The branch that gets the records"};

ExitCode run_ci(const Arguments& arguments) {
  const CiPlan plan = plan_ci({choice_of(arguments, mode_option), arguments.value(from_ref_option),
                               arguments.value(target_option), arguments.value(request_option),
                               arguments.value(option::label), arguments.has(option::approved),
                               arguments.value(branch_option), arguments.value(option::commit),
                               arguments.value(subject_option), arguments.value(event_option),
                               arguments.value(data_branch_option),
                               flags_among(arguments, {option::report, option::warn_exit_code}),
                               flags_among(arguments, {option::path_file})});
  if (!plan.pass_note.empty()) return publish(Report{.notes = {plan.pass_note}}, arguments);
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
      .options = {mode_option, target_option, from_ref_option, request_option, option::label,
                  option::approved, branch_option, option::commit, subject_option, event_option,
                  data_branch_option, option::path_file, option::report, option::warn_exit_code},
      .examples = {{"A nightly job on the default branch",
                    "tokgate ci --mode both --branch main -- bench.log"}},
      .run = run_ci};
}

}  // namespace tokgate
