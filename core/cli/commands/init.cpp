#include <unistd.h>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/init.hpp"
#include "report/listing/baseline_changes.hpp"
#include "report/listing/starter.hpp"

namespace tokgate {
namespace {

constexpr Option baseline_option{"baseline", "DIR",
                                 "Where the baseline goes. Default: baselines/main"};
constexpr Option policy_option{"policy", "FILE|NAME",
                               "The policy that tokgate.yaml extends. Default: default"};
constexpr Option ci_option{
    "ci", "github|gitlab",
    "Which snippet to print. Default: by the files that are here, else both"};

ExitCode run(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  const std::size_t chosen = choice_of(arguments, ci_option, {"github", "gitlab"});
  const Initialised done =
      init(session_options(arguments),
           {arguments.operands, arguments.value(option::commit), starter_policy});
  write_standard_output(initialised_text(done, style));
  if (!done.invalid.findings.empty()) return exit_failed;
  const bool given = arguments.has(ci_option);
  const bool github = given ? chosen == 0 : disk().has(".github/workflows");
  const bool gitlab = given ? chosen == 1 : disk().has(".gitlab-ci.yml");
  if (github || !gitlab)
    write_standard_output("\n" + github_snippet(TOKGATE_VERSION, done.runs, done.flags));
  if (gitlab || !github)
    write_standard_output("\n" + gitlab_snippet(TOKGATE_VERSION, done.runs, done.flags));
  return exit_passed;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .operands = "RUN...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Set up the gate: a policy, a first baseline, and the lines for CI",
      .description =
          "Give it five separate runs of the same benchmark, so that the noise is known. It "
          "overwrites nothing, and writes nothing if a run is invalid.",
      .options = {baseline_option, policy_option, ci_option, option::commit, option::where,
                  option::set, option::files, option::format, option::color, option::plugin_dir},
      .examples = {{"Start from five runs",
                    "tokgate init run-1.log run-2.log run-3.log run-4.log run-5.log"}},
      .run = run};
}

}  // namespace tokgate
