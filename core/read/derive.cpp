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
      : Call(plugin, {files_of(results)}, TOKGATE_RESULTS_V1, &table), results_(results) {}

  void run() {
    invoke([&] { return plugin().derive(host()); });
    for (auto& [result, metric, measurement] : derived_) {
      result->metrics.insert_or_assign(std::move(metric), std::move(measurement));
    }
  }

 private:
  Result& result_at(std::size_t index) const {
    if (index >= results_.size()) throw AbiViolation("it asked for a result that doesn't exist");
    return results_[index];
  }

  std::size_t count() const { return results_.size(); }
  tokgate_text format(std::size_t index) const { return borrow(result_at(index).id.format); }
  tokgate_text file(std::size_t index) const { return borrow(result_at(index).file_name); }

  std::int32_t dimension(std::size_t index, std::size_t position, tokgate_text* key,
                         tokgate_text* value) const {
    const Fields& dimensions = result_at(index).id.dimensions;
    if (position >= dimensions.size()) return 0;
    const auto entry = dimensions.begin() + static_cast<std::ptrdiff_t>(position);
    *key = borrow(entry->first);
    *value = borrow(entry->second);
    return 1;
  }

  std::int32_t measurement(std::size_t index, tokgate_text metric,
                           tokgate_measurement* figures) const {
    const Result& result = result_at(index);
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
  }

  std::size_t curve(std::size_t index, tokgate_text metric, tokgate_text axis, const double** x,
                    const double** y) const {
    for (const Curve& found : result_at(index).curves) {
      if (found.metric != checked(metric) || found.axis != checked(axis)) continue;
      *x = found.x.data();
      *y = found.y.data();
      return found.x.size();
    }
    return 0;
  }

  void put(std::size_t index, const tokgate_measurement* given) {
    Result& result = result_at(index);
    auto [metric, derived] = declared_measurement(given, plugin());
    if (derived) derived_.emplace_back(&result, std::move(metric), std::move(*derived));
  }

  static constexpr tokgate_results_v1 table{
      .size = sizeof(tokgate_results_v1),
      .count = serve<&Derivation::count>,
      .format = serve<&Derivation::format>,
      .file = serve<&Derivation::file>,
      .dimension = serve<&Derivation::dimension>,
      .measurement = serve<&Derivation::measurement>,
      .curve = serve<&Derivation::curve>,
      .put = serve<&Derivation::put>,
  };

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
