#include <fmt/format.h>

#include <filesystem>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/checking.hpp"
#include "cli/running.hpp"
#include "context/secrets.hpp"
#include "gate/init.hpp"
#include "git/commits.hpp"
#include "report/listing/baseline_changes.hpp"
#include "report/listing/starter.hpp"
#include "run/confirming_run.hpp"

namespace tokgate {
namespace {

constexpr Option baseline_option{"baseline", "DIR",
                                 "Where the baseline goes. Default: baselines/main"};
constexpr Option policy_option{"policy", "FILE|NAME",
                               "The policy that tokgate.yaml extends. Default: default"};
constexpr Option ci_option{
    "ci", "github|gitlab",
    "Which snippet to print. Default: by the files that are here, else both"};

constexpr Option command_option{
    "command", "CMD",
    "In place of logs: put this benchmark into the policy, and run it five times"};
constexpr Option build_option{"build", "CMD",
                              "With --command: the shell command that builds a revision"};

// The policy's commands run in the root of the checkout, and this one was typed here.
std::string command_for_policy(const Arguments& arguments, const Option& option,
                               const std::string& root) {
  std::string command = arguments.value(option);
  if (holds_literal_secret(command))
    throw Error(
        fmt::format("--{} seems to hold a secret, and the policy will be committed", option.name),
        R"(put that into a variable, and give the command in single quotes: '... "$KEY"')");
  const std::string inner = std::filesystem::current_path().lexically_relative(root);
  return command.empty() || inner == "."
             ? command
             : fmt::format("cd {} || exit; {}", shell_quoted(inner), command);
}

Initialised initialise(const Arguments& arguments) {
  constexpr std::size_t repeats = 5;
  require_with(arguments, {build_option, option::budget, option::timeout, option::keep},
               command_option);
  if (arguments.has(command_option) != arguments.operands.empty())
    throw Error("`tokgate init` needs RUN..., or else --command CMD",
                "name five logs of a benchmark, or give its command in quotes");
  Progress line;
  const RunSettings settings = run_settings(arguments, line);
  const Policy commands{
      .build = command_for_policy(arguments, build_option, settings.root),
      .benchmarks = {
          {starter_benchmark, command_for_policy(arguments, command_option, settings.root)}}};
  InitOptions options{arguments.operands, arguments.value(option::commit),
                      [&](std::string_view parent, std::string_view baseline) {
                        return starter_policy(parent, baseline, commands.build,
                                              commands.benchmarks.front().run);
                      }};
  if (arguments.has(command_option)) {
    if (options.commit.empty()) options.commit = commit_of_work_tree();
    options.measure = [&](Session& session) {
      return measure_repeats(session, settings, commands, repeats);
    };
  }
  return init(session_options(arguments), options);
}

ExitCode run_init(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const std::string chosen = choice_of(arguments, ci_option);
  const Initialised done = initialise(arguments);
  print(initialised_text(done, style));
  if (!done.invalid.findings.empty()) return exit_failed;
  const bool given = arguments.has(ci_option);
  const bool github = given ? chosen == "github" : disk().has(".github/workflows");
  const bool gitlab = given ? chosen == "gitlab" : disk().has(".gitlab-ci.yml");
  if (github || !gitlab) print("\n" + github_snippet(TOKGATE_VERSION, done.runs, done.flags));
  if (gitlab || !github) print("\n" + gitlab_snippet(TOKGATE_VERSION, done.runs, done.flags));
  return exit_passed;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .operands = "RUN... | --command CMD",
          .max_operands = any_number,
          .summary = "Set up the gate: a policy, a first baseline, and the lines for CI",
          .description =
              "Give it a benchmark's command, or five separate runs of one, so that the noise is "
              "known. It overwrites nothing, and writes nothing if a run is invalid.",
          .options = {command_option, build_option, option::budget, option::timeout, option::keep,
                      baseline_option, policy_option, ci_option, option::commit, option::where,
                      option::set, option::machine, option::files, option::format, option::color,
                      option::plugin_dir},
          .examples = {{"Start from five runs",
                        "tokgate init run-1.log run-2.log run-3.log run-4.log run-5.log"}},
          .run = run_init};
}

}  // namespace tokgate
