#include "match/tracks.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace tokgate {

// Each record that holds the last word on some case is matched as if it were a new run.
std::vector<Pairing> tracks_of(const History& baseline, const EngineSettings& settings) {
  using Entry = std::pair<const Case*, const Point*>;
  std::map<std::size_t, std::vector<Entry>, std::greater<>> by_record;
  for (const auto& [id, series] : baseline) {
    for (const Point& point : series) by_record[point.order].emplace_back(&id, &point);
  }
  std::vector<Pairing> tracks;
  std::set<const Point*> claimed;
  for (auto& record : by_record) {
    std::vector<Entry>& open = record.second;
    const auto is_claimed = [&](const Entry& entry) { return claimed.contains(entry.second); };
    for (std::erase_if(open, is_claimed); !open.empty(); std::erase_if(open, is_claimed)) {
      Points run;
      for (const auto& [id, point] : open) {
        if (run.emplace(*id, *point).second) claimed.insert(point);
      }
      for (Pairing& pair : match_baseline(run, baseline, settings).pairs) {
        if (pair.run == nullptr || pair.history.empty()) continue;
        claimed.insert(pair.history.begin(), pair.history.end());
        tracks.push_back({&baseline.find(*pair.id)->first, nullptr, std::move(pair.history)});
      }
    }
  }
  std::ranges::stable_sort(tracks,
                           [](const Pairing& a, const Pairing& b) { return *a.id < *b.id; });
  return tracks;
}

}  // namespace tokgate
