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

constexpr std::array context_fields{field::environment("date", "date"),
                                    field::environment("num_cpus", "cpus"),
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
  return key == "iterations" || key == "repetitions" || key == "repetition_index" ||
         key == "threads" || key == "family_index" || key == "per_family_instance_index" ||
         key == "cpu_coefficient" || key == "real_coefficient" || key == "rms";
}

// The fixed keys of a row, read in one pass, since a suite may have tens of thousands of rows.
struct Row {
  std::string_view name;
  std::string_view aggregate;
  std::string_view unit;
  double repetitions = not_measured;
  bool has_run_type = false;
  bool has_time = false;
  bool has_error = false;
  bool is_skipped = false;
};

Row row_of(Value members) {
  Row row;
  for (const Value member : members) {
    const std::string_view key = member.key();
    if (key == "name") row.name = member.text();
    if (key == "aggregate_name") row.aggregate = member.text();
    if (key == "time_unit") row.unit = member.text();
    if (key == "repetitions") row.repetitions = member.number();
    if (key == "run_type") row.has_run_type = static_cast<bool>(member);
    if (key == "real_time") row.has_time = true;
    if (key == "error_occurred") row.has_error = member.is_true();
    if (key == "skipped") row.is_skipped = member.is_true();
  }
  return row;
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
  static constexpr auto words =
      words_of(TOKGATE_WORD_INCIDENTAL_FLAG, {"--benchmark_out*", "--benchmark_format"});
  static constexpr std::array metric_names{"real_time_ns", "cpu_time_ns", "*"};

  explicit GoogleBenchmark(Output out) : out_(out) {}

  bool json(Value report) {
    const Value rows = report["benchmarks"];
    if (!rows.is_array() || !(report["context"] || rows.at("0.real_time")) || rows.at("0.metrics"))
      return false;
    if (!rows.at("0"))
      out_.warn(rows.line(), "this report has no benchmark: its filter matched none");
    std::set<std::string_view> old_names;
    for (const Value row : rows) {
      if (!row["run_type"]) old_names.insert(row["name"].text());
    }

    std::map<std::string_view, Benchmark> benchmarks;
    auto found = benchmarks.end();
    for (const Value members : rows) {
      const Row row = row_of(members);
      if (row.is_skipped) out_.warn(members.line(), "this benchmark was skipped");
      if (row.is_skipped || !(row.has_time || row.has_error)) continue;
      const std::string_view aggregate =
          row.has_run_type ? row.aggregate : old_aggregate_of(row.name, old_names);
      std::string_view name = row.name;
      if (!aggregate.empty() && name.size() > aggregate.size() && name.ends_with(aggregate))
        name.remove_suffix(aggregate.size() + 1);
      // Repetitions mostly follow each other.
      if (found == benchmarks.end() || found->first != name) found = benchmarks.find(name);
      if (found == benchmarks.end()) {
        found = benchmarks.emplace(name, Benchmark{out_.begin(members.line())}).first;
        found->second.result.dimension("name", name);
        fill(out_, found->second.result, report["context"], context_fields);
      }
      add(found->second, members, row, aggregate);
    }
    for (const auto& entry : benchmarks) publish(entry.second);
    return true;
  }

 private:
  // In 2018 only a suffix marked an aggregate. A benchmark's own name may end in _mean too, so the
  // suffix counts only if there is also a row NAME_stddev.
  static std::string_view old_aggregate_of(std::string_view name,
                                           const std::set<std::string_view>& names) {
    const std::size_t mark = name.rfind('_');
    const bool found = mark != std::string_view::npos &&
                       is_among(name.substr(mark + 1), {"mean", "median", "stddev", "cv"}) &&
                       names.contains(std::string(name.substr(0, mark)) + "_stddev");
    return found ? name.substr(mark + 1) : "";
  }

  static void add(Benchmark& benchmark, Value members, const Row& row, std::string_view aggregate) {
    // A row with an error still has times, which must not count.
    if (row.has_error) return benchmark.result.invalid("the benchmark reported an error");
    const double scale = nanoseconds_per(row.unit);
    if (std::isnan(scale)) return benchmark.result.invalid("its time_unit is unknown");
    benchmark.repetitions = row.repetitions;
    for (const Value member : members) {
      const std::string_view key = member.key();
      const bool is_time = key == "real_time" || key == "cpu_time";
      if (!is_time && (!member.is_number() || is_bookkeeping(key))) continue;
      Series& series = benchmark.metrics[!is_time             ? key
                                         : key == "real_time" ? "real_time_ns"
                                                              : "cpu_time_ns"];
      const double value = member.number() * (is_time ? scale : 1);
      if (is_time && !std::isfinite(value) && is_among(aggregate, {"", "mean", "median"}))
        benchmark.result.invalid("its " + std::string(key) + " is not a number");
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
