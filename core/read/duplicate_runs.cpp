#include "read/duplicate_runs.hpp"

#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/ranges.hpp"

namespace tokgate {
namespace {

// Half a unit in the second decimal, and a little for the binary fraction.
constexpr double coarsest_rounding = 0.00501;

// Half a unit of the last digit. Tables print at least two decimals, whatever zeros end them.
double rounding_of(double value) {
  double scale = 100;
  while (scale < 1e6 && std::abs(value * scale - std::round(value * scale)) > 1e-4) scale *= 10;
  return 100 * coarsest_rounding / scale;
}

bool contradict(const Fields& a, const Fields& b) {
  return std::ranges::any_of(a, [&](const auto& entry) {
    const std::string_view other = field(b, entry.first);
    return !other.empty() && other != entry.second;
  });
}

bool are_duplicates(const Result& a, const Result& b) {
  if (contradict(a.id.dimensions, b.id.dimensions)) return false;
  return std::ranges::all_of(a.metrics, [&](const auto& entry) {
    const Measurement* other = find_metric(b, entry.first);
    const double value = entry.second.value;
    return other == nullptr || std::abs(value - other->value) <=
                                   std::max(rounding_of(value), rounding_of(other->value));
  });
}

std::pair<std::size_t, std::size_t> richness(const Result& result) {
  std::size_t samples = 0;
  for (const auto& entry : result.metrics) samples += entry.second.samples.size();
  return {result.id.dimensions.size(), samples};
}

// Returns the place of the one that gave way.
Source absorb(Result& kept, Result duplicate) {
  if (richness(duplicate) > richness(kept)) std::swap(kept, duplicate);
  kept.id.dimensions.add_all(duplicate.id.dimensions);
  kept.environment.add_all(duplicate.environment);
  // A line number means nothing in another file.
  if (duplicate.source.file != kept.source.file) {
    for (auto& entry : duplicate.metrics) entry.second.line = 0;
  }
  kept.metrics.merge(duplicate.metrics);
  if (!kept.answers) kept.answers = duplicate.answers;
  std::erase_if(kept.unprinted,
                [&](const std::string& glob) { return !contains(duplicate.unprinted, glob); });
  if (kept.invalid.empty()) kept.invalid = std::move(duplicate.invalid);
  kept.unnamed = kept.unnamed && duplicate.unnamed;
  return duplicate.source;
}

// The runs of one format, found by their figures.
class Runs {
 public:
  Runs(std::vector<Result>& kept, std::vector<Source>& absorbed)
      : kept_(kept), absorbed_(absorbed) {}

  void add(Result result) {
    for (const auto& [layout, figures] : by_layout_) {
      if (layout == result.layout) continue;
      for (const std::size_t index : candidates(result, figures)) {
        if (are_duplicates(kept_[index], result) && layouts_.emplace(index, result.layout).second)
          return absorbed_.push_back(absorb(kept_[index], std::move(result)));
      }
    }
    for (const auto& [metric, measurement] : result.metrics)
      by_layout_[result.layout].emplace(Figure{metric, measurement.value}, kept_.size());
    kept_.push_back(std::move(result));
  }

 private:
  using Figure = std::pair<std::string, double>;
  using Figures = std::multimap<Figure, std::size_t>;

  // A count may be the same in all runs, so such a crowd is searched only if nothing else tells.
  static std::vector<std::size_t> candidates(const Result& result, const Figures& figures) {
    for (const std::size_t most : {std::size_t{16}, figures.size()}) {
      std::vector<std::size_t> all;
      bool settled = false;
      for (const auto& [metric, measurement] : result.metrics) {
        std::vector<std::size_t> near;
        const auto last = figures.upper_bound({metric, measurement.value + coarsest_rounding});
        for (auto at = figures.lower_bound({metric, measurement.value - coarsest_rounding});
             at != last && near.size() <= most; ++at)
          near.push_back(at->second);
        if (near.size() > most) continue;
        append_range(all, near);
        const auto known = figures.lower_bound({metric, -HUGE_VAL});
        settled = settled || (known != figures.end() && known->first.first == metric);
      }
      if (settled) return all;
    }
    return {};
  }

  std::vector<Result>& kept_;
  std::vector<Source>& absorbed_;
  std::map<std::string, Figures> by_layout_;
  /// A run has one duplicate in each layout.
  std::set<std::pair<std::size_t, std::string>> layouts_;
};

// A sweep saves each run by itself, and again in a summary. A run that has the date and every digit
// of one in another file is that run, if it has its number too or lies in the same folder.
std::vector<Source> drop_copies(std::vector<Result>& results) {
  using Run = std::tuple<Case, Fields, std::vector<std::pair<std::string, double>>, std::string>;
  const auto is_dated = [](const Result& result) { return result.environment.contains("date"); };
  const auto dated = std::ranges::find_if(results, is_dated);
  if (dated == results.end() || dated->source.file == results.back().source.file) return {};
  std::map<Run, std::string> files;
  std::vector<Source> copies;
  std::erase_if(results, [&](const Result& result) {
    if (!is_dated(result) || !result.invalid.empty()) return false;
    const std::string& file = result.source.file;
    std::vector<std::pair<std::string, double>> figures;
    figures.reserve(result.metrics.size());
    for (const auto& entry : result.metrics) figures.emplace_back(entry.first, entry.second.value);
    Run run{result.id, result.environment, std::move(figures),
            result.environment.contains("run_number") ? "" : file.substr(0, file.rfind('/') + 1)};
    if (files.try_emplace(std::move(run), file).first->second == file) return false;
    copies.push_back(result.source);
    return true;
  });
  return copies;
}

}  // namespace

std::vector<Source> merge_duplicate_runs(std::vector<Result>& results) {
  std::vector<Source> absorbed = drop_copies(results);
  std::map<std::string, std::set<std::string>> layouts;
  for (const Result& result : results) {
    if (!result.layout.empty()) layouts[result.id.format].insert(result.layout);
  }
  if (std::ranges::all_of(layouts, [](const auto& entry) { return entry.second.size() == 1; }))
    return absorbed;

  std::vector<Result> kept;
  kept.reserve(results.size());
  std::map<std::string, Runs> runs;
  for (Result& result : results) {
    if (result.is_supplement || result.layout.empty() || layouts[result.id.format].size() == 1) {
      kept.push_back(std::move(result));
    } else {
      Runs& of_format = runs.try_emplace(result.id.format, kept, absorbed).first->second;
      of_format.add(std::move(result));
    }
  }
  results = std::move(kept);
  return absorbed;
}

}  // namespace tokgate
