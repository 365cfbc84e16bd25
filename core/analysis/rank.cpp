#include "analysis/rank.hpp"

#include <fmt/format.h>

#include "analysis/layout.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "judge/judge.hpp"
#include "judge/validity.hpp"
#include "match/workloads.hpp"
#include "stats/interval.hpp"

namespace tokgate {
namespace {

struct Entry {
  Place place;
  Estimate estimate;
  const Point* point;
};

void require_rankable(const Points& points, const std::string& metric, const Rules& rules) {
  std::vector<std::string> names = metrics_in(points);
  const bool present = contains(names, metric);
  std::erase_if(names, [&](const std::string& name) {
    return info_of(rules.metrics, name).better == Better::unknown;
  });
  if (contains(names, metric)) return;
  throw Error(
      fmt::format("can't rank by '{}': {}", metric,
                  present ? "neither more nor less of it is better" : "no result has that metric"),
      present ? "rank by one of: " + some_of(names, 12) : suggest(metric, names));
}

// By the judge, as `compare` would with the better one as its base.
bool are_tied(const Entry& better, const Entry& worse, const std::string& metric,
              const Rules& rules) {
  if (better.place.value == worse.place.value) return true;
  const Matching pair{{{&worse.place.id, worse.point, {better.point}}}, {}, {}};
  const Report report = judge(pair, rules, {.mode = Mode::sides});
  for (const Finding& finding : report.findings) {
    const auto* compared = reason_as<Compared>(finding);
    if (compared != nullptr && finding.metric == metric && finding.baseline)
      return !compared->beyond_noise;
  }
  return !change_between(better.estimate, worse.estimate).beyond_noise;
}

// Each case is held against the first of its group, so that a long slope doesn't become one tie.
void assign_ranks(std::span<Entry> valid, const std::string& metric, const Rules& rules) {
  Entry* leader = nullptr;
  for (Entry& entry : valid) {
    entry.place.from_best = change_between(valid.front().estimate, entry.estimate).relative;
    if (leader != nullptr && are_tied(*leader, entry, metric, rules)) {
      entry.place.tied = leader->place.tied = true;
    } else {
      leader = &entry;
    }
    entry.place.rank = static_cast<std::size_t>(leader - valid.data()) + 1;
  }
}

Fields work_of(const Case& id, const Catalog& metrics) {
  Fields work{{"format", id.format}};
  for (const auto& dimension : id.dimensions) {
    if (info_of(metrics, dimension.first).work != Work::none ||
        sdk::is_among(dimension.first, {"test", "pp", "tg", "depth", "input_len", "output_len",
                                        "dataset", "scenario", "task", "capacity"}))
      work.add(dimension.first, dimension.second);
  }
  return work;
}

// Nor are cases ranked together whose requests clearly differ in size. An invalid run's answers
// say nothing of that.
void separate_by_size(std::span<Entry> entries, const Rules& rules) {
  std::vector<Result> sizes;
  for (const Entry& entry : entries) {
    Result& result = sizes.emplace_back(Result{.id = {{}, entry.place.work}});
    for (const auto& [name, measurement] : entry.point->runs.front()->metrics) {
      const Work work = info_of(rules.metrics, name).work;
      if (work == Work::sent || (work == Work::returned && !entry.place.invalid))
        result.metrics[name] = {.value = measurement.value, .n = measurement.n};
    }
  }
  separate_workloads(std::array{Batch(sizes)}, rules.metrics, rules.policy.dimensions.drop);
  for (std::size_t i = 0; i < entries.size(); ++i)
    entries[i].place.work.add_all(sizes[i].id.dimensions);
}

Case without_test(Case id) {
  id.dimensions.erase("test");
  return id;
}

// It may come from the case's other test, as pp512 does for tg128.
void add_other_metric(Ranking& ranking, const Points& points, const Rules& rules) {
  const Catalog& metrics = rules.metrics;
  std::map<Case, std::vector<const Point*>> tests;
  for (const auto& [id, point] : points) tests[without_test(id)].push_back(&point);
  std::vector<const Point*> relatives;
  for (const Place& place : ranking.places)
    append_range(relatives, tests.at(without_test(place.id)));
  std::vector<std::string> others = metrics_to_show(relatives, {}, metrics);
  std::erase_if(others, [&](const std::string& name) {
    return name == ranking.metric || info_of(metrics, name).column == 0;
  });
  if (others.empty()) return;
  ranking.beside = others.front();
  for (const std::span<Place> table : chunks_by(ranking.places, &Place::work)) {
    // One test for a table's whole column: the one that most of its cases have.
    std::map<std::string_view, std::vector<std::pair<Place*, const Point*>>,
             decltype(&naturally_less)>
        by_test(naturally_less);
    for (Place& place : table) {
      for (const Point* relative : tests.at(without_test(place.id))) {
        if (const Result* run = run_with(*relative, ranking.beside))
          by_test[field(run->id.dimensions, "test")].emplace_back(&place, relative);
      }
    }
    if (by_test.empty()) continue;
    auto chosen = by_test.find(field(table.front().work, "test"));
    if (chosen == by_test.end())
      chosen =
          std::ranges::max_element(by_test, {}, [](const auto& one) { return one.second.size(); });
    for (const auto& [place, relative] : chosen->second) {
      if (place->invalid || invalid_findings(*relative, {}, rules).empty())
        place->beside = estimate(*relative, ranking.beside).value().value;
    }
  }
}

}  // namespace

Ranking rank(const Points& points, const std::string& metric, const Rules& rules) {
  require_rankable(points, metric, rules);
  Ranking ranking{metric};
  std::vector<Entry> entries;
  for (const auto& [id, point] : points) {
    const std::optional<Estimate> found = estimate(point, metric);
    if (!found) {
      ++ranking.without_metric;
      continue;
    }
    Place place{.id = id,
                .value = found->value,
                .runs = found->runs,
                .source = source_of(*run_with(point, metric), metric),
                .work = work_of(id, rules.metrics)};
    if (found->noise != Noise::none) place.stddev = found->stddev;
    if (std::vector<Finding> invalid = invalid_findings(point, {}, rules); !invalid.empty())
      place.invalid = std::move(invalid.front());
    entries.push_back({std::move(place), *found, &point});
  }
  separate_by_size(entries, rules);
  const double sign = info_of(rules.metrics, metric).better == Better::higher ? -1 : 1;
  std::ranges::stable_sort(entries, {}, [&](const Entry& entry) {
    return std::pair(entry.place.invalid.has_value(), sign * entry.place.value);
  });
  // The work with the best figure of all comes first.
  const auto work = [](const Entry& entry) { return entry.place.work; };
  for (std::vector<Entry>& group : groups_by(std::move(entries), work)) {
    const auto invalid = std::ranges::find_if(
        group, [](const Entry& entry) { return entry.place.invalid.has_value(); });
    assign_ranks({group.begin(), invalid}, metric, rules);
    for (Entry& entry : group) ranking.places.push_back(std::move(entry.place));
  }
  add_other_metric(ranking, points, rules);
  return ranking;
}

}  // namespace tokgate
