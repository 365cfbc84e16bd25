#include "model/catalog.hpp"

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
