// GuideLLM's JSON report, or its console. Each load level is a result.
#include <string>
#include <vector>

#include "console.hpp"
#include "tokgate/engines/serving_checks.hpp"
#include "tokgate/format.hpp"
#include "tokgate/settings.hpp"

namespace {

using namespace tokgate::sdk;

// Only the mean of a rate is read, since its percentiles are over instants. tpot_ms comes from the
// inter-token latency, since GuideLLM's time per output token includes the first token.
constexpr std::array fields{
    field::model("worker.backend_model"),
    field::model("benchmarker.backend.model"),
    field::model("config.backend.model"),
    field::figure("duration", "duration_s"),
    field::figure("metrics.requests_per_second.successful.mean", "request_rps"),
    field::figure("metrics.prompt_tokens_per_second.successful.mean", "input_tps"),
    field::figure("metrics.output_tokens_per_second.successful.mean", "output_tps"),
    field::figure("metrics.tokens_per_second.successful.mean", "total_tps"),
    field::figure("metrics.prompt_token_count.successful.total_sum", "input_tokens"),
    field::figure("metrics.output_token_count.successful.total_sum", "output_tokens"),
    field::latency("metrics.request_latency.successful.{}", "e2e_ms", 1000),
    field::latency("metrics.request_latency.successful.percentiles.{}", "e2e_ms", 1000),
    field::latency("metrics.time_to_first_token_ms.successful.{}", "ttft_ms"),
    field::latency("metrics.time_to_first_token_ms.successful.percentiles.{}", "ttft_ms"),
    field::latency("metrics.inter_token_latency_ms.successful.{}", "tpot_ms"),
    field::latency("metrics.inter_token_latency_ms.successful.percentiles.{}", "tpot_ms")};

// A request that the time limit cut short is no failure.
constexpr std::array totals{field::count("successful", "requests_ok"),
                            field::count("errored", "requests_failed")};
constexpr std::array load{field::option("rate", "request_rate"),
                          field::option("streams", "concurrency")};
constexpr std::array lengths{field::option("prompt_tokens", "input_len"),
                             field::option("output_tokens", "output_len"),
                             field::option("prompt_tokens_stdev", "input_stddev"),
                             field::option("prompt_tokens_min", "min_input_len"),
                             field::option("prompt_tokens_max", "max_input_len"),
                             field::option("output_tokens_stdev", "output_stddev"),
                             field::option("output_tokens_min", "min_output_len"),
                             field::option("output_tokens_max", "max_output_len"),
                             field::option("turns", "turns"),
                             field::option("prefix_tokens", "prefix_len"),
                             field::option("prefix_count", "prefixes")};

// A fixed output length makes the client ignore EOS.
template <typename Source>
double fixed_output_length(const Source& data) {
  for (const char* key : {"output_tokens_stdev", "output_tokens_min", "output_tokens_max"}) {
    if (cell(data, key).number() > 0) return not_measured;
  }
  return cell(data, "output_tokens").number();
}

void name_prefixes(const Result& result, Value buckets) {
  const auto listed = [&](const char* key) {
    std::vector<std::string> values;
    for (const Value bucket : buckets) values.push_back(bucket[key].spelling());
    return join(values, ",");
  };
  result.dimension("prefix_len", listed("prefix_tokens"));
  result.dimension("prefixes", listed("prefix_count"));
  if (buckets.size() > 1) result.dimension("prefix_weights", listed("bucket_weight"));
}

class Guidellm {
 public:
  static constexpr auto markers = guidellm::Console::markers;
  static constexpr std::array programs{"guidellm benchmark", "guidellm run"};
  static constexpr std::array metric_names{
      "output_tps",   "input_tps",     "total_tps",    "request_rps", "ttft_ms.*",
      "tpot_ms.*",    "e2e_ms.*",      "duration_s",   "requests_ok", "requests_failed",
      "input_tokens", "output_tokens", "success_ratio"};

  static constexpr bool reads_long_arrays = true;

  explicit Guidellm(Output out) : out_(out), console_(out) {}

  Reply line(const Line& line) { return console_.line(line); }
  bool nested(Value report) { return json(report); }
  void finish() { console_.finish(); }

  bool json(Value report) {
    int position = 0;
    out_.each(report["benchmarks"], [&](Value level) {
      const Value metrics = level["metrics"];
      if (!metrics.at("requests_per_second.successful").exists()) return;
      const Result result = summarise(out_, level.line(), level, fields);
      fill(out_, result, level["request_totals"].otherwise(level.at("metrics.request_totals")),
           totals);
      result.environment("client", report.at("metadata.guidellm_version").text());
      name_load(result, level, ++position);
      serving::check_rates(result, {metrics.at("output_token_count.successful.total_sum").number(),
                                    cell(metrics, "output_tokens_per_second.successful.mean"),
                                    cell(metrics, "tokens_per_second.successful.mean"),
                                    cell(metrics, "requests_per_second.successful.mean")});
      take_data(result, metrics.at("output_token_count.successful.mean").number(),
                report.at("config.spec.data.0")
                    .otherwise(report.at("args.data.0"))
                    .otherwise(level.at("request_loader.data"))
                    .otherwise(level.at("config.requests.data")));
      out_.each(level.at("requests.successful"),
                [&](Value request) { take_answer(result, request); });
    });
    return position > 0;
  }

 private:
  // From 0.4 on, the prompt is in the request's arguments.
  static void take_answer(const Result& result, Value request) {
    std::string text(request["reasoning_output"].text());
    text += request["output"].text();
    for (const Value call : request["tool_calls"]) text += call.at("function.arguments").text();
    result.answer(
        {.text = text,
         .tokens =
             request["output_tokens"].otherwise(request.at("output_metrics.text_tokens")).number(),
         .prompt = request["prompt"].otherwise(request["request_args"]).text(),
         .line = request.line(),
         .is_absent = text.empty() && !request["output"].is_string()});
  }

  void name_load(const Result& result, Value level, int position) const {
    const Value config = level["config"].otherwise(level["args"]);
    const Value strategy = config["strategy"].otherwise(level.at("scheduler.strategy"));
    const Value profile = config["profile"].otherwise(level.at("benchmarker.profile"));
    result.dimension("strategy", strategy["type_"].otherwise(strategy["kind"]).text());
    // A sweep takes its rates from the speed that it measured, so they differ in every run.
    if (profile["type_"].otherwise(profile["kind"]).text() == "sweep") {
      result.dimension("position", std::to_string(position));
    } else {
      fill(out_, result, strategy, load);
      // In the other strategies max_concurrency is a limit that is never reached.
      if (strategy["type_"].text() == "throughput")
        result.dimension("concurrency", strategy["max_concurrency"].text());
    }
  }

  void take_data(const Result& result, double output_length, Value data) const {
    const Settings text{std::string(data["source"].otherwise(data["path"]).otherwise(data).text()),
                        data.line()};
    fill(out_, result, data, lengths);
    fill(out_, result, text, lengths);
    name_prefixes(result, data["prefix_buckets"]);
    serving::check_output_length(result, output_length,
                                 std::fmax(fixed_output_length(data), fixed_output_length(text)),
                                 serving::min_share_by_server);
    if (text["prompt_tokens"].empty() && text.text.find_first_of(" {[") == std::string::npos)
      result.dimension("dataset", model_name(text.text));
  }

  Output out_;
  guidellm::Console console_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Guidellm>("guidellm", TOKGATE_VERSION,
                                 "GuideLLM's JSON report, or its tables");
}
