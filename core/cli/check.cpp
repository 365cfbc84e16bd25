#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "cli/session.hpp"
#include "judge/gate.hpp"

namespace tokgate {
namespace {

constexpr Option no_baseline{"no-baseline", "",
                             "Apply only the rules that need no baseline, and let that pass"};

Setting setting_for(const Arguments& arguments, const History& baseline) {
  Setting setting;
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

ExitCode check(const Arguments& arguments) {
  check_report_targets(arguments);
  if (arguments.has(no_baseline) && arguments.has(option::baseline))
    throw Error("--baseline and --no-baseline contradict each other", "keep one");
  Session session(arguments);
  Run run = session.read(arguments.operands);
  const std::string folder = arguments.has(no_baseline) ? "" : session.baseline_folder();
  const History whole = folder.empty() ? History() : session.load(folder);
  session.check_policy();
  session.note_idle_rules({&run});

  Session::narrow(run, session.where(), option::where);
  const Points points = session.pooled(run.results);
  require_one_hardware(points);
  const History baseline = session.narrowed(whole);
  Setting setting = setting_for(arguments, whole);
  if (folder.empty())
    setting.mode = arguments.has(no_baseline) ? Mode::no_baseline : Mode::lacks_baseline;

  Report report = judge(match_baseline(points, baseline), session.rules(), setting);
  report.baseline = folder;
  add_warnings(report, session.warnings());
  return publish(report, arguments);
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
              {option::baseline, no_baseline, option::report, option::verbose}),
          .examples = {{"Gate a new run", "tokgate check bench.log --baseline baselines/main"},
                       {"Only ask whether the run can be believed",
                        "tokgate check bench.log --no-baseline"},
                       {"Allow for a shared runner, and keep a JSON report",
                        "tokgate check bench.log --baseline baselines/main --policy noisy-runner "
                        "--report json=gate.json"}},
          .run = check};
}

}  // namespace tokgate
