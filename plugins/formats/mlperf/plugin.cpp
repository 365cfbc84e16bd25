// mlperf_log_summary.txt of MLPerf Inference's LoadGen. Only its path names the model and system.
#include <string>
#include <utility>
#include <vector>

#include "tokgate/block.hpp"

namespace {

using namespace tokgate::sdk;

// Scheduled samples are the offered load, and ttft_latency and tpot_latency are limits.
constexpr std::array fields{field::dimension("scenario", "scenario"),
                            field::dimension("mode", "mode"),

                            field::dimension("target_latency (ns)", "latency_limit_ns"),
                            field::dimension("ttft_latency (ns)", "ttft_limit_ns"),
                            field::dimension("tpot_latency (ns)", "tpot_limit_ns"),
                            field::figure("qps w/o loadgen overhead", "request_rps"),
                            field::figure("samples per second", "request_rps"),
                            field::figure("completed samples per second", "request_rps"),
                            field::figure("tps w/o loadgen overhead", "output_tps"),
                            field::figure("tokens per second (inferred)", "output_tps"),
                            field::figure("tokens per second", "output_tps"),
                            field::figure("completed tokens per second (inferred)", "output_tps"),
                            field::figure("completed tokens per second", "output_tps"),
                            field::figure("90th percentile latency (ns)", "e2e_ms.p90", 1e-6),
                            field::figure("90.0th percentile latency (ns)", "e2e_ms.p90", 1e-6),
                            field::figure("99th percentile latency (ns)", "e2e_ms.p99", 1e-6),
                            field::figure("99.0th percentile latency (ns)", "e2e_ms.p99", 1e-6),
                            field::latency("{} latency (ns)", "e2e_ms", 1e-6),
                            field::latency("{} first token latency (ns)", "ttft_ms", 1e-6),
                            field::latency("{} time to output token (ns)", "tpot_ms", 1e-6),
                            field::latency("{} time per output token (ns)", "tpot_ms", 1e-6)};

class Mlperf {
 public:
  static constexpr std::array markers{"MLPerf Results Summary", "SUT name",
                                      "errors encountered during test"};
  static constexpr std::array metric_names{"request_rps", "output_tps", "ttft_ms.*",
                                           "tpot_ms.*",   "e2e_ms.*",   "output_tokens"};

  explicit Mlperf(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    const bool is_banner = contains(text, "MLPerf Results Summary");
    if (is_banner || (text.starts_with("SUT name") && (!block_.is_open() || block_["scenario"]))) {
      finish();
      block_.open(line.number);
    }
    if (!block_.is_open()) {
      if (text.starts_with("No errors") && out_.previous_result() == 0)
        out_.warn(line.number, "this summary has no figures, as after a run in accuracy mode");
      return Reply::ignored;
    }
    if (contains(text, " encountered") && contains(lowercase(text), "error")) {
      if (!text.starts_with("No "))
        out_.warn(line.number, "LoadGen reports errors here; see its detailed log");
      finish();
      return Reply::claimed;
    }
    if (is_banner || text.starts_with('*') || text.ends_with(':') ||
        contains(text, " encountered") ||
        is_among(text, {"Additional Stats", "Test Parameters Used"}))
      return Reply::continuing;
    if (after(text, ":") == "NO")
      unmet_.push_back(lowercase(before(before(text, ":"), " satisfied")));
    const Reply reply = block_.take(line, 6);
    if (reply == Reply::ignored) finish();
    return reply;
  }

  void finish() {
    const Block block = block_.release();
    const std::vector<std::string> unmet = std::exchange(unmet_, {});
    if (!block.is_open()) return;
    const Result result = summarise(out_, block.first_line(), block, fields);
    // Only a server is driven at that rate. Elsewhere it sizes the run, and people tune it.
    const bool is_server = block["scenario"].text == "Server";
    fill(out_, result, block,
         std::array{
             (is_server ? field::dimension : field::environment)("target_qps", "target_qps")});
    if (block["tokens per second"].number() == 0 ||
        block["completed tokens per second"].number() == 0)
      result.measure("output_tokens", {.value = 0});
    if (!block["target_qps"])
      out_.warn(block.first_line(), "this summary is cut off before its parameters");
    // An invalid run still prints every figure, below which a cut would hide the word.
    if (!block["result is"]) {
      result.invalid("it is cut off before the line that says whether it is valid");
    } else if (block["result is"].text != "VALID") {
      result.invalid("LoadGen calls it INVALID" +
                     (unmet.empty() ? "" : " (not satisfied: " + join(unmet, ", ") + ")"));
    }
  }

 private:
  Output out_;
  Block block_;
  std::vector<std::string> unmet_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Mlperf>("mlperf", TOKGATE_VERSION, "MLPerf Inference's results summary");
}
