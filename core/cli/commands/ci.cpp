#include <cstdio>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/ci_plan.hpp"

namespace tokgate {
namespace {

constexpr Option mode{"mode", "MODE",
                      "What the job does: check, record, both, report, run or ab. Default: check"};
constexpr Option target{"target", "REF", "What the change is to be merged into, if this is one"};
constexpr Option from_ref{"from-ref", "REF",
                          "The gate, in place of the target's. With none, the checkout's"};
constexpr Option request{"request", "N", "The number of the pull or merge request"};
constexpr Option branch{"branch", "NAME", "What is built, unless that is a request or a tag"};
constexpr Option subject{"subject", "TEXT", "The first line of the commit's message"};
constexpr Option event{"event", "NAME", "What started the pipeline, such as push"};
constexpr Option data_branch{"data-branch", "NAME", "The branch that gets the records"};
constexpr Option path_file{"path-file", "FILE",
                           "Write the new record's path to FILE, for the push"};

ExitCode run(const Arguments& arguments) {
  enum Mode : std::size_t { check, record, both, report, running, ab };
  const std::size_t chosen =
      choice_of(arguments, mode, {"check", "record", "both", "report", "run", "ab"});
  const CiPlan plan =
      plan_ci({arguments.value(from_ref), arguments.value(target), arguments.value(request),
               arguments.value(option::label), arguments.has(option::approved),
               arguments.value(branch), arguments.value(option::commit), arguments.value(subject),
               arguments.value(event), arguments.value(data_branch)});
  const auto step = [&](std::vector<std::string> words, const std::vector<std::string>& flags) {
    words.insert(words.end(), flags.begin(), flags.end());
    words.insert(words.end(), arguments.operands.begin(), arguments.operands.end());
    return run_command_line(words);
  };
  std::vector<std::string> judge = flags_among(arguments, {option::report, option::warn_exit_code});
  judge.insert(judge.begin(), chosen == report    ? "report"
                              : chosen == running ? "run"
                              : chosen == ab      ? "ab"
                                                  : "check");
  if (chosen == report) return step(judge, {});
  if (chosen == ab && !arguments.has(target)) {
    write_standard_output("Nothing is compared: this is no change with a target.\n");
    return exit_passed;
  }
  if (chosen == ab) {
    judge.push_back(arguments.value(target));
    return step(judge, plan.gate_flags);
  }
  if (chosen == running) {
    if (!plan.why_not_record.empty() || !plan.gate_flags.empty())
      return step(judge, plan.check_flags);
    const std::vector<std::string> path = flags_among(arguments, {path_file});
    judge.insert(judge.end(), path.begin(), path.end());
    judge.emplace_back("--record");
    return step(judge, plan.record_flags);
  }
  const ExitCode checked = chosen == record ? exit_passed : step(judge, plan.check_flags);
  if (chosen == check) return checked;
  if (!plan.why_not_record.empty()) {
    write_standard_output("Nothing is recorded: " + plan.why_not_record + ".\n");
    return checked;
  }
  const std::string file = arguments.value(path_file);
  if (!file.empty() && std::freopen(file.c_str(), "w", stdout) == nullptr)
    throw Error({file}, "can't write this file", "give --path-file one that you can write");
  const ExitCode recorded = step({"record", "--print-file"}, plan.record_flags);
  return recorded == exit_passed || checked == exit_not_judged ? checked : recorded;
}

}  // namespace

Command ci_command() {
  return {
      .name = "ci",
      .operands = "-- ARG...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Check and record as a CI job should, for the action and the template",
      .description =
          "A change is held to its target's gate, and only the default branch records. Each "
          "ARG, a RUN or an option, goes to each command that it runs. The worse exit code wins.",
      .options = {mode, target, from_ref, request, option::label, option::approved, branch,
                  option::commit, subject, event, data_branch, path_file, option::report,
                  option::warn_exit_code},
      .examples = {{"A nightly job on the default branch",
                    "tokgate ci --mode both --branch main -- bench.log"}},
      .run = run};
}

}  // namespace tokgate
