// Google Benchmark's JSON. A name is a result, and its repetitions are samples.
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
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
  return same_text(key, "iterations") || same_text(key, "repetitions") ||
         same_text(key, "repetition_index") || same_text(key, "threads") ||
         same_text(key, "family_index") || same_text(key, "per_family_instance_index") ||
         same_text(key, "cpu_coefficient") || same_text(key, "real_coefficient") ||
         same_text(key, "rms");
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
    if (same_text(key, "name")) row.name = member.text();
    if (same_text(key, "aggregate_name")) row.aggregate = member.text();
    if (same_text(key, "time_unit")) row.unit = member.text();
    if (same_text(key, "repetitions")) row.repetitions = member.number();
    if (same_text(key, "run_type")) row.has_run_type = static_cast<bool>(member);
    if (same_text(key, "real_time")) row.has_time = true;
    if (same_text(key, "error_occurred")) row.has_error = member.is_true();
    if (same_text(key, "skipped")) row.is_skipped = member.is_true();
  }
  return row;
}

struct Series {
  std::vector<double> samples;
  std::map<std::string_view, double> aggregates;
};

struct Benchmark {
  Result result;
  Series real_time{};
  Series cpu_time{};
  std::map<std::string_view, Series> counters{};
  double repetitions = 0;
};

// Some files hold only the aggregates.
void publish(const Benchmark& benchmark, std::string_view metric, const Series& series) {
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
  if (is_among(metric, {"bytes_per_second", "items_per_second"}))
    figures.better = TOKGATE_BETTER_HIGHER;
  benchmark.result.measure(metric, figures);
}

// In 2018 only a suffix marked an aggregate. A benchmark's own name may end in _mean too, so the
// suffix counts only if there is also a row NAME_stddev.
class OldAggregates {
 public:
  explicit OldAggregates(Value rows) : rows_(rows) {}

  std::string_view of(std::string_view name) {
    for (const Value row : std::exchange(rows_, Value())) {
      if (!row["run_type"]) names_.insert(row["name"].text());
    }
    const std::size_t mark = name.rfind('_');
    const bool found = mark != std::string_view::npos &&
                       is_among(name.substr(mark + 1), {"mean", "median", "stddev", "cv"}) &&
                       names_.contains(std::string(name.substr(0, mark)) + "_stddev");
    return found ? name.substr(mark + 1) : "";
  }

 private:
  Value rows_;  ///< Until their names are needed.
  std::set<std::string_view> names_;
};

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
    OldAggregates old_aggregates(rows);
    std::vector<Benchmark> benchmarks;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const Value members : rows) {
      const Row row = row_of(members);
      if (row.is_skipped) out_.warn(members.line(), "this benchmark was skipped");
      if (row.is_skipped || !(row.has_time || row.has_error)) continue;
      const std::string_view aggregate =
          row.has_run_type ? row.aggregate : old_aggregates.of(row.name);
      std::string_view name = row.name;
      if (!aggregate.empty() && name.size() > aggregate.size() && name.ends_with(aggregate))
        name.remove_suffix(aggregate.size() + 1);
      const auto [entry, is_new] = positions.try_emplace(name, benchmarks.size());
      if (is_new) {
        const Result result = benchmarks.emplace_back(Benchmark{out_.begin(members.line())}).result;
        result.dimension("name", name);
        fill(out_, result, report["context"], context_fields);
      }
      add(benchmarks[entry->second], members, row, aggregate);
    }
    for (const Benchmark& benchmark : benchmarks) {
      for (const auto& [name, series] : benchmark.counters) publish(benchmark, name, series);
      publish(benchmark, "cpu_time_ns", benchmark.cpu_time);
      publish(benchmark, "real_time_ns", benchmark.real_time);
    }
    return true;
  }

 private:
  static void add(Benchmark& benchmark, Value members, const Row& row, std::string_view aggregate) {
    // A row with an error still has times, which must not count.
    if (row.has_error) return benchmark.result.invalid("the benchmark reported an error");
    const double scale = nanoseconds_per(row.unit);
    if (std::isnan(scale)) return benchmark.result.invalid("its time_unit is unknown");
    benchmark.repetitions = row.repetitions;
    for (const Value member : members) {
      const std::string_view key = member.key();
      const bool is_time = same_text(key, "real_time") || same_text(key, "cpu_time");
      if (!is_time && (!member.is_number() || is_bookkeeping(key))) continue;
      Series& series = !is_time                      ? benchmark.counters[key]
                       : same_text(key, "real_time") ? benchmark.real_time
                                                     : benchmark.cpu_time;
      const double value = member.number() * (is_time ? scale : 1);
      if (is_time && !std::isfinite(value) && is_among(aggregate, {"", "mean", "median"}))
        benchmark.result.invalid("its " + std::string(key) + " is not a number");
      if (aggregate.empty()) {
        series.samples.reserve(row.repetitions > 1 ? 16 : 1);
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
