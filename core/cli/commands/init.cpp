#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "analysis/history_summary.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/repeats.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "disk/writing.hpp"
#include "judge/level.hpp"
#include "judge/validity.hpp"
#include "match/pooling.hpp"
#include "report/common/page.hpp"
#include "report/listing/starter.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

constexpr std::size_t wanted_runs = 5;

constexpr Option baseline_option{"baseline", "DIR",
                                 "Where the baseline goes. Default: baselines/main"};
constexpr Option policy_option{"policy", "FILE|NAME",
                               "The policy that tokgate.yaml extends. Default: default"};
constexpr Option ci_option{
    "ci", "github|gitlab",
    "Which snippet to print. Default: by the files that are here, else both"};

void require_fresh_start(const std::string& folder) {
  if (disk().has(local_policy)) {
    throw Error({local_policy}, "this exists already, and init overwrites nothing",
                "add runs with `tokgate record RUN`, or remove it to start again");
  }
  if (!record_files(folder).empty()) {
    throw Error({folder}, "this holds a baseline already, and init overwrites nothing",
                "add runs with `tokgate record RUN --baseline DIR`, or give another --baseline");
  }
}

// Each RUN is read alone: that they are repeats is what init asks for. A copy would pass for a run
// without noise, so it counts once.
Run read_each(const Arguments& arguments, Session& session, std::vector<Warning>& warnings) {
  Run all;
  std::set<std::string> digests;
  const bool are_cases = arguments.value(option::files) == "cases";
  for (std::size_t i = 0; i < (are_cases ? 1 : arguments.operands.size()); ++i) {
    Run run =
        session.read(are_cases ? arguments.operands : std::vector{arguments.operands[i]}, true);
    session.pooled(run.results);
    if (!digests.insert(content_digest({.results = run.as_read})).second) {
      warnings.push_back({"an earlier run has the very same figures, so this one was left out",
                          {arguments.operands[i]}});
      continue;
    }
    std::move(run.results.begin(), run.results.end(), std::back_inserter(all.results));
    std::move(run.as_read.begin(), run.as_read.end(), std::back_inserter(all.as_read));
  }
  session.separate({all.results});
  narrow(all, session.where(), option::where);
  return all;
}

std::string noise_advice(const HistorySummary& history_summary) {
  std::size_t fewest = wanted_runs;
  std::string noisiest;
  double most = -1;
  for (const CaseHistory& entry : history_summary.cases) {
    fewest = std::min(fewest, entry.records);
    for (const Timeline& timeline : entry.timelines) {
      if (!timeline.gated || !timeline.noise || timeline.noise->stddev <= most) continue;
      most = timeline.noise->stddev;
      noisiest =
          fmt::format("{} of {}", timeline.metric, case_name(entry.id, history_summary.keys));
    }
  }
  if (fewest < wanted_runs) {
    return fmt::format(
        "To know the noise it takes {} separate runs, and this is {}. Run the benchmark {} "
        "on the machine that CI uses, and add each log with `tokgate record RUN`.",
        wanted_runs, fewest, counted(wanted_runs - fewest, "more time"));
  }
  if (noisiest.empty())
    return "No rule of the policy gates these metrics yet. `tokgate policy suggest` writes some.";
  return fmt::format(
      "The noisiest figure is {}: a run typically strays by {}. Verdicts sharpen until there are "
      "{} records, and `tokgate policy suggest` fits limits to the noise.",
      noisiest, size_text(most), enough_records);
}

std::vector<std::string> flags_for_checks(const Arguments& arguments) {
  return flags_among(
      arguments, {option::where, option::set, option::files, option::format, option::plugin_dir});
}

std::string snippets(const Arguments& arguments, std::size_t chosen) {
  const bool has_github = disk().has(".github/workflows");
  const bool has_gitlab = disk().has(".gitlab-ci.yml");
  const bool given = arguments.has(ci_option);
  const std::vector<std::string> flags = flags_for_checks(arguments);
  std::string text;
  if (given ? chosen == 0 : has_github || !has_gitlab)
    text += "\n" + github_snippet(TOKGATE_VERSION, flags);
  if (given ? chosen == 1 : has_gitlab || !has_github)
    text += "\n" + gitlab_snippet(TOKGATE_VERSION, flags);
  return text;
}

ExitCode init(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  const std::size_t ci = choice_of(arguments, ci_option, {"github", "gitlab"});
  const std::string folder =
      arguments.has(baseline_option) ? arguments.value(baseline_option) : "baselines/main";
  require_fresh_start(folder);
  Session session(arguments);
  std::vector<Warning> warnings;
  const Run run = read_each(arguments, session, warnings);
  session.check_policy();
  const Points points = pool(run.results);
  require_one_hardware(points);
  session.require_repeats(points);

  Page page(style);
  const Report invalid{.verdict = Verdict::fail,
                       .findings = invalid_findings(points, session.rules()),
                       .keys = telling_keys(cases_of(points)),
                       .policy = session.policy().name};
  if (!invalid.findings.empty()) {
    page.paragraph(
        {"Nothing was written: a baseline takes only valid runs. --where leaves cases out.",
         Tone::bold});
    write_standard_output(text_report(invalid, style) + "\n" + page.text());
    return exit_failed;
  }

  std::vector<Record> records = records_of_repeats(run, session, warnings);
  const std::string commit = well_formed(arguments.value(option::commit));
  create_file(local_policy, starter_policy(session.policy().name, folder));
  try {
    for (Record& record : records)
      add_record(folder, {.commit = commit, .results = std::move(record.results)});
  } catch (const Error&) {
    // So that init can be run again.
    remove_file(local_policy);
    for (const std::string& path : record_files(folder)) remove_file(path);
    throw;
  }
  page.paragraph(
      {fmt::format("Wrote {}, and recorded {} of {} in {}.", local_policy,
                   counted(records.size(), "run"), counted(points.size(), "case"), folder),
       Tone::bold});
  page.paragraph(
      {noise_advice(summarise_history(session.load(folder), session.rules(), ChangePoints::skip))});
  warnings.insert(warnings.end(), session.warnings().begin(), session.warnings().end());
  page.warnings(warnings, 8);
  page.gap();
  std::vector<std::string> gate = flags_for_checks(arguments);
  gate.insert(gate.begin(), {"tokgate", "check", "RUN"});
  page.paragraph(
      {fmt::format("`{}` is now the gate. For CI, commit the policy and the baseline with the "
                   "lines below. A pull request is judged by its target's gate, so give this first "
                   "one the label tokgate-accept, which lets it use its own.",
                   shell_line(gate))});
  write_standard_output(page.text() + snippets(arguments, ci));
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
      .run = init};
}

}  // namespace tokgate
