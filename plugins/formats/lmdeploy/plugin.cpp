// LMDeploy's profile_* scripts: the summary on the console, and their CSV files.
#include <string>
#include <vector>

#include "tokgate/block.hpp"
#include "tokgate/engines/serving_fields.hpp"

namespace {

using namespace tokgate::sdk;

constexpr std::array console_fields{
    field::dimension("concurrency", "concurrency"),
    field::dimension("total requests", "num_prompts"),
    field::dimension("stream output", "streaming"),
    field::dimension("cancel rate", "cancel_rate"),
    field::figure("benchmark duration", "duration_s"),
    field::count("successful requests", "requests_ok"),
    field::count("total input tokens", "input_tokens"),
    field::count("total generated tokens", "output_tokens"),
    field::figure("input throughput (tok/s)", "input_tps"),
    field::figure("output throughput (tok/s)", "output_tps"),
    field::figure("request throughput (req/s)", "request_rps"),
    field::latency("{} end-to-end latency", "e2e_ms", 1000),
    field::latency("{} time to first token (ttft)", "ttft_ms", 1000),
    field::latency("{} time per output token (tpot)", "tpot_ms", 1000),
    field::latency("{} inter-token latency (itl)", "itl_ms", 1000)};

constexpr std::array csv_fields{
    field::option("backend", "backend"), field::option("batch", "concurrency"),
    field::option("bs", "concurrency"), field::option("request_rate", "request_rate"),
    field::option("dataset_name", "dataset"), field::option("num_promts", "num_prompts"),
    field::option("num_prompts", "num_prompts"), field::option("prompt_tokens", "input_len"),
    field::option("random_input_len", "input_len"),
    field::option("completion_tokens", "output_len"),
    field::option("sharegpt_output_len", "output_len"),
    field::option("random_output_len", "output_len"),
    field::option("random_range_ratio", "range_ratio"), field::figure("rps", "request_rps"),
    field::figure("throughput(out tok/s)", "output_tps"),
    field::figure("throughput(total tok/s)", "total_tps"),
    field::figure("ftl(ave)(s)", "ttft_ms.mean", 1000), field::latency("{}%(s)", "itl_ms", 1000),
    field::figure("mem(gb)", "vram_mib", 1024),
    // Those of profile_restful_api.py, with serving::record_fields.
    field::count("total_output_tokens", "output_tokens"),
    field::latency("{}_e2e_latency_ms", "e2e_ms")};

class Lmdeploy {
 public:
  static constexpr std::array markers{"= Profile Throughput =", "= Profile Pipeline API ="};
  static constexpr std::array programs{"profile_throughput.py", "profile_pipeline_api.py",
                                       "profile_generation.py"};
  static constexpr std::array metric_names{
      "output_tps",  "input_tps",       "total_tps",    "request_rps",  "ttft_ms.*",
      "tpot_ms.*",   "itl_ms.*",        "e2e_ms.*",     "duration_s",   "vram_mib",
      "requests_ok", "requests_failed", "input_tokens", "output_tokens"};

  explicit Lmdeploy(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (text.starts_with("==") && contains(text, "= Profile ")) {
      finish();
      block_.set("mode", contains(text, "Pipeline") ? "pipeline" : "throughput", line.number);
      return Reply::continuing;
    }
    if (!block_.is_open()) return Reply::ignored;
    if (text.starts_with("=====")) {
      end_block(true);
      return Reply::claimed;
    }
    std::vector<std::string_view> cells = split(text, "  ");
    std::erase(cells, "");
    if (line.unterminated || cells.size() < 2) {
      const Reply reply = text.starts_with("--") ? Reply::continuing : block_.wait(line, 5);
      if (reply == Reply::ignored) finish();
      return reply;
    }
    const std::string label = lowercase(cells[0]);
    if (label == "mean") {
      statistics_.assign(cells.begin(), cells.end());
    } else if (cells.size() == 2) {
      block_.set(label, cells[1], line.number);
    } else if (cells.size() == statistics_.size() + 1) {
      for (std::size_t i = 1; i < cells.size(); ++i)
        block_.set(lowercase(statistics_[i - 1]).append(" ").append(label), cells[i], line.number);
    }
    return Reply::continuing;
  }

  static bool header(Value columns) {
    return columns.column("throughput(out tok/s)").exists() ||
           (columns["sharegpt_output_len"].exists() && columns["mean_e2e_latency_ms"].exists());
  }

  bool row(Value cells) const {
    if (!header(cells)) return false;
    Block named(out_);
    for (const Value cell : cells) {
      if (cell.text() != "-") named.set(lowercase(cell.key()), cell.text(), cell.line());
    }
    const Result result = summarise(out_, cells.line(), named, csv_fields);
    fill(out_, result, named, serving::record_fields);
    serving::declare_failures_unprinted(result);
    const Cell rate = first_cell(named, {"output_throughput", "throughput(out tok/s)"});
    serving::check_rates(result, {.output_rate = rate});
    return true;
  }

  void finish() { end_block(false); }

 private:
  void end_block(bool is_whole) {
    const Block block = block_.release();
    if (!block.is_open()) return;
    const Result result = summarise(out_, block.first_line(), block, console_fields);
    result.dimension("mode", block["mode"].text);
    // A request that it cancels on purpose is no failure.
    if (!(block["cancel rate"].number() > 0))
      serving::measure_shortfall(result, block["total requests"].number(),
                                 block["successful requests"]);
    serving::check_rates(result, {.output_rate = block["output throughput (tok/s)"]});
    if (!is_whole) result.invalid("its summary is cut off before its closing line");
  }

  Output out_;
  Block block_;
  std::vector<std::string> statistics_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Lmdeploy>("lmdeploy", TOKGATE_VERSION,
                                 "LMDeploy's profile scripts, as text or CSV");
}
