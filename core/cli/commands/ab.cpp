#include <fmt/format.h>

#include "cli/checking.hpp"
#include "cli/publish.hpp"
#include "cli/running.hpp"
#include "run/ab.hpp"
#include "run/dry_run.hpp"

namespace tokgate {
namespace {

constexpr Option base_option{"base", "CMD",
                             "In place of revisions: the shell command that benchmarks the base"};
constexpr Option new_option{"new", "CMD",
                            "With --base: the shell command that benchmarks the change"};
constexpr Option output_option{"output", "PATH",
                               "With --base: read the file or folder that both commands write, not "
                               "what they print. After each run it goes to the logs"};

void require_two_sides(const Arguments& arguments) {
  const bool has_commands = arguments.has(base_option) && arguments.has(new_option);
  if (arguments.operands.empty() && !has_commands)
    throw Error(
        "`tokgate ab` needs a revision, or two commands",
        "name the base, as in `tokgate ab main`, or add --base CMD and --new CMD, each in quotes");
  if (!arguments.operands.empty() && (arguments.has(base_option) || arguments.has(new_option)))
    throw Error(fmt::format("--base and --new leave no use for '{}'", arguments.operands.front()),
                "give revisions, or two commands, each in quotes");
  require_with(arguments, {output_option}, base_option);
  refuse_together(arguments, {{base_option, option::command}});
}

ExitCode dry_run(const Arguments& arguments, const RoundOptions& rounds) {
  if (arguments.operands.empty())
    return print_plan(
        dry_run_lines("", {}, {{arguments.value(base_option)}, {arguments.value(new_option)}}, ""));
  std::vector<std::string> revisions = arguments.operands;
  revisions.resize(2);
  return print_plan(
      arguments, session_options(arguments), revisions,
      fmt::format("Both sides run these in turns, for up to {} rounds.", rounds.max_rounds));
}

ExitCode ab(const Arguments& arguments) {
  require_two_sides(arguments);
  const std::vector<std::string>& revisions = arguments.operands;
  Progress line;
  RunSettings settings = run_settings(arguments, line);
  const RoundOptions rounds = round_options(arguments);
  if (arguments.has(option::dry_run)) return dry_run(arguments, rounds);
  const Judged judged = judge_under_target(
      session_options(arguments), target_options(arguments, {}), [&](Session& session) {
        if (!revisions.empty())
          return compare_revisions(session, settings,
                                   {revisions.front(), revisions.size() > 1 ? revisions.back() : "",
                                    arguments.value(option::command), rounds});
        settings.root.clear();
        settings.output = arguments.value(output_option);
        return compare_commands(session, settings, arguments.value(base_option),
                                arguments.value(new_option), rounds);
      });
  line.clear();
  return publish(judged.report, arguments);
}

}  // namespace

Command ab_command() {
  return {
      .name = "ab",
      .operands = "BASE [NEW] | --base CMD --new CMD",
      .max_operands = 2,
      .summary = "Run two revisions in turns until it is clear whether the new one is worse",
      .description =
          "It builds both, and runs the policy's `benchmarks`. NEW is the work tree as it is, if "
          "left out. Each round runs both sides, in random order, so that the machine's noise "
          "falls on them alike. It needs no baseline. Exit codes are those of check; a command "
          "that fails, and Ctrl-C, give 2.",
      .options = with_running_options({base_option, new_option, output_option, option::max_rounds,
                                       option::warmup, option::seed, option::from_ref,
                                       option::approved, option::label, option::same_output}),
      .examples =
          {{"Is my change slower than main?", "tokgate ab main"},
           {"Two programs that are built already",
            "tokgate ab --base 'main/llama-bench -m m.gguf' --new 'mine/llama-bench -m m.gguf'"},
           {"Within ten minutes, keeping the logs",
            "tokgate ab --base './bench.sh main' --new './bench.sh mine' --warmup 1 --budget 10m "
            "--keep logs"}},
      .run = ab};
}

}  // namespace tokgate
