#include <fmt/format.h>

#include "analysis/plots.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "cli/remedy.hpp"
#include "cli/session.hpp"
#include "cli/target_branch.hpp"
#include "gate/next_steps.hpp"
#include "host/fault.hpp"
#include "judge/judge.hpp"
#include "match/pooling.hpp"

namespace tokgate {
namespace {

constexpr Option no_baseline{"no-baseline", "",
                             "Apply only the rules that need no baseline, and let that pass"};

constexpr Option commit{"commit", "ID",
                        "The commit under test. Runs that were recorded for it are left out, so "
                        "that a retry isn't held against itself"};

constexpr Option bisect{
    "bisect", "",
    "For `git bisect run`: exit 125 to skip a commit that can't be judged, and 128 "
    "to stop if the policy or the baseline is at fault"};

Setting setting_for(const Arguments& arguments, const std::string& folder) {
  return {.mode = !folder.empty()              ? Mode::baseline
                  : arguments.has(no_baseline) ? Mode::no_baseline
                                               : Mode::lacks_baseline,
          .inherited = arguments.has(bisect)             ? Inherited::fails
                       : arguments.has(option::from_ref) ? Inherited::warns
                                                         : Inherited::fails_as_drift};
}

BaselineContext context_for(const Arguments& arguments, const Session& session,
                            const History& baseline) {
  return {.baseline_flags = flags_among(arguments, {option::baseline, option::baseline_ref,
                                                    option::policy, option::plugin_dir}),
          .reading_flags = flags_among(arguments, {option::files, option::set, option::format}),
          .recorded = &baseline,
          .splits_dimensions = !session.policy().dimensions.split.empty()};
}

// Errors in the run itself, unlike those in the policy, the baseline or a plugin, may be one
// commit's fault.
template <typename Step>
std::optional<Error> error_in_run(const Arguments& arguments, Step step) {
  try {
    step();
  } catch (const PluginFault&) {
    throw;
  } catch (const Error& error) {
    if (!arguments.has(bisect)) throw;
    return error;
  }
  return std::nullopt;
}

ExitCode code_for_bisect(const Report& report) {
  bool unknown = report.error.has_value();
  for (const Finding& finding : report.findings) {
    if (is_in_baseline(finding)) return exit_bisect_abort;
  }
  for (const Finding& finding : report.findings) {
    if (finding.status == Status::fail || finding.status == Status::invalid) return exit_failed;
    unknown = unknown || finding.blocking ||
              (finding.status == Status::inconclusive && is_gating(finding));
  }
  return unknown ? exit_bisect_skip : exit_passed;
}

void require_consistent(const Arguments& arguments) {
  for (const auto& [one, other] :
       {std::pair(option::baseline, no_baseline), std::pair(option::baseline_ref, no_baseline),
        std::pair(option::warn_exit_code, bisect)}) {
    if (arguments.has(one) && arguments.has(other))
      throw Error(fmt::format("--{} and --{} contradict each other", one.name, other.name),
                  "keep one");
  }
  for (const Option& flag : {option::approved, option::label}) {
    if (arguments.has(flag) && !arguments.has(option::from_ref))
      throw Error(fmt::format("--{} means nothing without --from-ref", flag.name),
                  "add --from-ref REF, or leave it out");
  }
}

Report judged(const Arguments& arguments, Session& session) {
  const std::string folder = arguments.has(no_baseline) ? ""
                             : arguments.has(bisect)    ? session.required_baseline_folder()
                                                        : session.baseline_folder();
  Run run;
  std::optional<Error> error =
      error_in_run(arguments, [&] { run = session.read(arguments.operands); });
  require_apart_from(run, folder);
  const History whole =
      folder.empty() ? History() : session.load(folder, arguments.value(commit), &run);
  Report report;
  if (!error) {
    session.check_policy();
    session.note_idle_rules({&run});
    error = error_in_run(arguments, [&] {
      narrow(run, session.where(), option::where);
      const Points points = session.pooled(run.results);
      require_one_hardware(points);
      session.require_repeats(points);
      const History baseline = session.narrowed(whole);
      const Rules rules = session.rules();
      const Matching matching = match_baseline(points, baseline, rules.engine_settings);
      report = judge(matching, rules, setting_for(arguments, folder));
      advise_on_unpaired(report, matching, context_for(arguments, session, whole));
      if (wants_plots(arguments)) add_plots(report, matching, rules);
      if (!folder.empty()) report.scope = session.scope_of(whole, points);
    });
  }
  if (error) {
    report = {.verdict = Verdict::error, .error = error};
  } else if (report.error && folder.empty() && !arguments.has(no_baseline)) {
    report.error =
        Error(report.error->what(),
              how_to_name_a_baseline(arguments) + ". With `--no-baseline`, those rules are enough");
  }
  report.baseline = folder;
  for (std::string& note : session.notes_on_formats(whole, report))
    report.notes.emplace_back(std::move(note));
  add_warnings(report, session.warnings());
  return report;
}

// With no session, the target's policy couldn't be read.
Edits edits_for(const Arguments& arguments, const Revision& target,
                const std::optional<Session>& session) {
  std::vector<std::string> files = session ? session->policy().files : std::vector<std::string>();
  if (!arguments.has(option::policy)) files.emplace_back(local_policy);
  if (arguments.has(option::policy) && !session) files.push_back(arguments.value(option::policy));
  const bool has_folder = session && !arguments.has(no_baseline);
  return edits_to(target, files, has_folder ? session->baseline_folder() : "");
}

ExitCode check(const Arguments& arguments) {
  check_report_targets(arguments);
  require_consistent(arguments);
  std::optional<Revision> target;
  if (arguments.has(option::from_ref)) target.emplace(arguments.value(option::from_ref));
  const bool approved = arguments.has(option::approved);
  std::optional<Session> session;
  Report report;
  bool target_is_at_fault = false;
  try {
    report = judged(arguments, session.emplace(arguments, target && !approved ? *target : disk()));
  } catch (const Error& error) {
    // The change may be the one that adds the gate, or mends it.
    if (!target || arguments.has(bisect)) throw;
    report = {.verdict = Verdict::error, .error = error};
    target_is_at_fault = error.source().file.starts_with(target->name() + ":");
  }
  const Edits edits = target ? edits_for(arguments, *target, session) : Edits();
  const std::vector<std::string> flags = flags_among(
      arguments, {option::baseline, option::baseline_ref, option::policy, option::plugin_dir,
                  option::files, option::set, option::format, option::where});
  if (!target && !arguments.has(bisect)) report.remedy = local_remedy_for(report, arguments, flags);
  if (target) {
    note_target(report, *target, edits, approved);
    report.remedy = remedy_for(report, arguments, flags,
                               !approved && (target_is_at_fault || !edits.changes.empty()));
    const bool may_be_behind =
        !edits.lag.empty() ||
        (session && session->baseline_folder().empty() && edits.changes.empty());
    if (may_be_behind && report.verdict >= Verdict::fail && !arguments.has(no_baseline))
      report.notes.emplace_back(
          "If this branch is behind its target, bring it up to date before you accept anything.");
  }
  const ExitCode code = publish(report, arguments);
  return arguments.has(bisect) ? code_for_bisect(report) : code;
}

}  // namespace

Command check_command() {
  return {
      .name = "check",
      .operands = "RUN...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Hold a run against its baseline: the gate",
      .description =
          "Exits 0 if the policy holds, 1 if it fails, and 2 if it couldn't be judged. A RUN "
          "is a file, a folder, or - for standard input.",
      .options = with_reading_options(
          with_verdict_options({option::baseline, no_baseline, option::from_ref, option::approved,
                                option::label, option::baseline_ref, commit, bisect})),
      .examples = {{"Gate a new run", "tokgate check bench.log --baseline baselines/main"},
                   {"Only ask whether the run can be believed",
                    "tokgate check bench.log --no-baseline"},
                   {"Allow for a shared runner, and keep a JSON report",
                    "tokgate check bench.log --baseline baselines/main --policy noisy-runner "
                    "--report json=gate.json"},
                   {"Under the policy and the baseline of main, whatever this branch made of them",
                    "tokgate check bench.log --from-ref main"},
                   {"As the test of `git bisect run`",
                    "./bench.sh 2>&1 | tokgate check - --baseline baselines/main --bisect"}},
      .run = check};
}

}  // namespace tokgate
