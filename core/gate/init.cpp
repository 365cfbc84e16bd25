#include "gate/init.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "analysis/history_summary.hpp"
#include "base/ranges.hpp"
#include "base/utf8.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "judge/validity.hpp"
#include "match/pooling.hpp"

namespace tokgate {
namespace {

constexpr const char* copy_warning =
    "an earlier run has the very same figures, so this one was left out";

void require_fresh_start(const std::string& folder) {
  if (disk().has(local_policy)) {
    throw Error({local_policy}, "this exists already, and init overwrites nothing",
                "add runs with `tokgate record RUN`, or remove it and its baseline to start again");
  }
  if (!record_files(folder).empty()) {
    throw Error({folder}, "this holds a baseline already, and init overwrites nothing",
                "add runs with `tokgate record RUN --baseline DIR`, or give another --baseline");
  }
}

// Each is read alone: that they are repeats is what init asks for.
std::vector<Reading> read_each(const std::vector<std::string>& runs, const Session& session) {
  if (session.options().files == Files::cases) return {session.read_files(runs)};
  return mapped(runs, [&](const std::string& run) { return session.read_files({run}); });
}

// A copy would pass for a run without noise, so it counts once. `names` are those of the readings.
Run gathered(std::vector<Reading> readings, const std::vector<std::string>& names, Session& session,
             Initialised& done) {
  Run all;
  std::set<std::string> digests;
  std::map<std::string, std::string> run_of_file;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    Run run = session.take(std::move(readings[i]), true);
    session.pooled(run.results);
    const std::string name = names.empty() ? fmt::format("run {}", i + 1) : names[i];
    if (!digests.insert(content_digest({.results = run.as_read})).second) {
      done.warnings.push_back({copy_warning, {name}});
      continue;
    }
    for (const Result& result : run.results) run_of_file.try_emplace(result.source.file, name);
    run.results.resize(run.as_read.size());
    std::move(run.results.begin(), run.results.end(), std::back_inserter(all.results));
    std::move(run.as_read.begin(), run.as_read.end(), std::back_inserter(all.as_read));
  }
  session.separate({all.results});
  narrow(all, session.where());
  if (names.empty()) return all;
  std::set<Case> seen;
  for (const Result& result : all.results) {
    if (seen.insert(result.id).second) done.runs.push_back(run_of_file.at(result.source.file));
  }
  if (session.options().files == Files::cases) done.runs = names;
  // A pipe has no name that CI could use.
  std::ranges::replace_if(
      done.runs,
      [](const std::string& run) { return run == "-" || (!is_folder(run) && is_stream(run)); },
      "bench.log");
  done.runs.erase(std::unique(done.runs.begin(), done.runs.end()), done.runs.end());
  return all;
}

// The first file that has a case goes to the first record, the second to the second, and so on:
// noise is learned from one record to the next.
std::vector<Record> dealt(const Run& run) {
  std::vector<Record> records;
  std::map<Case, std::map<std::string, std::size_t>> turns;
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    std::map<std::string, std::size_t>& files = turns[run.results[i].id];
    const std::size_t turn =
        files.try_emplace(run.results[i].source.file, files.size()).first->second;
    if (turn == records.size())
      records.push_back({.sequence = turn, .path = run.results[i].source.file});
    records[turn].results.push_back(run.as_read[i]);
  }
  return records;
}

// Copies of a run may also lie in one folder.
void drop_copies(std::vector<Record>& records, std::vector<Warning>& warnings) {
  std::set<std::string> digests;
  std::erase_if(records, [&](const Record& record) {
    const bool is_copy = !digests.insert(content_digest({.results = record.results})).second;
    if (is_copy) warnings.push_back({copy_warning, {record.path}});
    return is_copy;
  });
  for (std::size_t i = 0; i < records.size(); ++i) records[i].sequence = i;
}

// A record may hold results of several files.
std::string file_of(const Record& record, const Case& id, const History& history) {
  for (const Point& point : history.at(id)) {
    if (point.order == record.sequence) return point.runs.front()->source.file;
  }
  return record.path;
}

// The largest share by which each record strays from the median. Warns of the files that stray far.
std::vector<double> distances_of(const std::vector<Record>& records, Session& session,
                                 std::vector<Warning>& warnings) {
  constexpr double outlier_distance = 0.2;
  const History history = session.adopt(records);
  const HistorySummary summary = summarise_history(history, session.rules(), ChangePoints::skip);
  std::vector<double> distances(records.size());
  std::map<std::string, std::pair<double, std::string>> outliers;
  for (const CaseHistory& entry : summary.cases) {
    for (const Timeline& timeline : entry.timelines) {
      if (!timeline.gated || timeline.points.size() < 3) continue;
      const double median = median_of(timeline.points);
      for (const HistoryPoint& point : timeline.points) {
        const double change = share_of_change(median, point.value).value_or(0);
        const std::size_t turn = point.origin->sequence;
        distances.at(turn) = std::max(distances.at(turn), std::abs(change));
        if (std::abs(change) <= outlier_distance) continue;
        auto& worst = outliers[file_of(records[turn], entry.id, history)];
        if (std::abs(change) <= worst.first) continue;
        worst = {std::abs(change),
                 fmt::format("{} of {} is {} from the median of the runs", timeline.metric,
                             case_name(entry.id, summary.keys), percent_text(change))};
      }
    }
  }
  for (const auto& [file, worst] : outliers)
    warnings.push_back(
        {worst.second + ". If something went wrong in this one, start again without it", {file}});
  return distances;
}

// A level rests on the first record and the newest. Repeats have no order of their own, so the two
// most typical take those places, and an outlier can't pass for a change.
void put_typical_at_the_ends(std::vector<Record>& records, const std::vector<double>& distances) {
  if (records.size() < 3) return;
  std::ranges::stable_sort(records, [&](const Record& a, const Record& b) {
    return distances[a.sequence] < distances[b.sequence];
  });
  // The others keep their order: sorted by size, their steps would understate the noise.
  std::rotate(records.begin() + 1, records.begin() + 2, records.end());
  std::sort(records.begin() + 1, records.end() - 1,
            [](const Record& a, const Record& b) { return a.sequence < b.sequence; });
}

void note_noise(const HistorySummary& summary, Initialised& done) {
  done.min_records = done.records;
  for (const CaseHistory& entry : summary.cases) {
    done.min_records = std::min(done.min_records, entry.records);
    for (const Timeline& timeline : entry.timelines) {
      if (!timeline.gated || !timeline.noise) continue;
      if (!done.noisiest_metric.empty() && timeline.noise->stddev <= done.noise) continue;
      done.noise = timeline.noise->stddev;
      done.noisiest_metric = timeline.metric;
      done.noisiest_case = case_name(entry.id, summary.keys);
    }
  }
}

}  // namespace

Initialised init(const SessionOptions& setup, const InitOptions& options) {
  const std::string folder = setup.baseline.empty() ? "baselines/main" : setup.baseline;
  require_fresh_start(folder);
  Session session(setup);
  Initialised done{
      .policy = local_policy,
      .folder = folder,
      .flags = flags_of(setup, {"where", "set", "files", "format", "plugin-dir", "machine"})};
  const Run run =
      gathered(options.measure ? options.measure(session) : read_each(options.runs, session),
               options.runs, session, done);
  session.check_policy();
  const Points points = pool(run.results);
  require_one_hardware(points);
  if (!options.measure) session.require_repeats(points);
  done.invalid = validity_report(points, session.rules());
  if (!done.invalid.findings.empty()) return done;

  std::vector<Record> records = dealt(run);
  drop_copies(records, done.warnings);
  put_typical_at_the_ends(records, distances_of(records, session, done.warnings));
  const std::string commit = well_formed(options.commit);
  create_file(local_policy, options.policy_text(session.policy().name, folder));
  try {
    for (Record& record : records)
      add_record(folder, {.commit = commit, .results = std::move(record.results)});
  } catch (const Error&) {
    // So that init can be run again.
    remove_file(local_policy);
    for (const std::string& path : record_files(folder)) remove_file(path);
    throw;
  }
  done.records = records.size();
  done.cases = points.size();
  note_noise(summarise_history(session.load(folder), session.rules(), ChangePoints::skip), done);
  append_range(done.warnings, session.warnings());
  return done;
}

}  // namespace tokgate
