#include "read/derive.hpp"

#include <tuple>

#include "base/text.hpp"
#include "host/call.hpp"

namespace tokgate {
namespace {

using sdk::borrow;

std::string files_of(std::span<const Result> results) {
  if (results.empty()) return "an empty list of results";
  const std::string& first = results.front().source.file;
  return "the results of " + first +
         (first == results.back().source.file ? "" : " and other files");
}

class Derivation : public Call {
 public:
  Derivation(const Plugin& plugin, std::span<Result> results)
      : Call(plugin, {files_of(results)}, TOKGATE_RESULTS_V1, results_table()), results_(results) {}

  void run() {
    invoke([&] { return plugin().derive(host()); });
    for (auto& [result, metric, measurement] : derived_) {
      result->metrics.insert_or_assign(std::move(metric), std::move(measurement));
    }
  }

 private:
  template <typename Service>
  static auto with_result(const tokgate_host* host, std::size_t index, Service service) noexcept {
    return serve<Derivation>(host, [&](Derivation& self) {
      if (index >= self.results_.size())
        throw AbiViolation("it asked for a result that doesn't exist");
      return service(self.results_[index]);
    });
  }

  static std::int32_t dimension(const tokgate_host* host, std::size_t index, std::size_t position,
                                tokgate_text* key, tokgate_text* value) {
    return with_result(host, index, [&](const Result& result) {
      if (position >= result.id.dimensions.size()) return 0;
      const auto entry = result.id.dimensions.begin() + static_cast<std::ptrdiff_t>(position);
      *key = borrow(entry->first);
      *value = borrow(entry->second);
      return 1;
    });
  }

  static std::int32_t measurement(const tokgate_host* host, std::size_t index, tokgate_text metric,
                                  tokgate_measurement* figures) {
    return with_result(host, index, [&](const Result& result) {
      const Measurement* found = find_metric(result, checked(metric));
      if (found == nullptr) return 0;
      if (!TOKGATE_HAS(figures, tokgate_measurement, value))
        throw AbiViolation("it passed a measurement whose size isn't set");
      tokgate_measurement filled = sized_copy(*figures);
      filled.line = found->line;
      filled.value = found->value;
      filled.stddev = found->stddev.value_or(sdk::not_measured);
      filled.n = found->n;
      filled.samples = found->samples.data();
      filled.sample_count = found->samples.size();
      std::memcpy(figures, &filled, std::min<std::size_t>(figures->size, sizeof(filled)));
      return 1;
    });
  }

  static std::size_t curve(const tokgate_host* host, std::size_t index, tokgate_text metric,
                           tokgate_text axis, const double** x, const double** y) {
    return with_result(host, index, [&](const Result& result) {
      for (const Curve& found : result.curves) {
        if (found.metric != checked(metric) || found.axis != checked(axis)) continue;
        *x = found.x.data();
        *y = found.y.data();
        return found.x.size();
      }
      return std::size_t{0};
    });
  }

  static void put(const tokgate_host* host, std::size_t index, const tokgate_measurement* given) {
    with_result(host, index, [&](Result& result) {
      auto& self = static_cast<Derivation&>(*static_cast<Call*>(host->context));
      auto [metric, derived] = declared_measurement(given, self.plugin());
      if (derived) self.derived_.emplace_back(&result, std::move(metric), std::move(*derived));
    });
  }

  static const tokgate_results_v1* results_table() {
    using Host = const tokgate_host*;
    static const tokgate_results_v1 table{
        .size = sizeof(tokgate_results_v1),
        .count =
            [](Host host) {
              return serve<Derivation>(host, [](Derivation& self) { return self.results_.size(); });
            },
        .format =
            [](Host host, std::size_t index) {
              return with_result(host, index,
                                 [](const Result& result) { return borrow(result.id.format); });
            },
        .file =
            [](Host host, std::size_t index) {
              return with_result(host, index,
                                 [](const Result& result) { return borrow(result.file_name); });
            },
        .dimension = dimension,
        .measurement = measurement,
        .curve = curve,
        .put = put,
    };
    return &table;
  }

  std::span<Result> results_;
  std::vector<std::tuple<Result*, std::string, Measurement>> derived_;
};

}  // namespace

void derive_metrics(std::span<Result> results, const Plugins& plugins) {
  for (const bool is_served : {false, true}) {
    for (const Plugin& plugin : plugins.all) {
      if (plugin.derive != nullptr && plugin.served_by.empty() != is_served)
        Derivation(plugin, results).run();
    }
  }
}

}  // namespace tokgate
