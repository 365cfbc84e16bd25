#include "gate/record.hpp"

#include "base/ranges.hpp"
#include "base/utf8.hpp"
#include "baseline/store.hpp"
#include "baseline/thinning.hpp"
#include "disk/folder.hpp"
#include "judge/judge.hpp"
#include "judge/validity.hpp"

namespace tokgate {
namespace {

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

// Reading a long history for each new record would make its cost quadratic, and the recent records
// mostly have every case.
History history_before(Run& run, const std::string& folder, Session& session) {
  const std::size_t records = record_files(folder, session.baseline_tree()).size();
  if (records == 0) return {};
  History history = session.load(folder, "", &run, Keep::recent);
  std::uint64_t newest = 0;
  for (const auto& entry : history) newest = std::max(newest, entry.second.back().origin->sequence);
  const auto is_recent = [&](const Result& result) {
    const auto found = history.find(result.id);
    return found != history.end() && std::ranges::any_of(found->second, [&](const Point& point) {
             return point.origin->sequence + recent_records > newest &&
                    same_hardware(hardware_of(point), result.environment);
           });
  };
  if (records <= recent_records || std::ranges::all_of(run.results, is_recent)) return history;
  return session.load(folder, "", &run, Keep::for_verdicts);
}

}  // namespace

Recorded record_run(Session& session, const RecordOptions& options) {
  session.reset();
  const std::string folder = session.required_baseline_folder();
  Run run = session.take(
      options.measured != nullptr ? *options.measured : session.read_files(options.runs), true);
  require_apart_from(run, folder);
  narrow(run, session.where());
  const Rules rules = session.rules();
  const History baseline = session.narrowed(history_before(run, folder, session));
  session.check_policy();
  const Points points = session.points_of(run);
  const History none;
  const auto invalid = invalid_runs(points, options.accept.empty() ? baseline : none, rules);

  Record record{.date = options.date,
                .commit = well_formed(options.commit),
                .accept = well_formed(options.accept)};

  Report report{.verdict = Verdict::fail,
                .keys = telling_keys(cases_of(points)),
                .policy = session.policy().name};
  for (std::size_t i = 0; i < run.as_read.size(); ++i) {
    const auto found = invalid.find(&run.results[i]);
    if (found == invalid.end()) {
      record.results.push_back(std::move(run.as_read[i]));
    } else {
      append_range(report.findings, found->second);
    }
  }

  Recorded done{.invalid = std::move(report),
                .warnings = session.warnings(),
                .accept = options.accept,
                .accept_is_file = disk().has(options.accept),
                .valid = record.results.size(),
                .max_runs = max_runs_kept};
  if (record.results.empty() || (!invalid.empty() && !options.skip_invalid)) return done;
  const Stored stored = add_record(folder, std::move(record), session.baseline_tree());
  done.stored = stored.results;
  done.path = stored.path;
  done.is_repeat = stored.is_repeat;
  done.is_first = stored.is_first;
  done.duplicate = stored.duplicate;
  if (!is_same_file(session.policy().baseline, folder))
    done.other_baseline = session.policy().baseline;
  if (!stored.is_repeat) done.regressions = regressions_in(points, baseline, rules);
  return done;
}

}  // namespace tokgate
