// llama-benchy, which times any OpenAI-compatible server. A prompt and its reply are one result.
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/fields.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

/// "pp512 @ d4096 (c5)". With prefix caching, ctx_pp and ctx_tg time the loading of the context.
struct Test {
  explicit Test(std::string_view text)
      : name(before(text, " ")),
        depth(contains(text, "@ d") ? before(after(text, "@ d"), " ") : "0"),
        concurrency(contains(text, "(c") ? before(after(text, "(c"), ")") : "1") {}

  bool is_context() const { return name.starts_with("ctx_"); }
  bool is_prompt() const { return name.starts_with("pp") || name == "ctx_pp"; }
  bool is_known() const {
    const bool has_length =
        (name.starts_with("pp") || name.starts_with("tg")) && parse_plain(name.substr(2));
    return (has_length || is_among(name, {"ctx_pp", "ctx_tg"})) && parse_plain(depth) &&
           parse_plain(concurrency);
  }

  std::string name;
  std::string depth;
  std::string concurrency;
};

class LlamaBenchy {
 public:
  static constexpr std::array markers{"llama-benchy (",
                                      "Benchmarking model: ", "Printing results in"};
  static constexpr std::array programs{"llama-benchy"};
  static constexpr std::array metric_names{"prefill_tps", "decode_tps", "ttft_ms.mean"};

  explicit LlamaBenchy(Output out) : out_(out) {}

  // What it prints between the model and the results is progress, and no title.
  Reply line(const Line& line) {
    if (line.text.starts_with("Benchmarking model: ")) start_ = line.number;
    if (line.text.starts_with("Printing results in") && start_ != 0)
      out_.generated_text(std::exchange(start_, 0));
    return claimed_if(std::any_of(markers.begin(), markers.end(),
                                  [&](const char* start) { return line.text.starts_with(start); }));
  }

  bool header(Value columns) {
    const bool is_own = (columns["test"].exists() && columns["ttfr (ms)"].exists()) ||
                        (columns["test_name"].exists() && columns["ttfr_mean"].exists());
    if (is_own) prompt_.reset();
    return is_own;
  }

  bool row(Value row) {
    const bool is_csv = row["ttfr_mean"].exists();
    if (!is_csv && !row["ttfr (ms)"].exists()) return false;
    const Test test(plain_text(row[is_csv ? "test_name" : "test"].text()));
    if (!test.is_known()) {
      out_.begin(row.line()).invalid("the test in its row is garbled or unknown");
      return true;
    }
    const std::string model = model_name(row["model"].text());
    const std::string key = join(std::array{model, test.depth, test.concurrency}, " ");
    const bool follows = prompt_ && key == key_ && !test.is_prompt();
    const Result result = follows ? *prompt_ : begin(row.line(), model, test);
    prompt_ = test.is_prompt() ? std::optional(result) : std::nullopt;
    key_ = key;
    if (!test.is_context()) result.dimension(test.name.substr(0, 2), test.name.substr(2));
    const Figures rate = is_csv ? figures(row["t_s_mean"], row["t_s_std"])
                                : figures(row["t/s (total)"].otherwise(row["t/s"]));
    result.measure(test.is_prompt() ? "prefill_tps" : "decode_tps", rate);
    if (!(rate.value > 0)) result.invalid("its test ran, but its row has no usable rate");
    if (test.is_prompt())
      result.measure("ttft_ms.mean", is_csv ? figures(row["e2e_ttft_mean"], row["e2e_ttft_std"])
                                            : figures(row["e2e_ttft (ms)"]));
    return true;
  }

  bool json(Value report) {
    if (!report["latency_mode"].exists() || !report["benchmarks"].is_array()) return false;
    for (const Value entry : report["benchmarks"]) {
      Test test(entry["is_context_prefill_phase"].is_true() ? "ctx_pp" : "pp");
      test.depth = entry["context_size"].text();
      test.concurrency = entry["concurrency"].text();
      const Result result = begin(entry.line(), model_name(report["model"].text()), test);
      result.environment("client", report["version"].text());
      if (!test.is_context()) {
        result.dimension("pp", entry["prompt_size"].text());
        result.dimension("tg", entry["response_size"].text());
      }
      for (const auto& [key, metric] : {std::pair("pp_throughput", "prefill_tps"),
                                        {"tg_throughput", "decode_tps"},
                                        {"e2e_ttft", "ttft_ms.mean"}}) {
        std::vector<double> samples;
        for (const Value sample : entry[key]["values"]) samples.push_back(sample.number());
        Figures found = figures(entry[key]["mean"], entry[key]["std"]);
        found.samples = samples;
        result.measure(metric, found);
      }
      if (!(entry["tg_throughput"]["mean"].number() > 0) && entry["response_size"].number() > 1)
        result.invalid("it has no rate of generation, so its requests failed");
    }
    return true;
  }

  bool nested(Value report) { return json(report); }

 private:
  Result begin(std::uint64_t line, std::string_view model, const Test& test) const {
    const Result result = out_.begin(line);
    result.dimension("model", model);
    result.dimension("depth", test.depth);
    result.dimension("concurrency", test.concurrency);
    if (test.is_context()) result.dimension("phase", "context");
    return result;
  }

  Figures figures(Value mean, Value deviation = Value()) const {
    const std::string text = plain_text(mean.text());
    if (text.empty()) return {};
    const Printed printed = take_apart(text);
    const double stddev = Cell{deviation ? deviation.text() : printed.deviation}.number();
    return {.value = out_.number(printed.unit.empty() ? printed.number : text, mean.line()),
            .stddev = stddev > 0 ? stddev : not_measured,
            .line = mean.line()};
  }

  Output out_;
  std::optional<Result> prompt_;  ///< The result of the pp row above, which a tg row joins.
  std::string key_;
  std::uint64_t start_ = 0;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<LlamaBenchy>("llama-benchy", TOKGATE_VERSION,
                                    "llama-benchy as Markdown, CSV or JSON");
}
