#include "match/pooling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "context/stable_fields.hpp"
#include "stats/interval.hpp"

namespace tokgate {
namespace {

// How `run` differs from `first` in a way that makes it a doubtful repeat; empty if it doesn't.
std::string contrast(const Result& run, const Result& first, const Catalog& metrics) {
  constexpr double tolerated = 0.1;
  for (const auto& [key, value] : run.environment) {
    const std::string_view other = field(first.environment, key);
    if (!other.empty() && other != value && !differs_at_every_launch(key, value))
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

bool is_serving_run(const Result& run, const Catalog& metrics) {
  return std::ranges::any_of(run.metrics, [&](const auto& entry) {
    return info_of(metrics, entry.first).work == Work::returned;
  });
}

// Repeats are numbered or dated, so the digits in a file's name say nothing.
std::string set_up_of(const Result& run) {
  const std::filesystem::path path(run.source.file);
  std::string name = path.filename();
  std::erase_if(name, sdk::is_digit);
  return path.parent_path().lexically_normal() / name;
}

void require_close(const std::map<std::string, Point>& set_ups, std::string_view metric) {
  constexpr double far_apart = 1.25;
  std::multimap<double, const Result*> levels;
  for (const auto& entry : set_ups) {
    if (const std::optional<Estimate> level = estimate(entry.second, metric))
      levels.emplace(level->value, run_with(entry.second, metric));
  }
  if (levels.empty() || levels.rbegin()->first <= far_apart * levels.begin()->first) return;
  throw Error(
      levels.rbegin()->second->source,
      fmt::format("{} is {} here and {} at {}, and only their paths tell these runs apart", metric,
                  figure_text(levels.rbegin()->first), figure_text(levels.begin()->first),
                  to_text(levels.begin()->second->source)),
      "add `--files cases` if each path is a set-up of its own, or `--files repeats` if they are "
      "runs of one");
}

using Age = std::pair<double, std::string_view>;

Age age_of(const Result& run, std::size_t date_length) {
  return {build_number_of(run), field(run.environment, "date").substr(0, date_length)};
}

// Empty if they are all of one age.
Point newest_among(std::span<const Result* const> runs, std::size_t date_length) {
  Age newest;
  for (const Result* run : runs) newest = std::max(newest, age_of(*run, date_length));
  Point point;
  std::ranges::copy_if(runs, std::back_inserter(point.runs),
                       [&](const Result* run) { return age_of(*run, date_length) == newest; });
  return point.runs.size() == runs.size() ? Point() : point;
}

}  // namespace

double build_number_of(const Result& run) {
  return sdk::parse_plain(field(run.environment, "build_number")).value_or(0);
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

void require_one_set_up(const Points& points, const Catalog& metrics,
                        const std::function<bool(const Point&)>& is_valid) {
  for (const auto& entry : points) {
    const Point& point = entry.second;
    if (point.runs.size() == 1 || !is_serving_run(*point.runs.front(), metrics)) continue;
    std::map<std::string, Point> set_ups;
    for (const Result* run : point.runs) set_ups[set_up_of(*run)].runs.push_back(run);
    // That a run is invalid explains the gap, and is the more useful news.
    if (set_ups.size() == 1 || !is_valid(point)) continue;
    for (const std::string_view metric : metrics_of(point)) {
      const MetricInfo& info = info_of(metrics, metric);
      if (info.positive && info.better == Better::higher) require_close(set_ups, metric);
    }
  }
}

std::vector<Point> newest_runs(const Point& point) {
  constexpr std::size_t day = std::string_view("YYYY-MM-DD").size();
  if (point.runs.size() == 1) return {};
  std::map<std::string_view, std::vector<const Result*>> files;
  for (const Result* run : point.runs) files[run->source.file].push_back(run);
  std::vector<Point> newest;
  for (const auto& [file, runs] : files) {
    if (runs.size() == 1) continue;
    const Point dated = newest_among(runs, npos);
    newest.push_back(dated.runs.empty() ? Point{{runs.back()}} : dated);
  }
  if (Point dated = newest_among(point.runs, day); files.size() > 1 && !dated.runs.empty())
    newest.push_back(std::move(dated));
  return newest;
}

}  // namespace tokgate
