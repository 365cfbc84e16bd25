// vLLM's benchmarks serve, throughput and latency, from their console or their JSON.
#include "metadata.hpp"
#include "offline.hpp"
#include "spec_decode.hpp"
#include "tokgate/engines/serving_log.hpp"

namespace {

using namespace vllm;

constexpr std::array namespace_fields{field::model("model"), field::option("label", "label")};

constexpr std::array case_fields{field::model("model_id"), field::option("label", "label"),
                                 field::option("num_prompts", "num_prompts")};

constexpr std::array record_fields{
    field::count("failed", "requests_failed"), field::figure("total_token_throughput", "total_tps"),
    field::figure("spec_decode_acceptance_length", "accept_length"),
    field::figure("spec_decode_acceptance_rate", "draft_acceptance", 0.01),
    // Until July 2025 its key ended in a colon.
    field::figure("request_goodput:", "goodput_rps"),
    field::figure("request_goodput", "goodput_rps"), field::latency("{}_e2el_ms", "e2e_ms")};

// "20260102-030405"
std::string iso_date(std::string_view stamp) {
  if (stamp.size() != 15 || stamp[8] != '-') return {};
  std::string date(stamp);
  date[8] = 'T';
  return date.insert(13, ":").insert(11, ":").insert(6, "-").insert(4, "-");
}

// Prompts to embed may be sent in batches, whose size isn't always saved. If some batch size
// explains the count of successes, the number sent is unknown.
double requests_sent(const Output& out, Value record) {
  if (const std::size_t listed = out.size(record["errors"])) return static_cast<double>(listed);
  const double prompts = record["num_prompts"].number();
  const double succeeded = record["completed"].number();
  if (record["total_output_tokens"].number() > 0 || record["output_throughput"].number() > 0 ||
      succeeded >= prompts)
    return prompts;
  if (const double batch = record["random_batch_size"].number(); batch >= 1)
    return std::ceil(prompts / batch);
  return std::ceil(prompts / std::ceil(prompts / succeeded)) == succeeded ? not_measured : prompts;
}

class Vllm {
 public:
  static constexpr auto markers =
      concat(concat(serving::ConsoleLog::markers, Offline::markers), SpecDecode::markers);
  static constexpr std::array programs{"vllm bench serve",
                                       "vllm bench throughput",
                                       "vllm bench latency",
                                       "benchmark_serving.py",
                                       "benchmark_throughput.py",
                                       "benchmark_latency.py",
                                       "vllm-bench"};
  static constexpr auto engine_settings = vllm::engine_settings;
  static constexpr auto words =
      concat(words_of(TOKGATE_WORD_SWITCH, {"--disable?tqdm", "--save?result", "--append?result"}),
             words_of(TOKGATE_WORD_TYPED_LINE, {"hf *", "huggingface-cli *"}));
  static constexpr auto metric_names = concat(serving::metric_names, std::array{"goodput_rps"});

  static constexpr bool reads_long_arrays = true;

  explicit Vllm(Output out)
      : out_(out),
        console_(out, serving::Client::vllm, namespace_fields),
        offline_(out),
        spec_decode_(out) {}

  Reply line(const Line& line) {
    return console_.line(line) | offline_.line(line) | spec_decode_.line(line);
  }
  bool nested(Value record) { return json(record); }

  bool json(Value record) {
    const bool is_serve =
        (record["completed"].exists() || record["model_id"].exists()) &&
        (record["output_throughput"].exists() || record["total_token_throughput"].exists()) &&
        !record["total_output_tokens_retokenized"].exists();
    if (!is_serve) return offline_.json(record);
    const bool has_turns = record["mode"].text() == "multi_turn";
    put(record, record, has_turns ? "all" : "");
    for (const Value list : has_turns ? record : Value()) {
      for (const Value turn : list) {
        if (turn["turn_index"] && turn["completed"])
          put(record, turn, spell(turn["turn_index"].number() + 1));
      }
    }
    return true;
  }

  void finish() {
    console_.finish();
    offline_.finish();
  }

 private:
  // `figures` are those of the whole record, or of one of its turns.
  void put(Value record, Value figures, std::string_view turn) const {
    const Result result =
        out_.begin(figures.line(), record["model_id"] ? 0 : TOKGATE_RESULT_UNNAMED);
    result.dimension("mode", "serve");
    describe_by_metadata(result, record);
    result.dimension("turn", turn);
    result.environment("date", iso_date(record["date"].text()));
    const double sent = requests_sent(out_, figures);
    serving::measure_shortfall(result, sent, cell(figures, "completed"));
    if (std::isnan(sent) && !figures["failed"].exists())
      serving::declare_failures_unprinted(result);
    serving::fill_workload(out_, result, record);
    fill(out_, result, record, case_fields);
    serving::fill_record(out_, result, figures);
    fill(out_, result, figures, record_fields);
    // An embedding has an empty text for each request.
    if (figures["total_output_tokens"].number() > 0) {
      serving::take_answers(out_, result, figures);
      if (turn.empty()) result.answers_flag("--save-detailed");
    }
    serving::check_rates(
        result, {figures["total_output_tokens"].number(), cell(figures, "output_throughput"),
                 cell(figures, "total_token_throughput"), cell(figures, "request_throughput")});
  }

  Output out_;
  serving::ConsoleLog console_;
  Offline offline_;
  SpecDecode spec_decode_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Vllm>("vllm", TOKGATE_VERSION,
                             "vLLM's bench serve, throughput and latency, as text or JSON");
}
