#include "run/confirming_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "git/commits.hpp"
#include "judge/confirmation.hpp"
#include "judge/validity.hpp"
#include "run/ab.hpp"
#include "run/hardware.hpp"
#include "run/outputs.hpp"
#include "run/repeats.hpp"

namespace tokgate {
namespace {

Fields hardware_for(const Session& session) {
  return session.options().machine.empty() ? detect_hardware() : Fields();
}

// What a log says of its hardware comes first: the tool knows what it used.
Reading read_on(const Fields& hardware, const Session& session, const Output& output) {
  Reading reading = read_output(session, output);
  for (Result& result : reading.results) result.environment.add_all(hardware);
  return reading;
}

class ConfirmingRun {
 public:
  ConfirmingRun(Session& session, Runner& runner, const Cells& cells, const RunOptions& options,
                bool compares)
      : session_(session),
        runner_(runner),
        cells_(cells),
        options_(options),
        check_(options.check),
        hardware_(hardware_for(session)),
        measured_{{}, options.max_runs, options.record.has_value(), options.recording} {
    check_.no_baseline = !compares;
    check_.measured = &measured_;
  }

  Report run() {
    runner_.build(session_.policy().build, runner_.settings().root, "the work tree");
    measure(cells_, 0);
    Report report = check(session_, check_);
    std::size_t pass = 1;
    try {
      for (Cells due; !report.error && !(due = suspects(report)).empty(); ++pass) {
        measure(due, pass);
        report = check(session_, check_);
      }
    } catch (const Stopped&) {
      if (runner_.interrupted()) throw;
      report = without_more_runs(report);
    }
    for (Finding& finding : report.findings) finding.runs = runs_behind(finding);
    for (Overall& suite : report.overall) suite.finding.runs = runs_behind(suite.finding);
    return report;
  }

  const Reading& reading() const { return measured_.reading; }

 private:
  void measure(const Cells& cells, std::size_t pass) {
    const Occasion occasion{
        .directory = directory_in(runner_.settings().root, runner_.settings(), options_.command),
        .logs = fmt::format("run-{}", pass + 1),
        .title = pass == 0 ? "" : "to confirm or clear it",
        .is_step = true};
    for (const std::span<const MatrixCell> group : server_groups(cells)) {
      for (const Output& output : runner_.run(group, occasion)) {
        Reading reading = read_on(hardware_, session_, output);
        for (Result& result : reading.results) result.attempt = pass;
        append(measured_.reading, reading);
        ++runs_[output.cell->folder];
        const auto [first, is_first] = first_readings_.try_emplace(output.cell->folder, reading);
        if (!is_first) require_repeat(first->second, reading);
      }
    }
  }

  // That a run is invalid explains what it lacks, and is the more useful news.
  void require_repeat(const Reading& first, const Reading& later) {
    std::array runs{session_.take(first), session_.take(later)};
    session_.separate({runs[0].results, runs[1].results});
    for (Run& run : runs) {
      std::erase_if(run.results,
                    [&](const Result& result) { return !selects(session_.where(), result.id); });
      if (run.results.empty() || !invalid_findings(pool(run.results), session_.rules()).empty())
        return;
    }
    require_same_figures(pool(runs[0].results), pool(runs[1].results), session_.rules());
  }

  // A suite's mean is left alone while one of its cases may be what moves it.
  Cells suspects(const Report& report) const {
    std::set<std::string> open_means;
    for (const Overall& suite : report.overall) {
      if (is_open(suite.finding)) open_means.insert(suite.finding.metric);
    }
    for (const Finding& finding : report.findings) {
      if (!is_suite(finding) && (is_open(finding) || finding.status == Status::fail))
        open_means.erase(finding.metric);
    }
    std::set<std::string> folders;
    for (const Finding& finding : report.findings) {
      if (is_suite(finding) || reason_as<Compared>(finding) == nullptr ||
          (!is_open(finding) && !open_means.contains(finding.metric)))
        continue;
      folders.merge(runner_.cells_behind(finding));
    }
    Cells due = cells_;
    std::erase_if(due, [&](const MatrixCell& cell) {
      return !folders.contains(cell.folder) || runs_.at(cell.folder) >= options_.max_runs;
    });
    return due;
  }

  // What is still open is judged as if no more runs had been allowed, so a failure stays one.
  Report without_more_runs(const Report& open) {
    for (const MatrixCell& cell : suspects(open))
      measured_.max_runs = std::min(measured_.max_runs, runs_.at(cell.folder));
    Report report = check(session_, check_);
    add_warnings(report, {{fmt::format("the budget ran out after {} of what was in doubt",
                                       counted(measured_.max_runs, "run"))}});
    return report;
  }

  static bool is_suite(const Finding& finding) {
    const auto* compared = reason_as<Compared>(finding);
    return compared != nullptr && std::holds_alternative<SuiteMean>(compared->subject);
  }

  std::size_t runs_behind(const Finding& finding) const {
    if (is_suite(finding))
      return reason_as<Compared>(finding)->confirmation.value_or(Confirmation()).runs;
    const auto found = runs_.find(runner_.cell_of(finding.source));
    return found == runs_.end() ? 1 : found->second;
  }

  Session& session_;
  Runner& runner_;
  const Cells& cells_;
  const RunOptions& options_;
  CheckOptions check_;
  Fields hardware_;
  Measured measured_;
  std::map<std::string, std::size_t> runs_;  ///< By the cell's folder, like the next.
  std::map<std::string, Reading> first_readings_;
};

// Known before an hour of benchmarks.
bool has_baseline_to_compare(const Session& session, const RunOptions& options) {
  if (options.check.no_baseline) return false;
  if (session.baseline_folder().empty()) {
    throw Error(
        "no baseline is named",
        "add `baseline: DIR` to the policy, or --baseline DIR. `tokgate ab REVISION` needs none");
  }
  const std::string folder = session.required_baseline_folder();
  if (!record_files(folder, session.baseline_tree()).empty())
    return !options.record || options.record->accept.empty();
  if (options.record) return false;
  throw Error({session.baseline_tree().name_of(folder)}, "there is no baseline record here",
              "check the path, or start a baseline with `tokgate run --record`");
}

}  // namespace

Ran run_and_check(Session& session, const RunSettings& settings, const RunOptions& options) {
  const Cells cells = cells_of(session, options.command);
  const bool compares = has_baseline_to_compare(session, options);
  std::optional<RecordOptions> record = options.record;
  if (record && record->commit.empty())
    record->commit = commit_of_work_tree(session.baseline_folder());
  Runner runner(settings);
  Ran ran;
  try {
    runner.keeping_logs([&] {
      ConfirmingRun run(session, runner, cells, options, compares);
      ran.report = run.run();
      if (!record) return;
      record->measured = &run.reading();
      // The report's plots point into the first session.
      Session recording(session.options());
      ran.recorded = record_run(recording, *record);
    });
  } catch (const CommandError& error) {
    if (!options.check.bisect) throw;
    ran.report = {.verdict = Verdict::error, .error = error};
  }
  // Without a comparison, only the record knows whether the run has lost text since the last one.
  if (ran.recorded && !ran.recorded->invalid.findings.empty() && ran.report.verdict < Verdict::fail)
    ran.report = ran.recorded->invalid;
  runner.logs().account_for(ran.report);
  return ran;
}

std::vector<Reading> measure_repeats(Session& session, const RunSettings& settings,
                                     const Policy& policy, std::size_t count) {
  const Cells cells = cells_of(policy, {});
  const Fields hardware = hardware_for(session);
  Runner runner(settings);
  std::vector<Reading> readings(count);
  runner.keeping_logs([&] {
    runner.build(policy.build, settings.root, "the work tree");
    for (std::size_t i = 0; i < count; ++i) {
      const Occasion occasion{.directory = settings.root,
                              .logs = fmt::format("run-{}", i + 1),
                              .title = fmt::format("run {} of {}", i + 1, count),
                              .is_step = true};
      for (const Output& output : runner.run(cells, occasion))
        append(readings[i], read_on(hardware, session, output));
      const Run run = session.take(readings[i]);
      if (!invalid_findings(pool(run.results), session.rules()).empty()) runner.logs().keep();
    }
  });
  return readings;
}

}  // namespace tokgate
