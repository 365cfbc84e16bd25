#include "gate/recorded.hpp"

#include <fmt/format.h>

#include "analysis/events.hpp"
#include "base/ranges.hpp"
#include "baseline/replay.hpp"
#include "baseline/store.hpp"
#include "policy/dimensions.hpp"

namespace tokgate {
namespace {

bool selects_hardware(const Session& session) {
  return !session.options().hardware.empty() || !session.options().machine.empty();
}

bool is_other_hardware(const Session& session, std::string_view hardware) {
  const SessionOptions& options = session.options();
  return (!options.machine.empty() && options.machine != hardware) ||
         (!options.hardware.empty() && !glob_matches(options.hardware, hardware));
}

Error nothing_recorded(const Session& session, const std::string& folder) {
  if (!selects_hardware(session))
    return {{folder},
            "every case is retired",
            "`tokgate baseline list` tells when, and `tokgate record RUN` adds some"};
  return {{folder},
          "no such case was recorded on that hardware",
          "`tokgate baseline show` and `tokgate baseline list` tell what there is"};
}

HistorySummary selected_history(const Session& session, const History& baseline,
                                ChangePoints change_points) {
  const std::string folder = session.required_baseline_folder();
  if (baseline.empty()) throw nothing_recorded(session, folder);
  HistorySummary summary = summarise_history(baseline, session.rules(), change_points);
  summary.baseline = folder;
  Run cases;
  for (const CaseHistory& entry : summary.cases) cases.results.push_back({entry.id});
  narrow(cases, session.where());
  std::erase_if(summary.cases, [&](const CaseHistory& entry) {
    return !selects(session.where(), entry.id) || is_other_hardware(session, entry.hardware);
  });
  if (summary.cases.empty()) throw nothing_recorded(session, folder);
  return summary;
}

}  // namespace

HistorySummary levels(Session& session) {
  return selected_history(session, session.load(session.required_baseline_folder()),
                          ChangePoints::skip);
}

HistorySummary history(Session& session, const std::vector<std::string>& metrics,
                       const Period& period) {
  HistorySummary summary = selected_history(
      session, session.load(session.required_baseline_folder()), ChangePoints::find);
  keep_metrics(summary, metrics);
  summary.period = period;
  summary.events = events_in(summary, session.rules().metrics);
  return summary;
}

HistorySummary inventory(Session& session) {
  const std::string folder = session.required_baseline_folder();
  std::vector<Record> records = load_records(folder, session.baseline_tree());
  std::vector<RecordSummary> files = mapped(records, [](const Record& record) {
    return RecordSummary{
        origin_of(record), to_text(record.kind), record.results.size(),
        record.kind == RecordKind::run ? std::vector<Case>() : mapped(record.results, &Result::id),
        record.new_names};
  });
  const History baseline = session.adopt(replay(std::move(records)));
  HistorySummary summary = baseline.empty()
                               ? HistorySummary{folder}
                               : selected_history(session, baseline, ChangePoints::skip);
  summary.records = std::move(files);
  return summary;
}

Run recorded_results(Session& session, std::vector<std::size_t>& orders) {
  const std::string folder = session.required_baseline_folder();
  Run run;
  std::size_t order = 0;
  std::vector<Record> records = load_baseline(folder, session.baseline_tree());
  std::vector<Batch> batches;
  for (Record& record : records) {
    std::erase_if(record.results, [&](const Result& result) {
      return is_other_hardware(session, hardware_text(result.environment));
    });
    append_range(run.as_read, record.results);
    session.reshape(batches.emplace_back(record.results));
  }
  session.separate(batches);
  for (const Batch batch : batches) {
    append_range(run.results, batch);
    orders.resize(run.results.size(), order++);
  }
  if (run.results.empty()) throw nothing_recorded(session, folder);
  return run;
}

Reading recorded_commit(const Session& session, const std::string& commit) {
  constexpr std::size_t shortest_hash = 4;
  const std::string folder = session.required_baseline_folder();
  std::map<std::string, Reading> readings;
  for (Record& record : load_baseline(folder, session.baseline_tree())) {
    for (Result& result : record.results) {
      if (!record.commit.empty() && !is_other_hardware(session, hardware_text(result.environment)))
        readings[record.commit].results.push_back(std::move(result));
    }
  }
  std::vector<std::string> commits = keys_of(readings);
  const std::string advice = commits.empty() ? "name a file, or give `tokgate record` a --commit"
                                             : suggest(commit, commits);
  std::erase_if(commits, [&](const std::string& known) {
    const bool is_shortened =
        commit.size() >= shortest_hash && short_commit(known) != known && known.starts_with(commit);
    return known != commit && !is_shortened;
  });
  if (commits.empty())
    throw Error({folder},
                fmt::format("'{}' is neither a file nor a commit that was recorded here", commit),
                advice);
  if (commits.size() > 1)
    throw Error({folder}, fmt::format("several recorded commits start with '{}'", commit),
                "give more of the hash");
  Reading& reading = readings.at(commits.front());
  for (const Result& result : reading.results) {
    if (!same_hardware(result.environment, reading.results.front().environment))
      throw Error({folder},
                  fmt::format("commit {} was recorded on {} and on {}", short_commit(commit),
                              hardware_name(reading.results.front().environment),
                              hardware_name(result.environment)),
                  "choose one with --hardware GLOB");
  }
  return std::move(reading);
}

Result entry_for(const Result& as_read, const Case& seen, const Session& session) {
  Result entry{
      .id = as_read.id,
      .environment = selects_hardware(session) ? hardware_in(as_read.environment) : Fields(),
      .file_name = uses_file(session.policy().dimensions) ? as_read.file_name : ""};
  const Catalog& metrics = session.rules().metrics;
  if (!is_separated(seen, metrics)) return entry;
  for (const auto& [name, measurement] : as_read.metrics) {
    if (info_of(metrics, name).unit == "count") entry.metrics[name].value = measurement.value;
  }
  return entry;
}

}  // namespace tokgate
