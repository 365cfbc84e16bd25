#include <unistd.h>

#include <random>

#include "cli/options.hpp"
#include "cli/progress.hpp"
#include "cli/publish.hpp"
#include "disk/file.hpp"
#include "report/common/page.hpp"
#include "run/ab_run.hpp"

namespace tokgate {
namespace {

constexpr Option base_option{"base", "CMD", "The shell command that benchmarks the base"};
constexpr Option new_option{"new", "CMD", "The shell command that benchmarks the change"};
constexpr Option rounds_option{"max-rounds", "N", "Stop after N runs of each. Default: 30"};
constexpr Option warmup_option{"warmup", "N", "First run each N times, and ignore the results"};
constexpr Option budget_option{"budget", "TIME",
                               "Stop after this time in all, such as 90s, 20m or 2h"};
constexpr Option timeout_option{"timeout", "TIME", "A run that takes longer has failed"};
constexpr Option output_option{
    "output", "PATH",
    "Read the file or folder that both commands write, not what they "
    "print. After each run it goes to the logs, which are deleted without --keep"};
constexpr Option keep_option{"keep", "DIR",
                             "Keep every run's log in DIR, which must be new or empty"};
constexpr Option seed_option{"seed", "N", "For the order within rounds. Default: a random one"};

Report measure(Session& session, AbOptions options) {
  Progress line;
  options.progress = [&](const std::string& text, bool is_step) {
    is_step ? line.step(text) : line.hint(text);
  };
  try {
    return run_ab(session, options);
  } catch (const AbError& error) {
    line.clear();
    Page page(style_of({}, STDERR_FILENO));
    for (const std::string& text : error.output) page.paragraph({"  |"}, 4, {text});
    write_standard_error(page.text());
    throw;
  }
}

ExitCode ab(const Arguments& arguments) {
  check_report_targets(arguments);
  if (!arguments.has(base_option) || !arguments.has(new_option))
    throw Error("`tokgate ab` needs two commands", "add --base CMD and --new CMD, each in quotes");
  RunSettings settings{arguments.value(keep_option), arguments.value(output_option),
                       duration_of(arguments, timeout_option)};
  if (const auto budget = duration_of(arguments, budget_option))
    settings.budget_end = Clock::now() + *budget;
  const AbOptions options{
      .variants = {{{"base", arguments.value(base_option)}, {"new", arguments.value(new_option)}}},
      .max_rounds = count_of(arguments, rounds_option, 1).value_or(30),
      .warmups = count_of(arguments, warmup_option, 0).value_or(0),
      .seed = count_of(arguments, seed_option, 0).value_or(std::random_device()() % 1'000'000),
      .settings = settings,
      .plots = wants_plots(arguments)};
  Session session(session_options(arguments));
  return publish(measure(session, options), arguments);
}

}  // namespace

Command ab_command() {
  return {
      .name = "ab",
      .operands = "--base CMD --new CMD",
      .min_operands = 0,
      .max_operands = 0,
      .summary = "Run two commands in turns until it is clear whether the new one is worse",
      .description =
          "Each round runs both, in random order, so that the machine's noise falls on them "
          "alike. It needs no baseline. Exit codes are those of check; a command that fails, "
          "and Ctrl-C, give 2.",
      .options = with_reading_options(with_verdict_options(
          {base_option, new_option, rounds_option, warmup_option, budget_option, timeout_option,
           output_option, keep_option, seed_option})),
      .examples =
          {{"Is my branch slower than main?",
            "tokgate ab --base 'main/llama-bench -m m.gguf' --new 'mine/llama-bench -m m.gguf'"},
           {"Within ten minutes, keeping the logs",
            "tokgate ab --base './bench.sh main' --new './bench.sh mine' --warmup 1 --budget 10m "
            "--keep logs"}},
      .run = ab};
}

}  // namespace tokgate
