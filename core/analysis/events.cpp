#include "analysis/events.hpp"

#include <cmath>
#include <set>

#include "analysis/layout.hpp"
#include "base/ranges.hpp"
#include "match/points.hpp"

namespace tokgate {
namespace {

// One change point, with all that it belongs to.
struct SeriesChange {
  const CaseHistory* entry;
  const Timeline* timeline;
  const ChangePoint* point;
  std::size_t first;
  double change;
};

bool is_loss(const SeriesChange& one) {
  return one.timeline->better == (one.change < 0 ? Better::higher : Better::lower);
}

// Where a later level made up three quarters of it.
const Origin* recovery_of(const SeriesChange& one) {
  const double step = one.point->before - one.point->after;
  for (const ChangePoint& later : one.timeline->change_points) {
    if (&later > one.point && (later.after - one.point->after) / step >= 0.75)
      return one.timeline->points[later.last].origin;
  }
  return nullptr;
}

// The first record from there on that was accepted, unless it had recovered by then.
const Origin* acceptance_of(const SeriesChange& one, const Origin* recovery) {
  for (const HistoryPoint& later : std::span(one.timeline->points).subspan(one.first)) {
    if (later.origin == recovery) break;
    if (!later.origin->accept.empty()) return later.origin;
  }
  return nullptr;
}

std::vector<Movement> movements_of(std::span<const SeriesChange> changes, const Catalog& metrics) {
  std::vector<Movement> movements;
  for (const bool losses : {true, false}) {
    std::map<std::string, std::vector<double>> sizes;
    for (const SeriesChange& one : changes) {
      if (is_loss(one) == losses) sizes[one.timeline->metric].push_back(one.change);
    }
    std::vector<std::string> names = keys_of(sizes);
    sort_as_columns(names, metrics);
    for (const std::string& name : names) {
      std::vector<double>& own = sizes[name];
      std::sort(own.begin(), own.end());
      movements.push_back({name, own.size(), median(own), {own.front(), own.back()}, losses});
    }
  }
  return movements;
}

Event event_of(std::span<const SeriesChange> changes, const Catalog& metrics) {
  const auto weight = [&](const SeriesChange& one) {
    const MetricInfo& info = info_of(metrics, one.timeline->metric);
    return std::tuple(is_loss(one), info.column > 0, info.better == Better::higher,
                      std::abs(one.change));
  };
  const SeriesChange& largest = *std::ranges::max_element(changes, {}, weight);
  const std::vector<HistoryPoint>& points = largest.timeline->points;
  Event event{.origin = points[largest.first].origin,
              .previous = points[largest.first - 1].origin,
              .until = largest.point->last == largest.point->position
                           ? nullptr
                           : points[largest.point->last].origin,
              .movements = movements_of(changes, metrics),
              .entry = largest.entry,
              .timeline = largest.timeline,
              .change_point = largest.point};
  std::set<const CaseHistory*> moved;
  std::set<const CaseHistory*> open;
  for (const SeriesChange& one : changes) {
    moved.insert(one.entry);
    const std::vector<HistoryPoint>& own = one.timeline->points;
    add_transitions(event.environment, *own[one.first - 1].environment,
                    *own[last_moved(*one.point, *one.timeline)].environment);
    if (one.point->accepted != nullptr) event.accepted = one.point->accepted;
    if (!is_loss(one)) continue;
    const Origin* recovery = recovery_of(one);
    const Origin* acceptance = acceptance_of(one, recovery);
    if (acceptance != nullptr) event.accepted = acceptance;
    if (recovery != nullptr &&
        (event.recovered == nullptr || event.recovered->order < recovery->order))
      event.recovered = recovery;
    if (recovery == nullptr && acceptance == nullptr) open.insert(one.entry);
  }
  event.cases = moved.size();
  event.open = open.size();
  if (event.open > 0) event.recovered = nullptr;
  return event;
}

}  // namespace

void keep_metrics(HistorySummary& summary, const std::vector<std::string>& globs) {
  std::set<std::string> names;
  for (CaseHistory& entry : summary.cases) {
    for (const Timeline& timeline : entry.timelines) names.insert(timeline.metric);
    const bool any_gated = std::ranges::any_of(entry.timelines, &Timeline::gated);
    std::erase_if(entry.timelines, [&](const Timeline& timeline) {
      return globs.empty() ? any_gated && !timeline.gated : !matches_any(globs, timeline.metric);
    });
  }
  require_metrics(globs, {names.begin(), names.end()});
  if (!globs.empty())
    std::erase_if(summary.cases, [](const CaseHistory& entry) { return entry.timelines.empty(); });
}

std::vector<Event> events_in(const HistorySummary& summary, const Catalog& metrics) {
  constexpr double min_change = 0.01;
  // Shards record one commit in several records, and a nightly job may measure one again and again.
  std::map<std::tuple<std::string_view, std::string_view, std::size_t>, std::vector<SeriesChange>>
      by_record;
  std::set<std::string_view> hardware;
  for (const CaseHistory& entry : summary.cases) {
    hardware.insert(entry.hardware);
    for (const Timeline& timeline : entry.timelines) {
      for (const ChangePoint& point : timeline.change_points) {
        const std::size_t first = first_moved(point, timeline);
        const Origin& origin = *timeline.points[first].origin;
        const double change =
            share_of_change(point.before, point.after).value_or(std::copysign(1.0, point.after));
        // An accepted record is a change point even where nothing moved.
        if (point.after == point.before ||
            (point.accepted != nullptr && std::abs(change) < min_change) ||
            !includes(summary.period, origin))
          continue;
        const std::string_view name = origin.commit.empty() ? origin.path : origin.commit;
        std::size_t repeat = 0;
        while (repeat < first && timeline.points[first - repeat - 1].origin->commit == name)
          ++repeat;
        by_record[{name, entry.hardware, repeat}].push_back(
            {&entry, &timeline, &point, first, change});
      }
    }
  }
  std::vector<Event> events;
  for (const auto& [record, changes] : by_record) {
    Event& event = events.emplace_back(event_of(changes, metrics));
    if (hardware.size() > 1) event.hardware = std::get<1>(record);
  }
  std::ranges::stable_sort(events, {}, [](const Event& event) { return event.origin->order; });
  return events;
}

}  // namespace tokgate
