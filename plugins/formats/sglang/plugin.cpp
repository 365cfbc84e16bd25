// SGLang's bench_serving, from its console or its JSONL, and its other benchmarks.
#include "one_batch.hpp"
#include "scripts.hpp"
#include "server_info.hpp"
#include "tokgate/engines/serving_log.hpp"

namespace {

using namespace sglang;

constexpr std::array namespace_fields{field::model("model")};

// Behind a router, server_info has a list of workers for each role.
constexpr std::array record_fields{
    field::model("server_info.decode.0.model_path"), field::model("server_info.model_path"),
    field::environment("server_info.decode.0.version", "build"),
    field::environment("server_info.version", "build"),
    field::count("total_output_tokens_retokenized", "retokenized_tokens"),
    field::figure("accept_length", "accept_length"), field::latency("{}_e2e_latency_ms", "e2e_ms"),
    // Before August 2024.
    field::count("total_input", "input_tokens"), field::count("total_output", "output_tokens"),
    field::count("total_output_retokenized", "retokenized_tokens"),
    field::figure("output_token_throughput", "output_tps"),
    field::figure("benchmark_duration", "duration_s"), field::latency("{}_e2e_latency", "e2e_ms"),
    field::latency("{}_ttft", "ttft_ms"), field::latency("{}_itl", "itl_ms")};

class Sglang {
 public:
  static constexpr auto markers =
      concat(concat(serving::ConsoleLog::markers, OneBatch::markers), Scripts::markers);
  static constexpr std::array programs{"sglang.bench_serving",       "sglang.benchmark.serving",
                                       "bench_serving.py",           "sglang.bench_one_batch",
                                       "sglang.benchmark.one_batch", "sglang.bench_latency"};
  static constexpr auto engine_settings =
      concat(server_settings,
             std::array{"enable_*", "disable_*", "draft_model", "prefill.*_size",
                        "prefill.*_backend", "prefill.max_*", "prefill.mem_*", "prefill.*able_*",
                        "*_workers", "--tp", "--tp-size", "--dp", "--dp-size", "--ep-size",
                        "--attention-backend", "--mem-fraction-static", "SGLANG_*"});
  static constexpr auto words = concat(words_of(TOKGATE_WORD_INCIDENTAL_FLAG, {"--output?details"}),
                                       words_of(TOKGATE_WORD_SWITCH, {"--disable?tqdm"}));
  static constexpr auto metric_names = concat(
      serving::metric_names, std::array{"prefill_tps", "decode_tps", "mixed_tps", "accuracy"});

  static constexpr bool reads_long_arrays = true;

  explicit Sglang(Output out)
      : out_(out),
        console_(out, serving::Client::sglang, namespace_fields),
        one_batch_(out),
        scripts_(out) {}

  Reply line(const Line& line) {
    return console_.line(line) | one_batch_.line(line) | scripts_.line(line);
  }
  bool nested(Value record) { return json(record); }

  bool json(Value record) {
    if (!record["total_output_tokens_retokenized"].exists() &&
        !record["total_output_retokenized"].exists())
      return one_batch_.json(record) || scripts_.json(record);
    const Result result = summarise(out_, record.line(), record, record_fields);
    describe_server(result, record["server_info"]);
    derive_rates(result, record);
    serving::fill_record(out_, result, record);
    // --output-details lists every request that was sent.
    if (record["errors"].is_array()) {
      const auto sent = static_cast<double>(out_.size(record["errors"]));
      serving::measure_shortfall(result, sent, cell(record, "completed"));
    } else {
      serving::declare_failures_unprinted(result);
    }
    if (record["total_output_tokens"].number() > 0) {
      serving::take_answers(out_, result, record);
      result.answers_flag("--output-details");
    }
    // The records of 2024 have only a few of the console's latencies.
    if (!record["request_throughput"].exists())
      mark_unprinted(result, {"ttft_ms.mean", "itl_ms.mean", "tpot_ms.*", "*_ms.p9*"});
    const bool is_early = record["total_output_retokenized"].exists();
    serving::check_rates(
        result, {record[is_early ? "total_output" : "total_output_tokens"].number(),
                 cell(record, record["output_throughput"].exists() ? "output_throughput"
                                                                   : "output_token_throughput"),
                 cell(record, "input_throughput"), cell(record, "request_throughput")});
    return true;
  }

  void finish() {
    console_.finish();
    one_batch_.finish();
    scripts_.finish();
  }

 private:
  // Older JSONL records lack these rates, which the console has always printed.
  static void derive_rates(const Result& result, Value record) {
    const double seconds = record["duration"].number();
    const double input = record["total_input_tokens"].number();
    const double total = (input + record["total_output_tokens"].number()) / seconds;
    result.measure("request_rps", {.value = record["completed"].number() / seconds});
    result.measure("input_tps", {.value = input / seconds});
    result.measure(
        "total_tps",
        {.value = record["total_throughput"] ? record["total_throughput"].number() : total});
  }

  Output out_;
  serving::ConsoleLog console_;
  OneBatch one_batch_;
  Scripts scripts_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Sglang>("sglang", TOKGATE_VERSION, "SGLang's benchmarks, as text or JSONL");
}
