// A metric plugin in C++: a constant array of declare(...), and perhaps a function that takes
// Results. Its tokgate_plugin_entry returns metric_plugin<array, function>(id, version, summary).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "tokgate/boundary.hpp"

namespace tokgate::sdk {

enum class Better : std::uint32_t {
  unknown = TOKGATE_BETTER_UNKNOWN,
  higher = TOKGATE_BETTER_HIGHER,
  lower = TOKGATE_BETTER_LOWER
};

enum class Zero : std::uint32_t { is_a_value = 0, is_unmeasured = TOKGATE_METRIC_POSITIVE };

constexpr tokgate_metric declare(const char* name, const char* unit, Better better, Zero zero,
                                 const char* summary) {
  return {.size = sizeof(tokgate_metric),
          .better = static_cast<std::uint32_t>(better),
          .flags = static_cast<std::uint32_t>(zero),
          .reserved = 0,
          .name = name,
          .unit = unit,
          .summary = summary};
}

struct Curve {
  std::span<const double> x;
  std::span<const double> y;
};

/// The results to derive from, numbered from 0.
class Results {
 public:
  explicit Results(const tokgate_host* host)
      : host_(host), table_(detail::table<tokgate_results_v1>(host, TOKGATE_RESULTS_V1)) {}

  std::size_t size() const { return table_->count(host_); }
  std::string_view format(std::size_t result) const { return view(table_->format(host_, result)); }
  std::string_view file(std::size_t result) const { return view(table_->file(host_, result)); }

  std::vector<std::pair<std::string_view, std::string_view>> dimensions(std::size_t result) const {
    std::vector<std::pair<std::string_view, std::string_view>> all;
    tokgate_text key{};
    tokgate_text value{};
    while (table_->dimension(host_, result, all.size(), &key, &value) != 0) {
      all.emplace_back(view(key), view(value));
    }
    return all;
  }

  /// With the value not_measured where the result lacks the metric. That carries through
  /// arithmetic, and put leaves it out.
  Figures get(std::size_t result, std::string_view metric) const {
    tokgate_measurement found = detail::to_abi(metric, {});
    if (table_->measurement(host_, result, borrow(metric), &found) == 0) return {};
    return {.value = found.value,
            .stddev = found.stddev,
            .n = found.n,
            .samples = {found.samples, found.sample_count},
            .line = found.line};
  }

  Curve curve(std::size_t result, std::string_view metric, std::string_view axis) const {
    const double* x = nullptr;
    const double* y = nullptr;
    const std::size_t points = table_->curve(host_, result, borrow(metric), borrow(axis), &x, &y);
    return {{x, points}, {y, points}};
  }

  void put(std::size_t result, std::string_view metric, const Figures& figures) const {
    const tokgate_measurement measurement = detail::to_abi(metric, figures);
    table_->put(host_, result, &measurement);
  }

 private:
  const tokgate_host* host_;
  const tokgate_results_v1* table_;
};

/// For a plugin that only declares metrics.
template <const auto& Metrics>
tokgate_plugin* metric_plugin(const char* id, const char* version, const char* summary) {
  static std::array<const tokgate_metric*, Metrics.size() + 1> listed{};
  for (std::size_t i = 0; i < Metrics.size(); ++i) listed[i] = &Metrics[i];
  static tokgate_plugin plugin = detail::descriptor(id, version, summary);
  plugin.metrics = listed.data();
  return &plugin;
}

template <const auto& Metrics, void (*Derive)(const Results&)>
tokgate_plugin* metric_plugin(const char* id, const char* version, const char* summary) {
  tokgate_plugin* plugin = metric_plugin<Metrics>(id, version, summary);
  plugin->derive = [](const tokgate_host* host) noexcept {
    return detail::guarded(host, [&] {
      Derive(Results(host));
      return TOKGATE_OK;
    });
  };
  return plugin;
}

}  // namespace tokgate::sdk
