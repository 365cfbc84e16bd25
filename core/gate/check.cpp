#include "gate/check.hpp"

#include "analysis/plots.hpp"
#include "gate/next_steps.hpp"
#include "gate/target_branch.hpp"
#include "host/fault.hpp"
#include "judge/judge.hpp"
#include "match/pooling.hpp"
#include "report/verdict/remedy.hpp"

namespace tokgate {
namespace {

Setting setting_for(const CheckOptions& options, const std::string& folder) {
  return {.mode = !folder.empty()       ? Mode::baseline
                  : options.no_baseline ? Mode::no_baseline
                                        : Mode::lacks_baseline,
          .inherited = options.bisect              ? Inherited::fails
                       : !options.from_ref.empty() ? Inherited::warns
                                                   : Inherited::fails_as_drift};
}

BaselineContext context_for(const Session& session, const History& baseline) {
  return {.baseline_flags =
              flags_of(session.options(), {"baseline", "baseline-ref", "policy", "plugin-dir"}),
          .reading_flags = flags_of(session.options(), {"files", "set", "format"}),
          .recorded = &baseline,
          .splits_dimensions = !session.policy().dimensions.split.empty()};
}

RemedyOptions remedy_options(const SessionOptions& setup, const CheckOptions& options) {
  return {options.runs,
          flags_of(setup, {"baseline", "baseline-ref", "policy", "plugin-dir", "files", "set",
                           "format", "where"}),
          options.approved, options.label};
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
  std::optional<Error> error = error_in_run(options, [&] { run = session.read(options.runs); });
  require_apart_from(run, folder);
  const History whole = folder.empty() ? History() : session.load(folder, options.commit, &run);
  Report report;
  if (!error) {
    session.check_policy();
    session.note_idle_rules({&run});
    error = error_in_run(options, [&] {
      narrow(run, session.where());
      const Points points = session.pooled(run.results);
      require_one_hardware(points);
      session.require_repeats(points);
      const History baseline = session.narrowed(whole);
      const Rules rules = session.rules();
      const Matching matching = match_baseline(points, baseline, rules.engine_settings);
      report = judge(matching, rules, setting_for(options, folder));
      advise_on_unpaired(report, matching, context_for(session, whole));
      if (options.plots) add_plots(report, matching, rules);
      if (!folder.empty()) report.scope = session.scope_of(whole, points);
    });
  }
  if (error) {
    report = {.verdict = Verdict::error, .error = error};
  } else if (report.error && folder.empty() && !options.no_baseline) {
    report.error =
        Error(report.error->what(), how_to_name_a_baseline(session.options()) +
                                        ". With `--no-baseline`, those rules are enough");
  }
  report.baseline = folder;
  for (std::string& note : session.notes_on_formats(whole, report))
    report.notes.emplace_back(std::move(note));
  add_warnings(report, session.warnings());
  if (options.from_ref.empty() && !options.bisect)
    report.remedy = local_remedy_for(report, remedy_options(session.options(), options));
  return report;
}

Checked load_and_check(const SessionOptions& setup, const CheckOptions& options) {
  Checked checked;
  auto& [target, session, report] = checked;
  if (!options.from_ref.empty()) target = std::make_unique<Revision>(options.from_ref);
  bool target_is_at_fault = false;
  try {
    session = std::make_unique<Session>(setup, target && !options.approved ? *target : disk());
    report = check(*session, options);
  } catch (const Error& error) {
    // The change may be the one that adds the gate, or mends it.
    if (!target || options.bisect) throw;
    report = {.verdict = Verdict::error, .error = error};
    target_is_at_fault = error.source().file.starts_with(target->name() + ":");
  }
  if (!target) return checked;

  std::vector<std::string> files = session ? session->policy().files : std::vector<std::string>();
  if (setup.policy.empty() || !session)
    files.push_back(setup.policy.empty() ? local_policy : setup.policy);
  const Edits edits =
      edits_to(*target, files, session && !options.no_baseline ? session->baseline_folder() : "");
  note_target(report, *target, edits, options.approved);
  report.remedy = remedy_for(report, remedy_options(setup, options),
                             !options.approved && (target_is_at_fault || !edits.changes.empty()));
  const bool may_be_behind = !edits.lag.empty() || (session && session->baseline_folder().empty() &&
                                                    edits.changes.empty());
  if (may_be_behind && report.verdict >= Verdict::fail && !options.no_baseline)
    report.notes.emplace_back(
        "If this branch is behind its target, bring it up to date before you accept anything.");
  return checked;
}

}  // namespace tokgate
