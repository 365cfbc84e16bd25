#include "analysis/events.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/layout.hpp"
#include "context/stable_fields.hpp"

namespace tokgate {
namespace {

// One change point, with all that it belongs to.
struct Shift {
  const CaseHistory* entry;
  const Timeline* timeline;
  const ChangePoint* point;
  std::size_t first;
  double change;
};

bool is_loss(const Shift& shift) {
  return shift.timeline->better == (shift.change < 0 ? Better::higher : Better::lower);
}

// Where a later level made up three quarters of it.
const Origin* recovery_of(const Shift& shift) {
  const double step = shift.point->before - shift.point->after;
  for (const ChangePoint& later : shift.timeline->change_points) {
    if (&later > shift.point && (later.after - shift.point->after) / step >= 0.75)
      return shift.timeline->points[later.last].origin;
  }
  return nullptr;
}

// The first record from there on that was accepted, unless it had recovered by then.
const Origin* acceptance_of(const Shift& shift, const Origin* recovery) {
  for (const HistoryPoint& later : std::span(shift.timeline->points).subspan(shift.first)) {
    if (later.origin == recovery) break;
    if (!later.origin->accept.empty()) return later.origin;
  }
  return nullptr;
}

std::vector<Movement> movements_of(std::span<const Shift> shifts, const Catalog& metrics) {
  std::vector<Movement> movements;
  for (const bool losses : {true, false}) {
    std::map<std::string, std::vector<double>> changes;
    for (const Shift& shift : shifts) {
      if (is_loss(shift) == losses) changes[shift.timeline->metric].push_back(shift.change);
    }
    std::vector<std::string> names = keys_of(changes);
    sort_as_columns(names, metrics);
    for (const std::string& name : names) {
      std::vector<double>& own = changes[name];
      std::sort(own.begin(), own.end());
      movements.push_back({name,
                           own.size(),
                           (own[own.size() / 2] + own[(own.size() - 1) / 2]) / 2,
                           {own.front(), own.back()},
                           losses});
    }
  }
  return movements;
}

void add_environment(Event& event, const Shift& shift) {
  const Fields& before = *shift.timeline->points[shift.first - 1].environment;
  const Fields& after =
      *shift.timeline
           ->points[shift.point->last == shift.point->position ? shift.first : shift.point->last]
           .environment;
  for (const auto& [key, value] : after) {
    const std::string_view old = field(before, key);
    if (!old.empty() && old != value && !differs_at_every_launch(key, value))
      event.environment.try_emplace(key, old, value);
  }
}

Event event_of(std::span<const Shift> shifts, const Catalog& metrics) {
  const auto weight = [&](const Shift& shift) {
    const MetricInfo& info = info_of(metrics, shift.timeline->metric);
    return std::tuple(is_loss(shift), info.column > 0, info.better == Better::higher,
                      std::abs(shift.change));
  };
  const Shift& largest =
      *std::max_element(shifts.begin(), shifts.end(),
                        [&](const Shift& a, const Shift& b) { return weight(a) < weight(b); });
  const std::vector<HistoryPoint>& points = largest.timeline->points;
  Event event{.origin = points[largest.first].origin,
              .previous = points[largest.first - 1].origin,
              .until = largest.point->last == largest.point->position
                           ? nullptr
                           : points[largest.point->last].origin,
              .movements = movements_of(shifts, metrics),
              .entry = largest.entry,
              .timeline = largest.timeline,
              .change_point = largest.point};
  std::set<const CaseHistory*> moved;
  std::set<const CaseHistory*> open;
  for (const Shift& shift : shifts) {
    moved.insert(shift.entry);
    add_environment(event, shift);
    if (shift.point->accepted != nullptr) event.accepted = shift.point->accepted;
    if (!is_loss(shift)) continue;
    const Origin* recovery = recovery_of(shift);
    const Origin* acceptance = acceptance_of(shift, recovery);
    if (acceptance != nullptr) event.accepted = acceptance;
    if (recovery != nullptr)
      event.recovered =
          std::max(event.recovered == nullptr ? recovery : event.recovered, recovery,
                   [](const Origin* a, const Origin* b) { return a->order < b->order; });
    if (recovery == nullptr && acceptance == nullptr) open.insert(shift.entry);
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
    const bool any_gated = std::any_of(entry.timelines.begin(), entry.timelines.end(),
                                       [](const Timeline& timeline) { return timeline.gated; });
    std::erase_if(entry.timelines, [&](const Timeline& timeline) {
      return globs.empty() ? any_gated && !timeline.gated : !matches_any(globs, timeline.metric);
    });
  }
  require_metrics(globs, {names.begin(), names.end()});
  if (!globs.empty())
    std::erase_if(summary.cases, [](const CaseHistory& entry) { return entry.timelines.empty(); });
}

std::vector<Event> events_in(const HistorySummary& summary, const Catalog& metrics) {
  constexpr double least_change = 0.01;
  // Shards record one commit in several records.
  std::map<std::pair<std::string_view, std::string_view>, std::vector<Shift>> by_record;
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
            (point.accepted != nullptr && std::abs(change) < least_change) ||
            !includes(summary.period, origin))
          continue;
        by_record[{origin.commit.empty() ? origin.path : origin.commit, entry.hardware}].push_back(
            {&entry, &timeline, &point, first, change});
      }
    }
  }
  std::vector<Event> events;
  for (const auto& [record, shifts] : by_record) {
    Event& event = events.emplace_back(event_of(shifts, metrics));
    if (hardware.size() > 1) event.hardware = record.second;
  }
  std::stable_sort(events.begin(), events.end(), [](const Event& a, const Event& b) {
    return a.origin->order < b.origin->order;
  });
  return events;
}

}  // namespace tokgate
