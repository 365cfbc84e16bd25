#include "model/catalog.hpp"

#include <algorithm>
#include <cmath>

namespace tokgate {

const MetricInfo& info_of(const Catalog& catalog, std::string_view metric) {
  static const MetricInfo unknown;
  const auto found = catalog.find(metric);
  return found == catalog.end() ? unknown : found->second;
}

const std::string& unit_of(const Catalog& catalog, std::string_view metric,
                           const Measurement& measurement) {
  return measurement.unit.empty() ? info_of(catalog, metric).unit : measurement.unit;
}

bool is_measured(const MetricInfo& info, double value) {
  return std::isfinite(value) && (value > 0 || !info.positive);
}

std::vector<std::string_view> main_metrics(std::vector<std::string_view> names,
                                           const Catalog& catalog) {
  const auto standing = [&](std::string_view name) {
    const MetricInfo& info = info_of(catalog, name);
    if (info.column > 0) return 2;
    return info.better != Better::unknown && info.of_answers == OfAnswers::none ? 1 : 0;
  };
  int best = 0;
  for (const std::string_view name : names) best = std::max(best, standing(name));
  std::erase_if(names, [&](std::string_view name) { return standing(name) < best; });
  return names;
}

void sort_as_columns(std::vector<std::string>& names, const Catalog& catalog) {
  std::ranges::sort(names, [&](const std::string& a, const std::string& b) {
    // 0 wraps round to the end.
    const std::size_t ours = info_of(catalog, a).column - 1;
    const std::size_t theirs = info_of(catalog, b).column - 1;
    return ours == theirs ? naturally_less(a, b) : ours < theirs;
  });
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

void declare_from(Catalog& catalog, std::span<const Result> results) {
  for (const Result& result : results) {
    for (const auto& [name, measurement] : result.metrics) {
      MetricInfo& info = catalog[name];
      if (info.unit.empty()) info.unit = measurement.unit;
      if (info.better == Better::unknown) info.better = measurement.better;
    }
  }
}

std::string_view to_text(Better better) {
  if (better == Better::unknown) return {};
  return better == Better::higher ? "higher" : "lower";
}

}  // namespace tokgate
