#include "judge/pruning.hpp"

#include <algorithm>

#include "judge/tracks.hpp"
#include "judge/validity.hpp"

namespace tokgate {
namespace {

void add_needed(std::span<const Point* const> history, std::size_t keep,
                std::set<std::size_t>& needed) {
  if (history.empty()) return;
  // The ends say which forms of a case followed each other.
  needed.insert({history.front()->order, history.back()->order});
  std::set<std::string_view> metrics;
  for (const Point* point : history) {
    for (const std::string_view metric : metrics_of(*point)) metrics.insert(metric);
  }
  for (const std::string_view metric : metrics) {
    const Trend trend = trend_of(history, metric);
    const std::span<const Figure> level(level_after(trend).start, trend.data() + trend.size());
    for (const std::span<const Figure> part :
         {level.first(std::min(level.size(), level_records)),
          std::span(trend).last(std::min(trend.size(), keep))}) {
      for (const Figure& figure : part) needed.insert(figure.point->order);
    }
  }
}

}  // namespace

std::set<std::size_t> records_needed(const History& baseline, const Rules& rules,
                                     std::size_t keep) {
  std::vector<Pairing> views = tracks_of(baseline);
  // A run that names no hardware sees a case's records from all machines.
  for (const auto& [id, series] : baseline) {
    Pairing& view = views.emplace_back(Pairing{&id});
    for (const Point& point : series) view.history.push_back(&point);
  }
  std::set<std::size_t> needed;
  for (const Pairing& view : views) {
    add_needed(view.history, std::max(keep, records_in_use), needed);
    add_needed(believable(view.history, rules), std::max(keep, records_in_use), needed);
  }
  return needed;
}

}  // namespace tokgate
