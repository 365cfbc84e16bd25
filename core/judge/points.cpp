#include "judge/points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/wording.hpp"

namespace tokgate {
namespace {

// How `run` differs from `first` in a way that makes it a doubtful repeat; empty if it doesn't.
std::string contrast(const Result& run, const Result& first, const Catalog& metrics) {
  constexpr double tolerated = 0.1;
  for (const auto& [key, value] : run.environment) {
    const std::string_view other = field(first.environment, key);
    if (!other.empty() && other != value)
      return fmt::format("{} ({} against {})", key, value, other);
  }
  // Between files such text differs anyway, in times and the names of outputs.
  if (run.context != first.context && run.source.file == first.source.file)
    return "the title, command or remark above it";
  for (const auto& [name, measurement] : run.metrics) {
    // A count that is neither good nor bad describes the work that was done.
    const MetricInfo& info = info_of(metrics, name);
    const Measurement* other = find_metric(first, name);
    if (other == nullptr || info.unit != "count" || info.better != Better::unknown) continue;
    if (std::abs(measurement.value - other->value) > tolerated * std::abs(other->value)) {
      return fmt::format("workload ({} {} against {})", name, figure_text(measurement.value),
                         figure_text(other->value));
    }
  }
  return {};
}

}  // namespace

Points pool(std::span<const Result> results) {
  Points points;
  for (const Result& result : results) points[result.id].runs.push_back(&result);
  return points;
}

void extend(History& history, std::span<const Result> results, std::size_t order,
            const Origin* origin) {
  for (const Result& result : results) {
    Series& series = history[result.id];
    // A policy that drops a dimension may bring two machines' runs into one case.
    const bool same_point = !series.empty() && series.back().order == order &&
                            same_hardware(hardware_of(series.back()), result.environment);
    if (!same_point) series.push_back({{}, order, origin});
    series.back().runs.push_back(&result);
  }
}

const Result* run_with(const Point& point, std::string_view metric) {
  const auto found = std::find_if(point.runs.begin(), point.runs.end(),
                                  [&](const Result* run) { return run->metrics.contains(metric); });
  return found == point.runs.end() ? nullptr : *found;
}

std::vector<std::string_view> metrics_of(const Point& point) {
  std::set<std::string_view> names;
  for (const Result* run : point.runs) {
    for (const auto& entry : run->metrics) names.insert(entry.first);
  }
  return {names.begin(), names.end()};
}

const Point* newest_with(std::span<const Point* const> history, std::string_view metric) {
  const auto newest = std::find_if(history.rbegin(), history.rend(), [&](const Point* point) {
    return run_with(*point, metric) != nullptr;
  });
  return newest == history.rend() ? nullptr : *newest;
}

const Fields& hardware_of(const Point& point) {
  if (point.runs.size() == 1) return point.runs.front()->environment;
  for (const Result* run : point.runs) {
    if (!hardware_text(run->environment).empty()) return run->environment;
  }
  return point.runs.front()->environment;
}

void require_named(const Points& points) {
  for (const auto& [id, point] : points) {
    const Result& first = *point.runs.front();
    for (const Result* run : point.runs) {
      if (!run->unnamed || run->source.file == first.source.file) continue;
      throw Error(
          run->source,
          fmt::format("this {} result doesn't say what was measured, and looks the same as {}",
                      id.format, to_text(first.source)),
          "add `--files repeats` if the files are runs of one benchmark, or `--files cases` if "
          "each is its own");
    }
  }
}

void require_one_hardware(const Points& points) {
  for (const auto& entry : points) {
    const Fields& hardware = hardware_of(entry.second);
    for (const Result* run : entry.second.runs) {
      if (same_hardware(hardware, run->environment)) continue;
      throw Error(run->source,
                  fmt::format("this case ran on {} here, and on {} elsewhere in the input",
                              hardware_text(run->environment), hardware_text(hardware)),
                  "give each machine's runs to a command of their own, or add `--files cases`");
    }
  }
}

std::vector<Warning> pooling_warnings(const Points& points, const Catalog& metrics) {
  std::vector<Warning> warnings;
  for (const auto& entry : points) {
    const std::vector<const Result*>& runs = entry.second.runs;
    for (const Result* run : std::span(runs).subspan(1)) {
      const std::string difference = contrast(*run, *runs.front(), metrics);
      if (difference.empty()) continue;
      warnings.push_back({fmt::format("this run is pooled with {} as one case, but differs in {}",
                                      to_text(runs.front()->source), difference),
                          run->source});
      break;
    }
  }
  return warnings;
}

}  // namespace tokgate
