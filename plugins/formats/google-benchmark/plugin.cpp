// Google Benchmark's JSON. A name is a result, and its repetitions are samples.
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array context_fields{field::environment("num_cpus", "cpus"),
                                    field::environment("library_build_type", "library")};

double nanoseconds_per(std::string_view unit) {
  return unit == "s"                    ? 1e9
         : unit == "ms"                 ? 1e6
         : unit == "us"                 ? 1e3
         : unit == "ns" || unit.empty() ? 1
                                        : not_measured;
}

// Any other number in a row is a counter.
bool is_bookkeeping(std::string_view key) {
  return is_among(key, {"iterations", "repetitions", "repetition_index", "threads", "family_index",
                        "per_family_instance_index", "cpu_coefficient", "real_coefficient", "rms"});
}

struct Series {
  std::vector<double> samples;
  std::map<std::string_view, double> aggregates;
};

struct Benchmark {
  Result result;
  std::map<std::string_view, Series> metrics{};
  double repetitions = 0;
};

// Some files hold only the aggregates.
void publish(const Benchmark& benchmark) {
  for (const auto& entry : benchmark.metrics) {
    const Series& series = entry.second;
    const auto aggregate = [&](std::string_view name) {
      return series.aggregates.contains(name) ? series.aggregates.at(name) : not_measured;
    };
    Figures figures{.samples = series.samples};
    if (series.samples.empty()) {
      figures.value = aggregate(series.aggregates.contains("mean") ? "mean" : "median");
      figures.stddev = aggregate("stddev");
      if (benchmark.repetitions > 1 && benchmark.repetitions < 1e9)
        figures.n = static_cast<std::uint64_t>(benchmark.repetitions);
    }
    if (is_among(entry.first, {"bytes_per_second", "items_per_second"}))
      figures.better = TOKGATE_BETTER_HIGHER;
    benchmark.result.measure(entry.first, figures);
  }
}

class GoogleBenchmark {
 public:
  static constexpr std::array metric_names{"real_time_ns", "cpu_time_ns", "*"};

  explicit GoogleBenchmark(Output out) : out_(out) {}

  bool json(Value report) {
    const Value rows = report["benchmarks"];
    if (!rows.is_array() || !(report["context"] || rows.at("0.real_time")) || rows.at("0.metrics"))
      return false;
    if (!rows.at("0"))
      out_.warn(rows.line(), "this report has no benchmark: its filter matched none");
    std::set<std::string_view> names;
    for (const Value row : rows) names.insert(row["name"].text());
    std::map<std::string_view, Benchmark> benchmarks;
    for (const Value row : rows) {
      if (row["skipped"].is_true()) out_.warn(row.line(), "this benchmark was skipped");
      if (row["skipped"].is_true() ||
          !(row["real_time"].exists() || row["error_occurred"].is_true()))
        continue;
      const std::string_view aggregate = aggregate_of(row, names);
      std::string_view name = row["name"].text();
      if (!aggregate.empty() && name.size() > aggregate.size() && name.ends_with(aggregate))
        name.remove_suffix(aggregate.size() + 1);
      auto found = benchmarks.find(name);
      if (found == benchmarks.end()) {
        found = benchmarks.emplace(name, Benchmark{out_.begin(row.line())}).first;
        found->second.result.dimension("name", name);
        fill(out_, found->second.result, report["context"], context_fields);
      }
      add(found->second, row, aggregate);
    }
    for (const auto& entry : benchmarks) publish(entry.second);
    return true;
  }

 private:
  // In 2018 only a suffix marked them. A benchmark's own name may end in _mean, but has no _stddev.
  static std::string_view aggregate_of(Value row, const std::set<std::string_view>& names) {
    if (row["run_type"]) return row["aggregate_name"].text();
    const std::string_view name = row["name"].text();
    const std::size_t mark = name.rfind('_');
    const bool found = mark != std::string_view::npos &&
                       is_among(name.substr(mark + 1), {"mean", "median", "stddev", "cv"}) &&
                       names.contains(std::string(name.substr(0, mark)) + "_stddev");
    return found ? name.substr(mark + 1) : "";
  }

  void add(Benchmark& benchmark, Value row, std::string_view aggregate) const {
    // Such a row still has times.
    if (row["error_occurred"].is_true())
      return benchmark.result.invalid("the benchmark reported an error");
    const double scale = nanoseconds_per(row["time_unit"].text());
    if (std::isnan(scale))
      return out_.warn(row.line(), "this row's time_unit is unknown, so it was left out");
    benchmark.repetitions = row["repetitions"].number();
    for (const Value member : row) {
      const std::string_view key = member.key();
      if (!member.is_number() || is_bookkeeping(key)) continue;
      const bool is_time = key == "real_time" || key == "cpu_time";
      Series& series = benchmark.metrics[!is_time             ? key
                                         : key == "real_time" ? "real_time_ns"
                                                              : "cpu_time_ns"];
      const double value = member.number() * (is_time ? scale : 1);
      if (aggregate.empty()) {
        series.samples.push_back(value);
      } else {
        series.aggregates[aggregate] = value;
      }
    }
  }

  Output out_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<GoogleBenchmark>("google-benchmark", TOKGATE_VERSION,
                                        "Google Benchmark's JSON");
}
