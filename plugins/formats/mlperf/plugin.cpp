// mlperf_log_summary.txt of MLPerf Inference's LoadGen. Only its path names the model and system.
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/block.hpp"

namespace {

using namespace tokgate::sdk;

// ttft_latency and tpot_latency are limits. Scheduled samples are the offered load, and not read.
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
                                      "errors encountered during test", "ERROR encountered",
                                      "ERRORS encountered"};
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
    if (contains(text, " encountered") && contains(lowercase(text), "error") &&
        (text.starts_with("No errors") || scan<1>(text, "{} ERROR")))
      return close(line);
    if (!block_.is_open()) return Reply::ignored;
    if (is_banner || text.starts_with('*') || text.ends_with(':') ||
        contains(text, " encountered") ||
        is_among(text, {"Additional Stats", "Test Parameters Used"}))
      return Reply::continuing;
    if (after(text, ":") == "NO")
      unmet_.push_back(lowercase(before(before(text, ":"), " satisfied")));
    const Reply reply = block_.take(line, 6);
    if (reply == Reply::ignored) end_block();
    return reply;
  }

  void finish() {
    end_block();
    if (unclosed_)
      unclosed_->invalid("it is cut off before its last line, which counts LoadGen's errors");
    unclosed_.reset();
  }

 private:
  // "No errors encountered during test." or "3 ERRORS encountered. See detailed log."
  Reply close(const Line& line) {
    const bool has_figures = block_.is_open() || unclosed_;
    end_block();
    std::optional<Result> result = std::exchange(unclosed_, std::nullopt);
    if (const auto errors = scan<1>(line.text, "{} ERROR");
        errors && parse_count((*errors)[0]) > 0) {
      if (!has_figures && !contains(line.text, "See detailed log")) return Reply::ignored;
      if (!has_figures) result = out_.begin(line.number);
      if (result)
        result->invalid("LoadGen counts errors (" + std::string((*errors)[0]) +
                        "); see its detailed log");
    } else if (!has_figures) {
      if (out_.previous_result() == 0)
        out_.warn(line.number, "this summary has no figures, as after a run in accuracy mode");
      return Reply::ignored;
    }
    return Reply::claimed;
  }

  void end_block() {
    const Block block = block_.release();
    const std::vector<std::string> unmet = std::exchange(unmet_, {});
    if (!block.is_open()) return;
    const Result result = summarise(out_, block.first_line(), block, fields);
    // target_qps is the load only in the Server scenario. Elsewhere people tune it to size the run.
    const bool is_server = block["scenario"].text == "Server";
    fill(out_, result, block,
         std::array{
             (is_server ? field::dimension : field::environment)("target_qps", "target_qps")});
    if (block["tokens per second"].number() == 0 ||
        block["completed tokens per second"].number() == 0)
      result.measure("output_tokens", {.value = 0});
    for (const Field& field : fields) {
      const Cell figure = block[field.source];
      if (field.name == "output_tps" && figure && std::isnan(figure.number()))
        result.invalid("its token rate is garbled or not a number");
      if (field.name == "request_rps" && figure && !(figure.number() >= 0))
        result.invalid("its sample rate is garbled or not a number");
    }
    // An invalid run still prints its figures, so they don't count without this line.
    if (!block["result is"]) {
      result.invalid("it is cut off before the line that says whether it is valid");
    } else if (block["result is"].text != "VALID") {
      result.invalid("LoadGen calls it INVALID" +
                     (unmet.empty() ? "" : " (not satisfied: " + join(unmet, ", ") + ")"));
    } else {
      unclosed_ = result;
    }
  }

  Output out_;
  Block block_;
  std::vector<std::string> unmet_;
  std::optional<Result> unclosed_;  ///< Valid, unless its last line says otherwise.
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Mlperf>("mlperf", TOKGATE_VERSION, "MLPerf Inference's results summary");
}
