#include "gate/check.hpp"

#include <filesystem>

#include "analysis/plots.hpp"
#include "base/ranges.hpp"
#include "gate/next_steps.hpp"
#include "host/fault.hpp"
#include "judge/judge.hpp"
#include "report/verdict/remedy.hpp"

namespace tokgate {
namespace {

Setting setting_for(const CheckOptions& options, const std::string& folder) {
  return {.mode = !folder.empty()       ? Mode::baseline
                  : options.no_baseline ? Mode::no_baseline
                                        : Mode::lacks_baseline,
          .inherited = options.bisect       ? Inherited::fails
                       : options.has_target ? Inherited::warns
                                            : Inherited::fails_as_drift,
          .max_runs = options.measured == nullptr ? 0 : options.measured->max_runs,
          .may_start_history = options.measured != nullptr && options.measured->will_be_recorded};
}

BaselineContext context_for(const Session& session, const History& baseline,
                            const CheckOptions& options) {
  return {.baseline_flags = flags_of(
              session.options(), {"baseline", "baseline-ref", "policy", "plugin-dir", "machine"}),
          .reading_flags = flags_of(session.options(), {"files", "set", "format"}),
          .recording = options.measured == nullptr ? CommandWords{"tokgate", "record", "RUN"}
                                                   : options.measured->recording,
          .recorded = &baseline,
          .splits_dimensions = !session.policy().dimensions.split.empty(),
          .names_machine = !session.options().machine.empty(),
          .naming = how_to_name_a_baseline(session.options())};
}

// As it is, where there is no checkout or it lies outside.
std::string within_checkout(const std::string& folder) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  fs::path top = fs::current_path(ignored);
  for (; !fs::exists(top / ".git", ignored); top = top.parent_path()) {
    if (!top.has_relative_path()) return folder;
  }
  const fs::path path = fs::relative(folder, top, ignored);
  return path.empty() || *path.begin() == ".." ? folder : path.string();
}

// Errors in the run itself, unlike those in the policy, the baseline or a plugin, may be one
// commit's fault.
template <typename Step>
std::optional<Error> error_in_run(const CheckOptions& options, Step step) {
  try {
    step();
  } catch (const PluginFault&) {
    throw;
  } catch (const Error& error) {
    if (!options.bisect) throw;
    return error;
  }
  return std::nullopt;
}

}  // namespace

Report check(Session& session, const CheckOptions& options) {
  session.reset();
  const std::string folder = options.no_baseline ? ""
                             : options.bisect    ? session.required_baseline_folder()
                                                 : session.baseline_folder();
  Run run;
  std::optional<Error> error = error_in_run(options, [&] {
    run = session.take(options.measured != nullptr ? options.measured->reading
                                                   : session.read_files(options.runs));
  });
  require_apart_from(run, folder);
  const History whole = folder.empty()
                            ? History()
                            : session.load(folder, options.commit, &run,
                                           options.plots ? Keep::all : Keep::for_verdicts);
  Report report;
  if (!error) {
    session.check_policy();
    session.note_idle_rules({&run});
    error = error_in_run(options, [&] {
      narrow(run, session.where());
      const Points points = session.points_of(run);
      const History baseline = session.narrowed(whole);
      const Rules rules = session.rules();
      const Matching matching = match_baseline(points, baseline, rules.engine_settings);
      report = judge(matching, rules, setting_for(options, folder));
      add_advice(report, matching, context_for(session, whole, options));
      if (options.plots) add_plots(report, matching, rules);
      if (!folder.empty()) report.scope = session.scope_of(whole, points);
      if (report.scope) report.scope->baseline = within_checkout(folder);
    });
  }
  if (error) report = {.verdict = Verdict::error, .error = error};
  report.baseline = folder;
  session.note_formats(whole, report);
  add_warnings(report, session.warnings());
  if (!options.has_target && !options.bisect)
    report.remedy = local_remedy_for(report, {recording_step(session.options(), options)});
  return report;
}

Step recording_step(const SessionOptions& setup, const CheckOptions& options) {
  Step step{"Accept the new level, using the logs of this very run:", {"tokgate", "record"}};
  if (options.measured != nullptr) {
    step = {"Accept the new level, on the machine that measured it:", options.measured->recording};
  } else if (options.runs.size() <= 4 && options.runs.front() != "-") {
    append_range(step.command, options.runs);
  } else {
    step.command.emplace_back("RUN");
  }
  const CommandWords flags = flags_of(setup, {"baseline", "baseline-ref", "policy", "plugin-dir",
                                              "machine", "files", "set", "format", "where"});
  append_range(step.command, flags);
  return step;
}

}  // namespace tokgate
