// One summary of AIPerf or GenAI-Perf, from the statistics of each of its metrics.
#pragma once

#include <algorithm>
#include <cmath>
#include <set>
#include <string>

#include "tokgate/engines/serving_fields.hpp"

namespace aiperf {

using namespace tokgate::sdk;

// By JSON key; a table's row names are converted to the same. total_output_tokens isn't read,
// since it leaves out reasoning tokens.
inline constexpr std::array figure_fields{
    field::latency("request_latency", "e2e_ms"),
    field::latency("time_to_first_token", "ttft_ms"),
    field::latency("ttft", "ttft_ms"),
    field::latency("inter_token_latency", "tpot_ms"),
    field::latency("inter_chunk_latency", "itl_ms"),
    field::figure("request_throughput", "request_rps"),
    field::figure("output_token_throughput", "output_tps"),
    field::figure("total_token_throughput", "total_tps"),
    field::figure("benchmark_duration", "duration_s"),
    field::figure("total_isl", "input_tokens"),
    field::figure("total_input_sequence_length", "input_tokens"),
    field::figure("total_osl", "output_tokens"),
    field::figure("total_output_sequence_length", "output_tokens"),
    field::figure("request_count", "requests_ok")};

inline double milliseconds_per(std::string_view unit) {
  if (is_among(unit, {"s", "sec", "seconds"})) return 1000;
  return unit == "ms" ? 1 : unit == "us" ? 1e-3 : unit == "ns" ? 1e-6 : not_measured;
}

/// A source for fill() that matches column names in any case.
struct AnyCase {
  Value row;
};

inline Cell cell(AnyCase source, std::string_view name) {
  const Value found = source.row.column(name);
  return {found.text(), found.line()};
}

class Summary {
 public:
  Summary(Output out, Result result) : out_(out), result_(result) {}

  static bool knows(std::string_view key) {
    return key.ends_with("_sequence_length") || key == "num_output_token" ||
           key == "error_request_count" ||
           (key != "ttft" && std::any_of(figure_fields.begin(), figure_fields.end(),
                                         [&](const Field& field) { return field.source == key; }));
  }

  void take(std::string_view key, std::string_view unit, Value statistics) {
    const Value mean = statistics.column("avg").otherwise(statistics.column("Value"));
    if (!mean) return;
    seen_.emplace(key);
    if (key == "request_count") succeeded_ = mean.number();
    if (key == "error_request_count") failed_ = out_.number(mean);
    if (key == "output_token_throughput") output_rate_ = mean.text();
    if (key == "request_throughput") request_rate_ = mean.text();
    if (key == "input_sequence_length" || key == "num_input_token") input_length_ = mean.number();
    if (key == "total_osl" || key == "total_output_sequence_length") output_tokens_ = mean.number();
    if (key == "output_sequence_length" || key == "num_output_token")
      output_length_ = mean.number();
    const auto field = std::find_if(figure_fields.begin(), figure_fields.end(),
                                    [&](const Field& known) { return known.source == key; });
    if (field == figure_fields.end()) return;
    const bool is_latency = field->kind == Field::Kind::latency;
    const double scale = is_latency                    ? milliseconds_per(unit)
                         : key == "benchmark_duration" ? milliseconds_per(unit) / 1000
                                                       : 1;
    if (std::isnan(scale)) {
      result_.invalid("its " + std::string(key) + " is in no known unit of time");
    } else if (is_latency) {
      fill(out_, result_, AnyCase{statistics},
           std::array{field::latency("{}", field->name, scale)});
    } else {
      result_.measure(field->name, {.value = scale * out_.number(mean), .line = mean.line()});
    }
  }

  double output_length() const { return std::fmax(output_length_, output_tokens_ / succeeded_); }

  /// `sent` is how many requests were configured, if that is known.
  void finish(double sent, double listed_errors) const {
    result_.dimension("streaming",
                      seen_.contains("time_to_first_token") || seen_.contains("ttft") ? "1" : "0");
    // AIPerf leaves out a count that is zero. GenAI-Perf, which has no duration, counts no errors.
    const bool counts_errors = seen_.contains("benchmark_duration") || !std::isnan(failed_);
    const double failed = std::fmax(std::fmax(failed_, counts_errors ? 0 : not_measured),
                                    std::fmax(listed_errors, sent - succeeded_));
    result_.measure("requests_failed", {.value = failed < 0 ? 0 : failed});
    if (std::isnan(failed)) serving::declare_failures_unprinted(result_);
    serving::check_rates(
        result_, {std::fmax(output_tokens_, output_length_), {output_rate_}, {}, {request_rate_}});
    if (!seen_.contains("total_isl") && !seen_.contains("total_input_sequence_length"))
      result_.measure("input_tokens", {.value = std::round(input_length_ * succeeded_)});
    if (!seen_.contains("request_throughput") && !seen_.contains("request_count") &&
        (!seen_.contains("output_token_throughput") || counts_errors))
      result_.invalid("it has no totals: no request succeeded, or the file is cut off");
    if (seen_.contains("total_osl") || seen_.contains("total_output_sequence_length")) return;
    result_.measure("tokens_per_request", {.value = output_length_});
    result_.measure("output_tokens",
                    {.value = output_length_ == 0 ? 0 : std::round(output_length_ * succeeded_)});
  }

 private:
  Output out_;
  Result result_;
  std::set<std::string> seen_;
  double succeeded_ = not_measured;
  double failed_ = not_measured;
  double input_length_ = not_measured;
  double output_length_ = not_measured;
  double output_tokens_ = not_measured;
  std::string output_rate_;
  std::string request_rate_;
};

}  // namespace aiperf
