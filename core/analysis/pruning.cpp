#include "analysis/pruning.hpp"

#include <utility>

#include "base/ranges.hpp"
#include "judge/validity.hpp"
#include "match/tracks.hpp"

namespace tokgate {
namespace {

using Orders = std::set<std::size_t>;

// What some run may get as its history: a case with its older forms, or from any mix of machines.
std::vector<Pairing> views_of(const History& baseline, const Rules& rules) {
  std::vector<Pairing> views = tracks_of(baseline, rules.engine_settings);
  for (const auto& [id, series] : baseline) {
    std::map<Fields, Pairing> by_hardware;
    Pairing all{&id};
    Pairing* same = nullptr;
    for (const Point& point : series) {
      if (same == nullptr || hardware_of(point) != hardware_of(*all.history.back()))
        same =
            &by_hardware.try_emplace(hardware_in(hardware_of(point)), Pairing{&id}).first->second;
      same->history.push_back(&point);
      all.history.push_back(&point);
    }
    if (by_hardware.size() > 1) views.push_back(std::move(all));
    for (auto& entry : by_hardware) views.push_back(std::move(entry.second));
  }
  // Mostly these are all the same.
  std::set<std::pair<Case, std::vector<const Point*>>> seen;
  std::erase_if(views,
                [&](const Pairing& view) { return !seen.emplace(*view.id, view.history).second; });
  return views;
}

void add_metrics(const Point& point, std::set<std::string_view>& names) {
  for (const Result* run : point.runs) {
    for (const auto& entry : run->metrics) names.insert(entry.first);
  }
}

struct Course {
  Trend trend;
  std::vector<AppliedLimit> limits;
};

std::vector<Course> courses_of(std::span<const Pairing> views, const Rules& rules) {
  std::vector<Course> courses;
  for (const Pairing& view : views) {
    const std::vector<const Point*> history = valid_points(view.history, rules);
    std::set<std::string_view> metrics;
    for (const Point* point : history) {
      add_metrics(*point, metrics);
    }
    for (const std::string_view metric : metrics)
      courses.push_back({trend_of(history, metric), rules.limits(*view.id, metric)});
  }
  return courses;
}

void add(std::span<const Figure> figures, Orders& needed) {
  for (const Figure& figure : figures) needed.insert(figure.point->order);
}

// The first few after `order`, where a level may start for a run that sees this course and another.
void add_start(const Trend& trend, std::size_t order, Orders& needed) {
  const std::span<const Figure> after(
      std::ranges::find_if(trend,
                           [&](const Figure& figure) { return figure.point->order >= order; }),
      trend.end());
  add(first_n(after, level_records), needed);
}

// A regression that nobody accepted must stay as it is, and a gap must not look like one.
void add_lasting_steps(const Trend& trend, const Limit& limit, Orders& needed) {
  Trend rest;
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < trend.size(); ++i) {
    if (!needed.contains(trend[i].point->order)) continue;
    rest.push_back(trend[i]);
    positions.push_back(i);
  }
  std::vector<std::size_t> suspects = mapped(lasting_steps(trend, limit), &LastingStep::position);
  for (const LastingStep& step : lasting_steps(rest, limit))
    suspects.push_back(positions[step.position]);
  for (const std::size_t suspect : suspects) {
    const std::span<const Figure> before = std::span(trend).first(suspect + 1);
    add(last_n(before, remembered_steps + 2), needed);
    const auto [lowest, highest] = std::minmax_element(
        trend.begin() + static_cast<std::ptrdiff_t>(suspect), trend.end(),
        [](const Figure& a, const Figure& b) { return a.estimate.value < b.estimate.value; });
    needed.insert((limit.kind == LimitKind::max_drop ? highest : lowest)->point->order);
  }
}

}  // namespace

std::set<std::size_t> records_needed(const History& baseline, const Rules& rules,
                                     std::size_t keep) {
  const std::vector<Pairing> views = views_of(baseline, rules);
  Orders needed;
  Orders starts{0};
  for (const Pairing& view : views) {
    // The ends say which forms of a case followed each other, and validity goes by the newest.
    needed.insert(view.history.front()->order);
    std::set<std::string_view> seen;
    bool has_start = false;
    for (auto point = view.history.rbegin(); point != view.history.rend(); ++point) {
      const std::size_t known = seen.size();
      add_metrics(**point, seen);
      if (seen.size() > known || *point == view.history.back() || is_accepted(**point))
        needed.insert((*point)->order);
      if (is_accepted(**point) && !std::exchange(has_start, true)) starts.insert((*point)->order);
    }
  }
  const std::vector<Course> courses = courses_of(views, rules);
  for (const Course& course : courses) {
    const Trend& trend = course.trend;
    add(last_n(trend, std::max(keep, records_in_use)), needed);
    add_start(trend, level_after(trend).start.point->order, needed);
    for (const std::size_t order : starts) add_start(trend, order, needed);
  }
  // What is kept for one case opens new gaps in the others.
  for (std::size_t before = 0; std::exchange(before, needed.size()) != needed.size();) {
    for (const Course& course : courses) {
      for (const AppliedLimit& applied : course.limits) {
        if (needs_baseline(applied.limit.kind) && !applied.limit.is_drift)
          add_lasting_steps(course.trend, applied.limit, needed);
      }
    }
  }
  return needed;
}

}  // namespace tokgate
