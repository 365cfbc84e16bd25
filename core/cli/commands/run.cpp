#include <fmt/format.h>

#include "base/ranges.hpp"
#include "cli/checking.hpp"
#include "cli/running.hpp"
#include "context/secrets.hpp"
#include "report/listing/baseline_changes.hpp"
#include "run/confirming_run.hpp"

namespace tokgate {
namespace {

constexpr Option max_runs_option{
    "max-runs", "N", "Start a benchmark at most N times to confirm or clear it. Default: 5"};
constexpr Option record_option{"record", "",
                               "Add every run to the baseline too, which may start with it"};
constexpr Option run_commit_option{
    "commit", "ID",
    "The commit under test, whose earlier records are left out. For the "
    "record, it is HEAD by default, if no tracked file has changed"};

RunOptions run_options(const Arguments& arguments) {
  require_with(arguments, {option::accept, option::skip_invalid, option::path_file}, record_option);
  refuse_together(arguments, {{record_option, option::no_baseline},
                              {record_option, option::from_ref},
                              {record_option, option::bisect}});
  if (arguments.has(option::command) && !arguments.operands.empty())
    throw Error(fmt::format("--command leaves no use for '{}'", arguments.operands.front()),
                "put the whole command in quotes");
  RunOptions options{.command = arguments.value(option::command),
                     .max_runs = count_of(arguments, max_runs_option, 1).value_or(5),
                     .check = check_options(arguments),
                     .recording = {"tokgate", "run"}};
  if (arguments.has(record_option))
    options.record = {{},
                      arguments.value(run_commit_option),
                      reason_to_accept(arguments),
                      arguments.has(option::skip_invalid)};
  // The advice gives a single name as the --where that it stands for.
  if (arguments.operands.size() > 1) append_range(options.recording, arguments.operands);
  if (!options.command.empty())
    options.recording.insert(options.recording.end(),
                             {"--command", without_secrets(options.command)});
  options.recording.emplace_back("--record");
  return options;
}

// The report has told of invalid runs, warnings and regressions, unless those were accepted.
void tell_of(Recorded done, const Arguments& arguments) {
  write_path(done, arguments);
  done.invalid = {};
  done.warnings.clear();
  if (done.accept.empty()) done.regressions = {};
  write_standard_error(recorded_text(done, style_of(arguments, STDERR_FILENO)));
}

ExitCode run_benchmarks(const Arguments& arguments) {
  const RunOptions options = run_options(arguments);
  Progress line;
  const RunSettings settings = run_settings(arguments, line);
  SessionOptions setup = session_options(arguments);
  if (!arguments.operands.empty()) setup.where.push_back({"benchmark", arguments.operands});
  if (arguments.has(option::dry_run))
    return print_plan(
        arguments, setup, std::array{std::string()},
        fmt::format("What is beyond a limit runs again, up to {} times in all.", options.max_runs));

  const Measured nothing_yet{.recording = options.recording};
  const Step recording = recording_step(setup, {.runs = {}, .measured = &nothing_yet});
  std::optional<Recorded> recorded;
  const Judged judged =
      judge_under_target(setup, target_options(arguments, recording), [&](Session& session) {
        Ran ran = run_and_check(session, settings, options);
        recorded = std::move(ran.recorded);
        return std::move(ran.report);
      });
  line.clear();
  const ExitCode code = publish_check(judged.report, arguments);
  if (recorded) tell_of(std::move(*recorded), arguments);
  return code;
}

}  // namespace

Command run_command() {
  return {
      .name = "run",
      .operands = "[NAME...]",
      .max_operands = any_number,
      .summary = "Build, run the policy's benchmarks and check them, confirming what is in doubt",
      .description =
          "What is beyond a limit, and only that, is run again until it is confirmed or cleared. A "
          "crash or an invalid run never is. Exit codes are those of check; a command that fails "
          "gives 2.",
      .options = with_running_options(
          {max_runs_option, record_option, option::accept, option::skip_invalid, option::path_file,
           option::baseline, option::no_baseline, option::from_ref, option::approved, option::label,
           option::baseline_ref, run_commit_option, option::bisect, option::same_output}),
      .examples = {{"On the default branch, where the history grows", "tokgate run --record"},
                   {"The gate", "tokgate run"},
                   {"What would run?", "tokgate run --dry-run"}},
      .run = run_benchmarks};
}

}  // namespace tokgate
