// AIPerf and its predecessor GenAI-Perf: the summary as JSON, as CSV or on the console.
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "summary.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace aiperf;

// Flat in early GenAI-Perf, then nested in one way there and in another in AIPerf.
constexpr std::array case_fields{
    field::model("input_config.model"),
    field::model("input_config.model.0"),
    field::model("input_config.model_names.0"),
    field::model("input_config.endpoint.model_names.0"),
    field::model("input_config.models.items.0.name"),
    field::option("input_config.endpoint_type", "endpoint"),
    field::option("input_config.endpoint.type", "endpoint"),
    field::option("input_config.concurrency", "concurrency"),
    field::option("input_config.perf_analyzer.stimulus.concurrency", "concurrency"),
    field::option("input_config.loadgen.concurrency", "concurrency"),
    field::option("input_config.request_rate", "request_rate"),
    field::option("input_config.perf_analyzer.stimulus.request_rate", "request_rate"),
    field::option("input_config.loadgen.request_rate", "request_rate"),
    field::option("input_config.synthetic_input_tokens_mean", "input_len"),
    field::option("input_config.input.synthetic_tokens.mean", "input_len"),
    field::option("input_config.input.prompt.input_tokens.mean", "input_len"),
    field::option("input_config.datasets.0.prompts.isl.mean", "input_len"),
    field::option("input_config.datasets.0.prompts.isl.value", "input_len"),
    field::option("input_config.output_tokens_mean", "output_len"),
    field::option("input_config.input.output_tokens.mean", "output_len"),
    field::option("input_config.input.prompt.output_tokens.mean", "output_len"),
    field::option("input_config.datasets.0.prompts.osl.mean", "output_len"),
    field::option("input_config.datasets.0.prompts.osl.value", "output_len"),
    field::option("input_config.input.prompt.input_tokens.stddev", "input_stddev"),
    field::option("input_config.datasets.0.prompts.isl.stddev", "input_stddev"),
    field::option("input_config.input.prompt.output_tokens.stddev", "output_stddev"),
    field::option("input_config.datasets.0.prompts.osl.stddev", "output_stddev"),
    field::option("input_config.input.prompt.sequence_distribution", "lengths"),
    field::option("input_config.prefix_prompt_length", "prefix_len"),
    field::option("input_config.input.prefix_prompt.length", "prefix_len"),
    field::option("input_config.input.prompt.prefix_prompt.length", "prefix_len"),
    field::option("input_config.datasets.0.prefix_prompts.length", "prefix_len"),
    field::option("input_config.num_prefix_prompts", "prefixes"),
    field::option("input_config.input.prefix_prompt.num", "prefixes"),
    field::option("input_config.input.prompt.prefix_prompt.pool_size", "prefixes"),
    field::option("input_config.datasets.0.prefix_prompts.pool_size", "prefixes"),
    field::option("input_config.input.conversation.turn.mean", "turns"),
    field::option("input_config.datasets.0.turns.mean", "turns"),
    field::option("input_config.input.prompt.batch_size", "batch"),
    field::option("input_config.input.custom_dataset_type", "dataset_type"),
    field::option("input_config.datasets.0.format", "dataset_type"),
    field::option("input_config.input.fixed_schedule_start_offset", "window_start_ms"),
    field::option("input_config.input.fixed_schedule_end_offset", "window_end_ms"),
    field::environment("start_time", "date"),
    field::environment("aiperf_version", "client")};

constexpr std::array phase_fields{
    field::option("concurrency", "concurrency"), field::option("rate", "request_rate"),
    field::option("start_offset", "window_start_ms"), field::option("end_offset", "window_end_ms")};

// Empty for synthetic prompts.
std::string dataset_of(Value config) {
  for (const char* path : {"input_file", "input.file", "datasets.0.path"}) {
    if (const Value file = config.at(path)) return std::string(file_name(model_name(file.text())));
  }
  for (const char* path : {"input_dataset", "input.public_dataset", "datasets.0.dataset"}) {
    if (const Value name = config.at(path)) return std::string(name.text());
  }
  return {};
}

// The request count is then the whole trace's, though only a part of the trace may be sent.
bool replays_trace(Value config, Value phase) {
  const Value input = config["input"];
  return input["fixed_schedule"].is_true() || input["fixed_schedule_start_offset"] ||
         input["fixed_schedule_end_offset"] || phase["type"].text() == "fixed_schedule" ||
         contains(input["custom_dataset_type"].otherwise(config.at("datasets.0.format")).text(),
                  "trace");
}

// The extra inputs of a request are an object, or a list of pairs or of "name:value".
bool ignores_eos(Value config) {
  for (const char* path : {"extra_inputs", "input.extra", "endpoint.extra"}) {
    for (const Value extra : config.at(path)) {
      if ((extra.key() == "ignore_eos" && extra.is_true()) || extra.text() == "ignore_eos:true" ||
          (extra.at("0").text() == "ignore_eos" && extra.at("1").is_true()))
        return true;
    }
  }
  return false;
}

// not_measured unless every request asks for the same length, and must reach it.
double fixed_output_length(Value config) {
  if (!ignores_eos(config) || !dataset_of(config).empty()) return not_measured;
  const Value length = config.at("input.prompt.output_tokens")
                           .otherwise(config.at("input.output_tokens"))
                           .otherwise(config.at("datasets.0.prompts.osl"));
  if (length["stddev"].otherwise(config["output_tokens_stddev"]).number() > 0) return not_measured;
  return length["mean"].otherwise(length["value"]).otherwise(config["output_tokens_mean"]).number();
}

// not_measured for a run with a time limit, which sends as many requests as it can.
double requests_configured(Value config, Value phase) {
  if (config.at("loadgen.benchmark_duration") || phase["duration"] || replays_trace(config, phase))
    return not_measured;
  const Value measurement = config.at("perf_analyzer.measurement");
  const double count = lowercase(measurement["mode"].text()) == "request_count"
                           ? measurement["num"].number()
                           : config["request_count"]
                                 .otherwise(config.at("loadgen.request_count"))
                                 .otherwise(phase["requests"])
                                 .number();
  return count > 0 ? count : not_measured;
}

// The only phase that isn't a warm-up. Null if there are several, since none describes the report.
Value measured_phase(Value phases) {
  Value found;
  for (const Value phase : phases) {
    if (phase["kind"].otherwise(phase["name"]).text() == "warmup") continue;
    if (found) return Value();
    found = phase;
  }
  return found;
}

double listed_errors(Value report) {
  double sum = not_measured;
  for (const Value kind : report["error_summary"]) sum = std::fmax(sum, 0) + kind["count"].number();
  return sum;
}

class Aiperf {
 public:
  static constexpr std::array markers{"NVIDIA AIPerf | ", "NVIDIA GenAI-Perf | "};
  static constexpr std::array programs{"aiperf profile", "genai-perf profile", "genai-perf"};
  static constexpr auto words =
      words_of(TOKGATE_WORD_INCIDENTAL_FLAG,
               {"--artifact?dir", "--*-artifact?dir", "--*_artifact?dir", "--profile?export?file"});
  static constexpr std::array metric_names{"output_tps",      "total_tps",    "request_rps",
                                           "ttft_ms.*",       "tpot_ms.*",    "itl_ms.*",
                                           "e2e_ms.*",        "duration_s",   "requests_ok",
                                           "requests_failed", "input_tokens", "output_tokens"};

  static constexpr bool reads_long_arrays = true;

  explicit Aiperf(Output out) : out_(out) {}

  bool json(Value report) {
    const Value metrics = report["records"].otherwise(report);
    const auto is_metric = [&](const char* key) { return metrics[key]["unit"].exists(); };
    if (!is_metric("request_throughput") && !is_metric("request_latency") &&
        !is_metric("error_request_count") &&
        !(report["was_cancelled"].exists() && report["input_config"]))
      return side_file(report);
    const Result result = summarise(out_, report.line(), report, case_fields);
    const Value phase = measured_phase(report.at("input_config.phases"));
    fill(out_, result, phase, phase_fields);
    std::set<std::string_view> gpus;
    take_nested(report["telemetry_data"], [&](Value gpu) {
      return gpu["gpu_name"] && gpus.insert(gpu["gpu_name"].text()).second;
    });
    result.environment("gpu", join(gpus, ", "));
    if (report["aiperf_version"] && is_metric("output_token_throughput"))
      result.answers_flag("--export-outputs-json");
    Summary summary(out_, result);
    for (const Value metric : metrics) summary.take(metric.key(), metric["unit"].text(), metric);
    const Value config = report["input_config"];
    const std::string dataset = dataset_of(config);
    if (config) result.dimension("dataset", dataset.empty() ? "synthetic" : dataset);
    serving::check_output_length(result, summary.output_length(), fixed_output_length(config),
                                 serving::min_share_by_client);
    summary.finish(requests_configured(config, phase), listed_errors(report));
    if (report.at("metadata.submission_valid").text() == "false")
      result.invalid("AIPerf calls it invalid");
    if (report["is_complete"].text() == "false") result.invalid("AIPerf calls it incomplete");
    if (report["was_cancelled"].is_true()) result.invalid("it was cancelled");
    return true;
  }

  bool nested(Value report) { return report["request_latency"] && json(report); }

  static Reply line(const Line& line) { return claimed_if(line.text.starts_with("NVIDIA ")); }

  // The table of totals follows that of statistics, and the console's of errors precedes it.
  bool header(Value columns) {
    if (!is_of_errors(columns) && !name_in(columns).exists()) return false;
    const bool follows = std::exchange(awaits_totals_, false) &&
                         out_.section(columns.line()) == out_.section(header_line_);
    is_reading_ = false;
    if (is_of_errors(columns)) {
      if (!follows && !(columns["Type"].exists() && columns["Message"].exists())) return false;
      if (errors_.line != 0) finish();
      errors_ = {columns.line(), 0};
      return is_reading_ = true;
    }
    // The last tables are about the GPUs.
    if (columns.column("GPU").exists() || columns.column("GPU_Index").exists()) return false;
    if (columns.column("avg").exists() && columns.column("p99").exists()) {
      const double failed = take_errors_for(columns.line());
      finish();
      failed_ = failed;
      header_line_ = columns.line();
      return is_reading_ = awaits_totals_ = true;
    }
    return is_reading_ = follows && columns.column("Value").exists();
  }

  bool row(Value row) {
    if (!is_reading_) return false;
    if (is_of_errors(row)) {
      errors_.count += out_.count(row["Count"].text(), row.line());
      return true;
    }
    if (!name_in(row).exists()) return false;
    const std::string name = lowercase(name_in(row).text());
    const std::string key = join(split(before(name, "("), " "), "_");
    const std::string_view mean = row.column("avg").otherwise(row.column("Value")).text();
    if (contains(name, "…") || contains(mean, "…")) {
      out_.reject(row.line(), "the console was too narrow for this table, and cut its cells short",
                  "read its JSON or CSV, or run it with COLUMNS=200");
    }
    // Other tools use these columns too, so a result begins only at a known metric.
    if (!parse_number(mean) || (!table_ && !Summary::knows(key))) return false;
    if (!table_) table_.emplace(out_, out_.begin(header_line_, TOKGATE_RESULT_UNNAMED));
    table_->take(key, before(after(name, "("), ")"), row);
    return true;
  }

  void finish() {
    if (table_) {
      const double below = take_errors_for(header_line_);
      table_->finish(not_measured, std::isnan(below) ? failed_ : std::fmax(failed_, 0) + below);
    }
    if (errors_.line != 0)
      out_.begin(errors_.line, TOKGATE_RESULT_UNNAMED).invalid("it has errors, and no figures");
    errors_ = {};
    table_.reset();
  }

 private:
  /// A table of errors that belongs to no run so far.
  struct Errors {
    std::uint64_t line = 0;
    double count = not_measured;
  };

  double take_errors_for(std::uint64_t line) {
    if (errors_.line == 0 || out_.section(errors_.line) != out_.section(line)) return not_measured;
    return std::exchange(errors_, {}).count;
  }

  static bool is_of_errors(Value row) { return row["Code"].exists() && row["Count"].exists(); }
  static Value name_in(Value row) { return row.column("Metric").otherwise(row["Statistic"]); }

  // The files beside the summary. Answers are read; prompts and raw requests are only claimed.
  bool side_file(Value file) const {
    const Value first = out_.first(file["data"]);
    if (!first["response_text"].exists() || !first["session_num"])
      return first["payloads"] || first["payload"] || (file["experiments"] && file["service_kind"]);
    const Result result =
        out_.begin(file.line(), TOKGATE_RESULT_SUPPLEMENT | TOKGATE_RESULT_UNNAMED);
    out_.each(file["data"], [&](Value entry) {
      const Value text = entry["response_text"];
      const std::string request =
          std::string(entry["conversation_id"].otherwise(entry["session_num"]).text()) + ":" +
          std::string(entry["turn_index"].text());
      // This count leaves out reasoning tokens, so it is a lower bound for the text.
      const Value tokens = entry.at("metrics.output_token_count");
      result.answer({.text = text.text(),
                     .tokens = tokens.number(),
                     .prompt = request,
                     .line = text.line(),
                     .is_absent = !text.is_string() && !(tokens.number() > 0)});
    });
    return true;
  }

  Output out_;
  std::optional<Summary> table_;
  std::uint64_t header_line_ = 0;
  bool is_reading_ = false;
  bool awaits_totals_ = false;
  Errors errors_;
  double failed_ = not_measured;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Aiperf>("aiperf", TOKGATE_VERSION,
                               "AIPerf's and GenAI-Perf's summary, as JSON, CSV or a table");
}
