#include "baseline/thinning.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <tuple>

namespace tokgate {
namespace {

constexpr std::size_t max_samples_shared = 5000;

void keep_spread(std::vector<double>& samples, std::size_t most) {
  if (samples.size() <= most) return;
  for (std::size_t i = 0; i < most; ++i) samples[i] = samples[i * samples.size() / most];
  samples.resize(most);
}

// The mean of one of `parts` equal parts. A figure on a border counts for both, in proportion.
Measurement mean_of_part(std::span<const Measurement> figures, std::size_t part,
                         std::size_t parts) {
  const std::size_t from = part * figures.size();
  const std::size_t to = from + figures.size();
  Measurement mean = figures[from / parts];
  const double first = mean.value;
  for (std::size_t i = from / parts; i * parts < to; ++i) {
    const std::size_t overlap = std::min(to, (i + 1) * parts) - std::max(from, i * parts);
    mean.value += (figures[i].value - first) *
                  (static_cast<double>(overlap) / static_cast<double>(figures.size()));
  }
  return mean;
}

// Into the first `max_runs_kept` of them. Each metric by itself, since not every run has all.
void average(std::span<Result* const> runs) {
  std::map<std::string, std::vector<Measurement>> by_metric;
  for (Result* run : runs) {
    for (auto& [metric, figure] : run->metrics) by_metric[metric].push_back(std::move(figure));
    run->metrics.clear();
  }
  for (const auto& [metric, figures] : by_metric) {
    const std::size_t parts = std::min(figures.size(), max_runs_kept);
    for (std::size_t part = 0; part < parts; ++part) {
      Measurement& mean = runs[part]->metrics[metric] = mean_of_part(figures, part, parts);
      mean.samples.clear();
    }
  }
}

}  // namespace

void thin_out(std::vector<Result>& results) {
  std::map<std::tuple<Case, Fields, std::string>, std::vector<Result*>> alike;
  for (Result& result : results)
    alike[{result.id, hardware_in(result.environment), result.file_name}].push_back(&result);
  for (const auto& entry : alike) {
    const std::vector<Result*>& runs = entry.second;
    if (runs.size() > max_runs_kept) {
      average(runs);
      for (Result* run : runs) run->answers.reset();
      continue;
    }
    for (Result* run : runs) {
      for (auto& figure : run->metrics)
        keep_spread(figure.second.samples, max_samples_shared / runs.size());
    }
  }
  std::erase_if(results, [](const Result& result) {
    return result.metrics.empty() && result.invalid.empty();
  });
}

}  // namespace tokgate
