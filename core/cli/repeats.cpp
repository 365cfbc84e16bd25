#include "cli/repeats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/history_summary.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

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

// A level rests on the first record and the newest. Repeats have no order of their own, so the two
// most typical take those places, and an outlier can't pass for a change.
void put_typical_at_the_ends(std::vector<Record>& records, const HistorySummary& history_summary,
                             std::vector<Warning>& warnings) {
  constexpr double striking = 0.2;
  std::vector<double> distances(records.size());
  std::vector<std::string> reasons(records.size());
  for (const CaseHistory& entry : history_summary.cases) {
    for (const Timeline& timeline : entry.timelines) {
      if (!timeline.gated || timeline.points.size() < 3) continue;
      const double median = median_of(timeline.points);
      for (const HistoryPoint& history_point : timeline.points) {
        const double change = share_of_change(median, history_point.value).value_or(0);
        if (std::abs(change) <= distances.at(history_point.origin->sequence)) continue;
        distances[history_point.origin->sequence] = std::abs(change);
        reasons[history_point.origin->sequence] =
            fmt::format("{} of {} is {} from the median of the runs", timeline.metric,
                        case_name(entry.id, history_summary.keys), percent_text(change));
      }
    }
  }
  for (const Record& record : records) {
    if (distances[record.sequence] > striking)
      warnings.push_back({reasons[record.sequence] +
                              ". If something went wrong in this one, start again without it",
                          {record.path}});
  }
  if (records.size() < 3) return;
  std::stable_sort(records.begin(), records.end(), [&](const Record& a, const Record& b) {
    return distances[a.sequence] < distances[b.sequence];
  });
  // The others keep their order: sorted by size, their steps would understate the noise.
  std::rotate(records.begin() + 1, records.begin() + 2, records.end());
  std::sort(records.begin() + 1, records.end() - 1,
            [](const Record& a, const Record& b) { return a.sequence < b.sequence; });
}

}  // namespace

std::vector<Record> records_of_repeats(const Run& run, Session& session,
                                       std::vector<Warning>& warnings) {
  std::vector<Record> records = dealt(run);
  const History history = session.adopt(records);
  put_typical_at_the_ends(records, summarise_history(history, session.rules(), ChangePoints::skip),
                          warnings);
  return records;
}

}  // namespace tokgate
