#include <fmt/format.h>

#include <bit>

#include "base/wording.hpp"
#include "cli/checking.hpp"
#include "cli/publish.hpp"
#include "cli/running.hpp"
#include "run/bisect.hpp"

namespace tokgate {
namespace {

constexpr Option loss_option{
    "metric", "GLOB",
    "Look for any clear loss in these metrics, even within the limit. Default: "
    "what fails the policy",
    true};
constexpr Option any_change_option{"any-change", "", "With --metric: look for a gain too"};

ExitCode run_bisect(const Arguments& arguments) {
  require_with(arguments, {any_change_option}, loss_option);
  const BisectOptions options{arguments.operands.front(),
                              arguments.operands.size() > 1 ? arguments.operands.back() : "HEAD",
                              arguments.values(loss_option),
                              arguments.has(any_change_option),
                              arguments.value(option::command),
                              round_options(arguments)};
  Progress line;
  const RunSettings settings = run_settings(arguments, line);
  if (arguments.has(option::dry_run)) {
    const std::size_t commits = commits_between(options).size();
    return print_plan(
        arguments, session_options(arguments), std::array{options.good, options.bad},
        fmt::format("Both ends run these in turns. What differs then runs for about {} of {}.",
                    std::bit_width(commits - 1), counted(commits, "commit")));
  }
  Session session(session_options(arguments));
  const Report report = bisect(session, settings, options);
  line.clear();
  return publish(report, arguments);
}

}  // namespace

Command bisect_command() {
  return {
      .name = "bisect",
      .operands = "GOOD [BAD]",
      .min_operands = 1,
      .max_operands = 2,
      .summary = "Find the first commit that is worse, by building and measuring",
      .description =
          "BAD is HEAD, if left out. Each step runs a commit in turns with GOOD until it is clear. "
          "A commit that doesn't build is skipped, and one that crashes is bad. Exits 1 with the "
          "commit, and 0 "
          "if the ends agree.",
      .options = with_running_options(
          {loss_option, any_change_option, option::max_rounds, option::warmup, option::seed}),
      .examples = {{"Which commit since the last release broke the gate?", "tokgate bisect v1.0"},
                   {"A loss that is within the limit",
                    "tokgate bisect v1.0 main --metric decode_tps"}},
      .run = run_bisect};
}

}  // namespace tokgate
