// `evalscope perf`: the two tables on its console, or benchmark_summary.json, which has their
// labels.
#include <string>
#include <vector>

#include "tokgate/block.hpp"

namespace {

using namespace tokgate::sdk;

// take_row() labels a percentile as in "99 ttft (ms)".
constexpr std::array fields{
    field::dimension("number of concurrency", "concurrency"),
    field::dimension("concurrency", "concurrency"),
    field::dimension("request rate (req/s)", "request_rate"),
    field::dimension("total requests", "num_prompts"),
    field::figure("time taken for tests (s)", "duration_s"),
    field::figure("test duration (s)", "duration_s"),
    field::count("succeed requests", "requests_ok"),
    field::count("success requests", "requests_ok"),
    field::count("failed requests", "requests_failed"),
    field::figure("average qps", "request_rps"),
    field::figure("request throughput (req/s)", "request_rps"),
    field::figure("req throughput (req/s)", "request_rps"),
    field::figure("throughput(average tokens/s)", "output_tps"),
    field::figure("output token throughput (tok/s)", "output_tps"),
    field::figure("output throughput (tok/s)", "output_tps"),
    field::figure("total token throughput (tok/s)", "total_tps"),
    field::figure("total throughput (tok/s)", "total_tps"),
    field::figure("average input tokens per request", "prompt_tokens_per_request"),
    field::figure("input tokens", "prompt_tokens_per_request"),
    field::figure("average output tokens per request", "tokens_per_request"),
    field::figure("output tokens", "tokens_per_request"),
    field::figure("average time to first token (s)", "ttft_ms.mean", 1000),
    field::figure("average inter-token latency (s)", "itl_ms.mean", 1000),
    field::figure("latency (s)", "e2e_ms.mean", 1000),
    field::figure("ttft (ms)", "ttft_ms.mean"),
    field::figure("tpot (ms)", "tpot_ms.mean"),
    field::figure("itl (ms)", "itl_ms.mean"),
    field::figure("spec. accept rate", "draft_acceptance"),
    field::latency("{} latency (s)", "e2e_ms", 1000),
    field::latency("{} ttft (s)", "ttft_ms", 1000),
    field::latency("{} tpot (s)", "tpot_ms", 1000),
    field::latency("{} itl (s)", "itl_ms", 1000),
    field::latency("{} ttft (ms)", "ttft_ms"),
    field::latency("{} tpot (ms)", "tpot_ms"),
    field::latency("{} itl (ms)", "itl_ms")};

std::string label_of(std::string_view text) {
  const std::string label = lowercase(text);
  return label.starts_with("avg ") ? label.substr(4) : label;
}

class Evalscope {
 public:
  static constexpr std::array markers{"Benchmarking summary:", "Time taken for tests (s)",
                                      "Test Duration (s)", "Percentile results:"};
  static constexpr std::array programs{"evalscope perf"};
  static constexpr std::array metric_names{"output_tps",      "total_tps",     "request_rps",
                                           "ttft_ms.*",       "tpot_ms.*",     "itl_ms.*",
                                           "e2e_ms.*",        "duration_s",    "requests_ok",
                                           "requests_failed", "*_per_request", "draft_acceptance"};

  explicit Evalscope(Output out) : out_(out), block_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (text.ends_with("Benchmarking summary:") || text.ends_with("Percentile results:"))
      return Reply::continuing;
    const std::string_view bar = text.starts_with('|') ? "|" : "│";
    if (!text.starts_with(bar)) {
      const bool is_rule = text.starts_with('+') || text.starts_with("\xE2\x94");
      return block_.is_open() && (is_rule || text.empty()) ? Reply::waiting : Reply::ignored;
    }
    std::vector<std::string_view> cells = split(text.substr(bar.size()), bar);
    const bool is_whole = cells.back().empty() && cells.size() > 2;
    cells.pop_back();
    if (!cells.empty() && is_among(cells[0], {"Time taken for tests (s)", "Test Duration (s)"})) {
      finish();
      block_.open(line.number);
    }
    if (!block_.is_open()) return Reply::ignored;
    is_damaged_ = is_damaged_ || !is_whole;
    if (is_whole) take_row(cells, line.number);
    return Reply::continuing;
  }

  bool json(Value summary) {
    if (!summary["Time taken for tests (s)"].otherwise(summary["Test Duration (s)"])) return false;
    finish();
    for (const Value entry : summary) set(label_of(entry.key()), entry.text(), entry.line());
    finish();
    return true;
  }

  bool nested(Value summary) { return json(summary); }

  void finish() {
    const Block block = block_.release();
    columns_.clear();
    if (!block.is_open()) return;
    const Result result = summarise(out_, block.first_line(), block, fields);
    // In early versions this is the inverse of the total throughput, and no request's TPOT.
    if (!block["throughput(average tokens/s)"])
      fill(out_, result, block,
           std::array{field::figure("average time per output token (s)", "tpot_ms.mean", 1000)});
    result.unprinted("*_ms.p*");
    const bool has_rate = std::any_of(fields.begin(), fields.end(), [&](const Field& field) {
      return field.name.ends_with("_tps") && block[field.source].number() > 0;
    });
    if (!has_rate)
      result.invalid("it has no measured rate, so its requests failed or it is cut off");
    if (std::exchange(is_damaged_, false)) result.invalid("one of its rows is cut off");
  }

 private:
  // It prints -1 for what it doesn't know.
  void set(std::string label, std::string_view text, std::uint64_t line) {
    if (Cell{text}.number() != -1) block_.set(std::move(label), text, line);
  }

  void take_row(const std::vector<std::string_view>& cells, std::uint64_t line) {
    if (cells[0] == "Total / Success / Failed") {
      std::vector<std::string_view> counts = split(cells[1], "/");
      counts.resize(3);
      set("total requests", counts[0], line);
      set("success requests", counts[1], line);
      set("failed requests", counts[2], line);
    } else if (cells.size() == 2) {
      set(label_of(cells[0]), cells[1], line);
    } else if (cells[0] == "Metric" || cells[0].starts_with("Percentile")) {
      columns_.assign(cells.begin(), cells.end());
    } else if (cells.size() == columns_.size()) {
      // The percentiles are the rows in early versions, and the columns in later ones.
      const bool is_early = cells[0].ends_with('%');
      for (std::size_t i = 1; i < cells.size(); ++i)
        set(std::string(before(is_early ? cells[0] : columns_[i], "%"))
                .append(" ")
                .append(label_of(is_early ? columns_[i] : cells[0])),
            cells[i], line);
    }
  }

  Output out_;
  Block block_;
  std::vector<std::string> columns_;
  bool is_damaged_ = false;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Evalscope>("evalscope", TOKGATE_VERSION,
                                  "evalscope perf, from its console or its summary");
}
