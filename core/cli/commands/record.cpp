#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "baseline/thinning.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "judge/judge.hpp"
#include "judge/validity.hpp"
#include "match/pooling.hpp"
#include "report/common/page.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

constexpr Option accept_option{
    "accept", "REASON",
    "A deliberate change: the run's cases start a new level, and the reason is kept"};
constexpr Option skip_invalid_option{"skip-invalid", "",
                                     "Store the valid results, although some are invalid"};
constexpr Option print_file_option{
    "print-file", "",
    "For scripts: print only the new file's path, and the rest to standard error"};
constexpr Option verbose_option{"verbose", "", "Cut no list short"};

// A run that has lost part of its text since the baseline must not become the next yardstick.
std::map<const Result*, std::vector<Finding>> invalid_runs(const Points& points,
                                                           const History& baseline,
                                                           const Rules& rules) {
  std::map<const Result*, std::vector<Finding>> invalid;
  for (Pairing& pair : match_baseline(points, baseline, rules.engine_settings).pairs) {
    if (pair.run == nullptr) continue;
    if (!pair.history.empty() && !invalid_findings(*pair.history.back(), {}, rules).empty())
      pair.history.clear();
    for (const Result* run : pair.run->runs) {
      std::vector<Finding> findings = invalid_findings({{run}}, pair.history, rules);
      if (!findings.empty()) invalid.emplace(run, std::move(findings));
    }
  }
  return invalid;
}

// Recording is how a baseline that can't be compared with is mended, so no error stops it.
Report regressions_in(const Points& points, const History& baseline, const Rules& rules) {
  try {
    Report report = judge(match_baseline(points, baseline, rules.engine_settings), rules, {});
    std::erase_if(report.findings,
                  [](const Finding& finding) { return finding.status != Status::fail; });
    return report;
  } catch (const Error&) {
    return {};
  }
}

void write_regressions(Page& page, const Report& report, bool accepted, const Style& style) {
  constexpr std::size_t max_listed = 8;
  if (report.findings.empty()) return;
  page.paragraph(
      {accepted ? "That accepts:" : "That stores a regression, which nobody has accepted:",
       Tone::bold});
  const std::size_t shown =
      style.verbose ? report.findings.size() : std::min(report.findings.size(), max_listed);
  for (const Finding& finding : std::span(report.findings).first(shown))
    page.paragraph({case_name(finding.id, report.keys) + ": " + headline(finding)}, 2);
  if (shown < report.findings.size())
    page.paragraph(
        {fmt::format("and {} more; --verbose lists them", report.findings.size() - shown)}, 2);
  if (!accepted) page.paragraph({"If it is intended, record the run again with --accept REASON."});
}

// What someone who slipped would want to know at once.
std::vector<std::string> remarks_on(const Stored& stored, std::size_t given,
                                    const Arguments& arguments, const Session& session) {
  std::vector<std::string> remarks;
  const std::string& usual = session.policy().baseline;
  if (stored.is_first) {
    remarks.push_back(
        usual.empty() || is_same_file(usual, session.baseline_folder())
            ? "That starts a new baseline."
            : fmt::format("That starts a new baseline. The policy's own is {}.", usual));
  }
  if (stored.results < given)
    remarks.push_back(
        fmt::format("Past {} runs of a case in one file, neighbours are averaged.", max_runs_kept));
  if (!stored.duplicate.empty())
    remarks.push_back(
        fmt::format("It has the very figures of {}. If it is the same run, delete the new file: a "
                    "copy passes for a run without noise.",
                    stored.duplicate));
  if (arguments.has(accept_option) && disk().has(arguments.value(accept_option)))
    remarks.push_back(fmt::format(
        "The reason, '{}', is the name of a file. If that was meant as a run, delete the new file.",
        arguments.value(accept_option)));
  return remarks;
}

ExitCode record(const Arguments& arguments) {
  const Style style =
      style_of(arguments, arguments.has(print_file_option) ? STDERR_FILENO : STDOUT_FILENO);
  if (arguments.has(accept_option) && sdk::trim(arguments.value(accept_option)).empty())
    throw Error("--accept has no reason", "say why the change is intended");
  Session session(arguments);
  const std::string folder = session.required_baseline_folder();
  Run run = session.read(arguments.operands, true);
  require_apart_from(run, folder);
  narrow(run, session.where(), option::where);
  const Rules rules = session.rules();
  History baseline;
  if (!record_files(folder, session.baseline_tree()).empty())
    baseline = session.narrowed(session.load(folder, "", &run));
  session.check_policy();
  const Points points = session.pooled(run.results);
  require_one_hardware(points);
  session.require_repeats(points);
  const History none;
  const auto invalid = invalid_runs(points, arguments.has(accept_option) ? none : baseline, rules);

  Record record{.commit = well_formed(arguments.value(option::commit)),
                .accept = well_formed(arguments.value(accept_option))};

  Report report{.verdict = Verdict::fail,
                .keys = telling_keys(cases_of(points)),
                .policy = session.policy().name};
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    const auto found = invalid.find(&run.results[i]);
    if (found == invalid.end()) {
      record.results.push_back(std::move(run.as_read[i]));
    } else {
      report.findings.insert(report.findings.end(), found->second.begin(), found->second.end());
    }
  }

  Page page(style);
  std::string added;
  const std::size_t given = record.results.size();
  const std::string valid = counted(given, "result");
  if (record.results.empty()) {
    page.paragraph({"Nothing was recorded: no result is valid.", Tone::bold});
  } else if (!invalid.empty() && !arguments.has(skip_invalid_option)) {
    page.paragraph(
        {fmt::format("Nothing was recorded. --skip-invalid would store the rest: {}.", valid),
         Tone::bold});
  } else if (const Stored stored = add_record(folder, std::move(record), session.baseline_tree());
             stored.is_repeat) {
    page.paragraph({fmt::format("Already recorded for this commit: {} in {}", valid, stored.path)});
  } else {
    added = stored.path + "\n";
    page.paragraph(
        {fmt::format("Recorded {}{} in {}", counted(stored.results, "result"),
                     arguments.has(accept_option) ? " as a new level" : "", stored.path)});
    for (const std::string& remark : remarks_on(stored, given, arguments, session))
      page.paragraph({remark});
    write_regressions(page, regressions_in(points, baseline, rules), arguments.has(accept_option),
                      style);
  }
  page.warnings(session.warnings(), style.verbose ? session.warnings().size() : 8);
  const std::string text = (invalid.empty() ? "" : text_report(report, style) + "\n") + page.text();
  if (arguments.has(print_file_option)) write_standard_error(text);
  write_standard_output(arguments.has(print_file_option) ? added : text);
  return invalid.empty() ? exit_passed : exit_failed;
}

}  // namespace

Command record_command() {
  return {
      .name = "record",
      .operands = "RUN...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Add a run to a baseline",
      .description =
          "Each call adds one JSON file to the folder and changes no other. If any result is "
          "invalid it exits 1, and stores nothing unless --skip-invalid is given.",
      .options = with_reading_options({option::baseline, option::baseline_ref, option::commit,
                                       accept_option, skip_invalid_option, print_file_option,
                                       verbose_option}),
      .examples =
          {{"Keep a run as the baseline", "tokgate record bench.log --baseline baselines/main"},
           {"Take a slowdown on purpose",
            "tokgate record bench.log --baseline baselines/main --accept 'more accurate kernels'"}},
      .run = record};
}

}  // namespace tokgate
