#include "report/listing/baseline_changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/page.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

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

void write_stored(Page& page, const Recorded& done) {
  page.paragraph({fmt::format("Recorded {}{} in {}", counted(done.stored, "result"),
                              done.accept.empty() ? "" : " as a new level", done.path)});
  if (done.is_first) {
    page.paragraph({done.other_baseline.empty()
                        ? "That starts a new baseline."
                        : fmt::format("That starts a new baseline. The policy's own is {}.",
                                      done.other_baseline)});
  }
  if (done.stored < done.valid)
    page.paragraph({fmt::format("Past {} runs of a case in one file, neighbours are averaged.",
                                done.max_runs)});
  if (!done.duplicate.empty())
    page.paragraph(
        {fmt::format("It has the very figures of {}. If it is the same run, delete the new file: a "
                     "copy passes for a run without noise.",
                     done.duplicate)});
  if (done.accept_is_file)
    page.paragraph({fmt::format(
        "The reason, '{}', is the name of a file. If that was meant as a run, delete the new file.",
        done.accept)});
}

std::string noise_advice(const Initialised& done) {
  constexpr std::size_t wanted_runs = 5;
  if (done.min_records < wanted_runs) {
    return fmt::format(
        "To know the noise it takes {} separate runs, and this is {}. Run the benchmark {} "
        "on the machine that CI uses, {}.",
        wanted_runs, done.min_records, counted(wanted_runs - done.min_records, "more time"),
        done.runs.empty() ? "with `tokgate run --record`"
                          : "and add each log with `tokgate record RUN`");
  }
  if (done.noisiest_metric.empty())
    return "No rule of the policy gates these metrics yet. `tokgate policy suggest` writes some.";
  return fmt::format(
      "The noisiest figure is {} of {}: a run typically strays by {}. Verdicts sharpen until there "
      "are {} records, and `tokgate policy suggest` fits limits to the noise.",
      done.noisiest_metric, done.noisiest_case, size_text(done.noise), enough_records);
}

}  // namespace

std::string recorded_text(const Recorded& done, const Style& style) {
  Page page(style);
  const std::string valid = counted(done.valid, "result");
  if (done.valid == 0) {
    page.paragraph({"Nothing was recorded: no result is valid.", Tone::bold});
  } else if (done.path.empty()) {
    page.paragraph(
        {fmt::format("Nothing was recorded. --skip-invalid would store the rest: {}.", valid),
         Tone::bold});
  } else if (done.is_repeat) {
    page.paragraph({fmt::format("Already recorded for this commit: {} in {}", valid, done.path)});
  } else {
    write_stored(page, done);
    write_regressions(page, done.regressions, !done.accept.empty(), style);
  }
  page.warnings(done.warnings, 8);
  return (done.invalid.findings.empty() ? "" : text_report(done.invalid, style) + "\n") +
         page.text();
}

std::string initialised_text(const Initialised& done, const Style& style) {
  Page page(style);
  if (!done.invalid.findings.empty()) {
    page.paragraph(
        {"Nothing was written: a baseline takes only valid runs. --where leaves cases out.",
         Tone::bold});
    return text_report(done.invalid, style) + "\n" + page.text();
  }
  page.paragraph(
      {fmt::format("Wrote {}, and recorded {} of {} in {}.", done.policy,
                   counted(done.records, "run"), counted(done.cases, "case"), done.folder),
       Tone::bold});
  page.paragraph({noise_advice(done)});
  page.warnings(done.warnings, 8);
  page.gap();
  std::vector<std::string> gate = done.flags;
  const CommandWords command =
      done.runs.empty() ? CommandWords{"tokgate", "run"} : CommandWords{"tokgate", "check", "RUN"};
  gate.insert(gate.begin(), command.begin(), command.end());
  page.paragraph({fmt::format(
      "`{}` is now the gate{}. For CI, commit {} and {}, and add the lines below. CI reads both "
      "from the target branch, which has neither yet, so label this first pull request "
      "tokgate-accept.",
      shell_line(gate),
      done.runs.empty() ? ", and `tokgate ab BRANCH` compares your work tree with a branch" : "",
      done.policy, done.folder)});
  return page.text();
}

std::string retired_text(const Retired& done, const Style& style) {
  Page page(style);
  page.paragraph({fmt::format("Retired {} in {}", counted(done.cases.size(), "case"), done.path)});
  for (const Case& id : done.cases) page.paragraph({case_name(id, done.keys)}, 2);
  return page.text();
}

std::string renamed_text(const Renamed& done, const Style& style) {
  Page page(style);
  page.paragraph({fmt::format("Renamed {} in {}", counted(done.names.size(), "case"), done.path)});
  for (const auto& [from, to] : done.names)
    page.paragraph(
        {fmt::format("{}: {}", case_name(from, done.keys), sdk::join(differences(to, from), "; "))},
        2);
  return page.text();
}

std::string pruned_text(const Pruned& done, std::size_t keep, bool dry_run, const Style& style) {
  Page page(style);
  page.paragraph({fmt::format("{} {} of {} in {}.", dry_run ? "Would delete" : "Deleted",
                              done.deleted.size(), counted(done.records, "record"), done.folder)});
  if (done.deleted.empty() || (keep > 0 && keep < done.recent_records)) {
    page.paragraph({fmt::format(
        "Verdicts rest on each case's last {} records, and on the first {} of its level.",
        done.recent_records, done.level_records)});
  }
  if (!dry_run) return page.text();
  for (const std::string& path : done.deleted) page.paragraph({path}, 2);
  return page.text();
}

}  // namespace tokgate
