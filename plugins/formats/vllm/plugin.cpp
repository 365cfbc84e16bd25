// vLLM's benchmarks serve, throughput and latency, from their console or their JSON.
#include "offline.hpp"
#include "tokgate/engines/serving_log.hpp"

namespace {

using namespace vllm;

constexpr std::array namespace_fields{field::model("model"), field::option("label", "label"),
                                      field::option("num_prompts", "num_prompts")};

constexpr std::array record_fields{
    field::model("model_id"),
    field::option("label", "label"),
    field::option("num_prompts", "num_prompts"),
    field::count("failed", "requests_failed"),
    field::figure("total_token_throughput", "total_tps"),
    field::figure("spec_decode_acceptance_length", "accept_length"),
    field::figure("spec_decode_acceptance_rate", "draft_acceptance", 0.01),
    field::latency("{}_e2el_ms", "e2e_ms")};

// The pairs of --metadata are the strings that vLLM didn't write itself.
void describe_by_metadata(const Result& result, Value record) {
  for (const Value member : record) {
    const std::string key = lowercase(member.key());
    if (!member.is_string() ||
        is_among(key, {"date", "model_id", "tokenizer_id", "backend", "endpoint_type", "label",
                       "request_rate", "burstiness", "max_concurrency"}))
      continue;
    bool varies = key == "gpu" || key == "cpu";
    bool is_private = key.ends_with("token");
    const std::string words = join(split(key, "-"), "_");
    for (const std::string_view word : split(words, "_")) {
      varies = varies || is_among(word, {"commit", "sha", "hash", "version", "build", "date",
                                         "time", "timestamp", "run", "job", "branch", "image", "id",
                                         "uuid", "pod", "pr"});
      is_private = is_private ||
                   is_among(word, {"key", "auth", "pass", "host", "url", "path", "dir", "user"});
    }
    if (is_private) continue;
    if (varies) {
      result.environment(member.key(), member.text());
    } else {
      result.dimension(member.key(), member.text());
    }
  }
}

class Vllm {
 public:
  static constexpr auto markers = concat(serving::ConsoleLog::markers, Offline::markers);
  static constexpr std::array programs{"vllm bench serve",        "vllm bench throughput",
                                       "vllm bench latency",      "benchmark_serving.py",
                                       "benchmark_throughput.py", "benchmark_latency.py"};
  static constexpr std::array metric_names{
      "output_tps",    "input_tps",          "total_tps",       "request_rps",
      "ttft_ms.*",     "tpot_ms.*",          "itl_ms.*",        "e2e_ms.*",
      "duration_s",    "requests_ok",        "requests_failed", "input_tokens",
      "output_tokens", "retokenized_tokens", "accept_length",   "draft_acceptance"};

  explicit Vllm(Output out)
      : out_(out), console_(out, serving::Client::vllm, namespace_fields), offline_(out) {}

  Reply line(const Line& line) { return console_.line(line) | offline_.line(line); }

  bool json(Value record) {
    const bool is_serve =
        (record["completed"].exists() || record["model_id"].exists()) &&
        (record["output_throughput"].exists() || record["total_token_throughput"].exists()) &&
        !record["total_output_tokens_retokenized"].exists();
    if (!is_serve) return offline_.json(record);
    const Result result =
        out_.begin(record.line(), record["model_id"] ? 0 : TOKGATE_RESULT_UNNAMED);
    result.dimension("mode", "serve");
    describe_by_metadata(result, record);
    serving::measure_shortfall(result, record["num_prompts"].number(), cell(record, "completed"));
    serving::fill_record(out_, result, record);
    fill(out_, result, record, record_fields);
    return true;
  }

  void finish() {
    console_.finish();
    offline_.finish();
  }

 private:
  Output out_;
  serving::ConsoleLog console_;
  Offline offline_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Vllm>("vllm", TOKGATE_VERSION,
                             "vLLM's bench serve, throughput and latency, as text or JSON");
}
