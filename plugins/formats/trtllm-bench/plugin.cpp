// TensorRT-LLM's trtllm-bench: the report at the end of its log, or its JSON.
#include <cmath>
#include <utility>

#include "tokgate/engines/common.hpp"
#include "tokgate/engines/serving_checks.hpp"

namespace {

using namespace tokgate::sdk;

// "Total Latency" is the length of the run. The issue rate and the concurrency are measured.
constexpr std::array printed{
    field::model("model"),
    field::option("dtype", "dtype"),
    field::option("kv cache dtype", "kv_dtype"),
    field::option("quantization", "quantization"),
    field::option("tp size", "tp_size"),
    field::option("pp size", "pp_size"),
    field::option("ep size", "ep_size"),
    field::option("max runtime batch size", "max_batch"),
    field::option("max runtime tokens", "max_tokens"),
    field::option("scheduling policy", "scheduling_policy"),
    field::option("number of requests", "num_prompts"),
    field::environment("tensorrt-llm version", "build"),
    field::environment("tensorrt llm version", "build"),
    field::environment("gpu", "gpu"),
    field::count("number of requests", "requests_ok"),
    field::figure("request throughput (req/sec)", "request_rps"),
    field::figure("token throughput (tokens/sec)", "output_tps"),
    field::figure("total output throughput (tokens/sec)", "output_tps"),
    field::figure("generation token throughput (tokens/sec)", "decode_tps"),
    field::figure("total latency (ms)", "duration_s", 1e-3),
    field::latency("{} request latency (ms)", "e2e_ms"),
    field::latency("[latency] {}", "e2e_ms"),
    field::latency("{} time-to-first-token (ms)", "ttft_ms"),
    field::latency("{} time-to-first-token [ttft] (ms)", "ttft_ms"),
    field::latency("[ttft] {}", "ttft_ms"),
    field::latency("{} inter-token latency (ms)", "tpot_ms"),
    field::latency("{} time-per-output-token [tpot] (ms)", "tpot_ms"),
    field::latency("[tpot] {}", "tpot_ms"),
    field::figure("acceptance rate (speculative)", "accept_length"),
    field::figure("[ar] average", "accept_length"),
    field::figure("[al] average", "accept_length"),
    field::figure("[dar] average", "draft_acceptance")};

constexpr std::array exported{
    field::model("engine.model"),
    field::option("engine.dtype", "dtype"),
    field::option("engine.kv_cache_dtype", "kv_dtype"),
    field::option("engine.quantization", "quantization"),
    field::option("world_info.tp_size", "tp_size"),
    field::option("world_info.pp_size", "pp_size"),
    field::option("world_info.ep_size", "ep_size"),
    field::option("world_info.max_batch_size", "max_batch"),
    field::option("world_info.max_num_tokens", "max_tokens"),
    field::option("world_info.scheduling_policy", "scheduling_policy"),
    field::option("request_info.num_requests", "num_prompts"),
    field::environment("engine.version", "build"),
    field::environment("machine.name", "gpu"),
    field::count("request_info.num_requests", "requests_ok"),
    field::figure("performance.request_throughput_req_s", "request_rps"),
    field::figure("performance.system_output_throughput_tok_s", "output_tps"),
    field::figure("performance.system_total_throughput_tok_s", "total_tps"),
    field::figure("performance.total_latency_ms", "duration_s", 1e-3),
    field::latency("performance.{}_request_latency_ms", "e2e_ms"),
    field::latency("performance.request_latency_percentiles_ms.{}", "e2e_ms"),
    field::latency("streaming_metrics.{}_ttft_ms", "ttft_ms"),
    field::latency("streaming_metrics.ttft_percentiles.{}", "ttft_ms"),
    field::latency("streaming_metrics.{}_tpot_ms", "tpot_ms"),
    field::latency("streaming_metrics.tpot_percentiles.{}", "tpot_ms"),
    field::figure("decoding_stats.acceptance_percentiles.average", "accept_length"),
    field::figure("decoding_stats.acceptance_length_percentiles.average", "accept_length"),
    field::figure("decoding_stats.draft_acceptance_rate_percentiles.average", "draft_acceptance")};

// The report has the mean concurrency, which lies a little below the limit, but not the limit. So
// the case is named by the next power of two. A mean just above one gets no such name, since it
// could fall below it in the next run.
void name_concurrency(const Result& result, double mean) {
  const double bound = std::exp2(std::ceil(std::log2(std::fmax(mean / 1.02, 1))));
  if (bound <= 2 || mean > 0.55 * bound) result.dimension("concurrency_up_to", spell(bound));
  result.environment("concurrency_about", spell(std::exp2(std::round(std::log2(mean)))));
}

void put_averages(const Result& result, double requests, double input, double output,
                  double concurrency) {
  result.answers_flag("--output_json FILE");
  if (!std::isnan(input)) result.dimension("input_len", spell(std::round(input)));
  // Where the model may stop early, the average differs from run to run.
  if (output == std::round(output)) result.dimension("output_len", spell(output));
  if (concurrency > 0) name_concurrency(result, concurrency);
  result.measure("input_tokens", {.value = std::round(requests * input)});
  result.measure("output_tokens", {.value = std::round(requests * output)});
}

class TrtllmBench {
 public:
  static constexpr std::array markers{
      "= ENGINE DETAILS",  " BACKEND",  "= MACHINE DETAILS",    "= REQUEST DETAILS",
      "= WORLD + RUNTIME", " OVERVIEW", "Throughput (req/sec)", "Throughput (tokens/sec)",
      "Seq. Length"};
  static constexpr std::array programs{"trtllm-bench"};
  static constexpr std::array engine_settings{"kv_dtype",
                                              "tp_size",
                                              "pp_size",
                                              "ep_size",
                                              "max_batch",
                                              "max_tokens",
                                              "scheduling_policy",
                                              "--tp",
                                              "--pp",
                                              "--ep",
                                              "--max?batch?size",
                                              "--max?num?tokens",
                                              "--kv?cache?free?gpu?mem?fraction",
                                              "TRTLLM_*",
                                              "TLLM_*"};
  static constexpr auto words = words_of(TOKGATE_WORD_INCIDENTAL_FLAG, {"--report?json"});
  static constexpr std::array metric_names{
      "output_tps", "total_tps",     "request_rps",     "ttft_ms.*",    "tpot_ms.*",
      "e2e_ms.*",   "duration_s",    "requests_ok",     "input_tokens", "output_tokens",
      "decode_tps", "accept_length", "draft_acceptance"};

  explicit TrtllmBench(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    const bool follows_gap = std::exchange(is_gap_, text.empty());
    const std::string label = Block::label_of(text);
    const bool is_heading = text.starts_with("= ") && text.size() > 2 && is_upper(text[2]);
    const bool is_rate =
        label.ends_with("throughput (req/sec)") || label.ends_with("throughput (tokens/sec)");
    if ((is_heading || is_rate || label == "model") && block_[label]) finish();
    if (is_heading || (is_rate && !block_.is_open())) block_.open(line.number);
    is_cut_ = block_.is_open() && block_.is_cut(after(text, ":"), line.unterminated);
    if (is_heading) {
      block_.set(label, text, line.number);
    } else if (text.starts_with("Input ") && text.ends_with("Seq. Length")) {
      // The head of the dataset's table, which is no title.
      return block_.is_open() ? Reply::continuing : Reply::claimed;
    } else if (block_.is_open() && scan<1>(text, ", memory {} GB")) {
      block_.set("gpu", before(text, ", memory"), line.number);
    } else if (const Reply reply = block_.take(line, 2); reply != Reply::continuing) {
      if (reply == Reply::ignored) finish();
      return reply;
    } else if (follows_gap && is_letter(text[0])) {
      // It may be the title of the next run.
      return Reply::waiting;
    }
    return Reply::continuing;
  }

  bool nested(Value report) { return report["performance"] && json(report); }

  bool json(Value report) {
    if (!report.at("performance.system_output_throughput_tok_s").exists()) return answers(report);
    const Value requests = report["request_info"];
    const Result result = summarise(out_, report.line(), report, exported);
    serving::check_rates(
        result, {.output_rate = cell(report, "performance.system_output_throughput_tok_s")});
    result.unprinted("decode_tps");
    put_averages(result, requests["num_requests"].number(), requests["avg_input_length"].number(),
                 requests["avg_output_length"].number(),
                 requests["avg_num_concurrent_requests"].number());
    return true;
  }

  void finish() {
    const Block block = block_.release();
    const char* total = "total token throughput (tokens/sec)";
    const Cell rate = first_cell(
        block, {"total output throughput (tokens/sec)", "token throughput (tokens/sec)", total});
    if (!rate && !(block["model"] && block["tp size"])) return;
    const Result result = summarise(out_, block.first_line(), block, printed);
    if (!rate) return result.invalid("its report is cut off before its throughput");
    // In the latency mode of 0.16 that total counts no prompts.
    const bool latency_mode =
        block["= throughput overview"] || block["generation token throughput (tokens/sec)"];
    fill(out_, result, block,
         std::array{field::figure(total, latency_mode ? "output_tps" : "total_tps")});
    serving::check_rates(result, {.output_rate = rate});
    if (is_cut_) result.invalid("its report is cut off inside a figure");
    if (latency_mode || !block["total output throughput (tokens/sec)"])
      result.unprinted("total_tps");
    put_averages(result, block["number of requests"].number(),
                 block["average input length (tokens)"].number(),
                 block["average output length (tokens)"].number(),
                 block["number of concurrent requests"].number());
  }

 private:
  // --output_json has nothing but each text under its request's number.
  bool answers(Value texts) const {
    for (const Value text : texts) {
      if (!text.is_string() || !parse_count(text.key())) return false;
    }
    if (texts.begin() == texts.end()) return false;
    const Result result =
        out_.begin(texts.line(), TOKGATE_RESULT_SUPPLEMENT | TOKGATE_RESULT_UNNAMED);
    for (const Value text : texts) result.answer({.text = text.text(), .line = text.line()});
    return true;
  }

  Output out_;
  Block block_;
  bool is_gap_ = false;
  bool is_cut_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<TrtllmBench>("trtllm-bench", TOKGATE_VERSION,
                                    "TensorRT-LLM's trtllm-bench report, as text or JSON");
}
