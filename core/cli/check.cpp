#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "cli/session.hpp"
#include "judge/gate.hpp"

namespace tokgate {
namespace {

constexpr Option no_baseline{"no-baseline", "",
                             "Apply only the rules that need no baseline, and let that pass"};

constexpr Option bisect{
    "bisect", "",
    "For `git bisect run`: exit 125 to skip a commit that can't be judged, and 128 "
    "to stop if the policy or the baseline is at fault"};

Setting setting_for(const Arguments& arguments, const std::string& folder,
                    const History& baseline) {
  Setting setting{.blames_inherited = arguments.has(bisect)};
  if (folder.empty())
    setting.mode = arguments.has(no_baseline) ? Mode::no_baseline : Mode::lacks_baseline;
  for (const Option& flag : {option::baseline, option::policy}) {
    if (arguments.has(flag))
      setting.baseline_flags.insert(setting.baseline_flags.end(),
                                    {"--" + std::string(flag.name), arguments.value(flag)});
  }
  for (const Option& flag : {option::files, option::set}) {
    for (const std::string& value : arguments.values(flag))
      setting.reading_flags.insert(setting.reading_flags.end(),
                                   {"--" + std::string(flag.name), value});
  }
  setting.recorded = &baseline;
  return setting;
}

// Errors in the run itself, unlike those in the policy or the baseline, may be one commit's fault.
template <typename Step>
std::optional<Error> error_in_run(const Arguments& arguments, Step step) {
  try {
    step();
  } catch (const Error& error) {
    if (!arguments.has(bisect)) throw;
    return error;
  }
  return std::nullopt;
}

ExitCode code_for_bisect(const Report& report) {
  bool unknown = report.error.has_value();
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::invalid && finding.in_baseline) return exit_bisect_abort;
  }
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::fail || finding.status == Status::invalid) return exit_failed;
    unknown =
        unknown || finding.blocking || (finding.status == Status::inconclusive && finding.gating);
  }
  return unknown ? exit_bisect_skip : exit_passed;
}

ExitCode check(const Arguments& arguments) {
  check_report_targets(arguments);
  if (arguments.has(no_baseline) && arguments.has(option::baseline))
    throw Error("--baseline and --no-baseline contradict each other", "keep one");
  Session session(arguments);
  const std::string folder = arguments.has(no_baseline) ? ""
                             : arguments.has(bisect)    ? session.required_baseline_folder()
                                                        : session.baseline_folder();
  Run run;
  std::optional<Error> error =
      error_in_run(arguments, [&] { run = session.read(arguments.operands); });
  const History whole = folder.empty() ? History() : session.load(folder);
  Report report;
  if (!error) {
    session.check_policy();
    session.note_idle_rules({&run});
    error = error_in_run(arguments, [&] {
      Session::narrow(run, session.where(), option::where);
      const Points points = session.pooled(run.results);
      require_one_hardware(points);
      const History baseline = session.narrowed(whole);
      report = judge(match_baseline(points, baseline), session.rules(),
                     setting_for(arguments, folder, whole));
    });
  }
  if (error) report = {.verdict = Verdict::error, .error = error};
  report.baseline = folder;
  add_warnings(report, session.warnings());
  const ExitCode code = publish(report, arguments);
  return arguments.has(bisect) ? code_for_bisect(report) : code;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "RUN...",
          .fewest_operands = 1,
          .most_operands = any_number,
          .summary = "Hold a run against its baseline: the gate",
          .description =
              "Exits 0 if the policy holds, 1 if it fails, and 2 if it couldn't be judged. A RUN "
              "is a file, a folder, or - for standard input.",
          .options = with_reading_options(
              {option::baseline, no_baseline, bisect, option::report, option::verbose}),
          .examples = {{"Gate a new run", "tokgate check bench.log --baseline baselines/main"},
                       {"Only ask whether the run can be believed",
                        "tokgate check bench.log --no-baseline"},
                       {"Allow for a shared runner, and keep a JSON report",
                        "tokgate check bench.log --baseline baselines/main --policy noisy-runner "
                        "--report json=gate.json"},
                       {"As the test of `git bisect run`",
                        "./bench.sh 2>&1 | tokgate check - --baseline baselines/main --bisect"}},
          .run = check};
}

}  // namespace tokgate
