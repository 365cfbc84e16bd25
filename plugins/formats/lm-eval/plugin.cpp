// lm-evaluation-harness: its JSON, or the table that it prints. Each score is a result.
#include <ctime>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tokgate/engines/scores.hpp"
#include "tokgate/format.hpp"
#include "tokgate/settings.hpp"

namespace {

using namespace tokgate::sdk;

/// What tells one score from another. The table shows a task by its alias, so the JSON does too.
struct Score {
  std::string task;
  std::string group;
  std::string version;
  std::string filter{};
  std::string shots{};
  std::string measure{};
};

std::string_view without_dash(std::string_view task) {
  return trim(task).starts_with("- ") ? after(task, "- ") : trim(task);
}

// RULER gives the lengths that it skipped a score of -1.
bool is_not_run(Value figure) { return figure.number() == -1; }

struct Model {
  std::string name;
  std::string adapter;
  std::vector<std::pair<const char*, std::string>> settings{};
};

// From model_args or gen_kwargs.
template <typename Source>
void add_settings(Model& model, const Source& arguments) {
  for (const char* key : {"revision", "dtype", "quantization", "load_in_4bit", "load_in_8bit",
                          "gguf_file", "kv_cache_dtype", "tensor_parallel_size", "enable_thinking",
                          "temperature", "top_p", "max_gen_toks"}) {
    if (const Cell found = cell(arguments, key))
      model.settings.emplace_back(key, setting_text(model_name(found.text)));
  }
}

// A chat template or a system instruction is identified by the start of its SHA digest.
void describe_prompting(const Result& result, Value report) {
  for (const std::string key : {"chat_template", "system_instruction"}) {
    const std::string_view digest = report[key + "_sha"].text().substr(0, 8);
    if (report[key].exists() || !digest.empty())
      result.dimension(key, !digest.empty() ? digest : report[key] ? "1" : "none");
  }
  if (const Value mode = report["fewshot_as_multiturn"]; mode.exists())
    result.dimension(mode.key(), mode.is_true() ? "1" : "0");
}

std::string iso_date(double seconds) {
  const bool is_a_date = seconds > 0 && seconds < 1e11;
  if (!is_a_date) return {};
  const auto time = static_cast<std::time_t>(seconds);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&time, &parts))};
}

// Takes only named keys, since model_args may hold API keys.
template <typename Source>
Model model_in(const Source& arguments) {
  Model model{
      "", model_name(cell(arguments, cell(arguments, "peft") ? "peft" : "lora_local_path").text)};
  for (const char* key : {"engine", "model_name", "model", "pretrained"}) {
    if (const Cell found = cell(arguments, key)) model.name = model_name(found.text);
  }
  add_settings(model, arguments);
  return model;
}

// An index of a report's sections by task, since it may have thousands of tasks.
class Tasks {
 public:
  explicit Tasks(Value report) {
    for (const char* section :
         {"results", "versions", "n-shot", "higher_is_better", "n-samples", "configs"}) {
      for (const Value entry : report[section]) entries_.try_emplace({section, entry.key()}, entry);
    }
    for (const Value group : report["group_subtasks"]) {
      for (const Value member : group) parents_[member.text()] = group.key();
    }
  }

  Value in(std::string_view section, std::string_view task) const {
    const auto found = entries_.find({section, task});
    return found == entries_.end() ? Value() : found->second;
  }

  std::string alias_of(std::string_view task) const {
    const Value alias = in("results", task)["alias"];
    return std::string(alias ? without_dash(alias.text()) : task);
  }

  // The outermost group, since aliases such as "other" occur in several.
  std::string group_of(std::string_view task) const {
    constexpr int deepest = 8;
    std::string_view top = task;
    for (int depth = 0; depth < deepest && parents_.contains(top); ++depth) top = parents_.at(top);
    return top == task ? "" : alias_of(top);
  }

 private:
  std::map<std::pair<std::string_view, std::string_view>, Value> entries_;
  std::map<std::string_view, std::string_view> parents_;
};

class LmEval {
 public:
  static constexpr std::array markers{", num_fewshot: ", " (pretrained=", " (model=", " ({'"};
  static constexpr std::array programs{"lm_eval", "lm-eval", "lm_eval run", "lm-eval run"};
  static constexpr std::array engine_settings{"kv_cache_dtype", "tensor_parallel_size",
                                              "--batch?size"};
  static constexpr std::array metric_names{"accuracy", "perplexity", "score", "*"};

  explicit LmEval(Output out) : out_(out) {}

  // "hf (pretrained=m), gen_kwargs: (None), limit: 10.0, num_fewshot: None, batch_size: 8"
  Reply line(const Line& line) {
    constexpr std::uint64_t max_lines = 8;
    // A terminal breaks it anywhere, also inside a word.
    const bool begins = !contains(before(line.text, " ("), " ") &&
                        !model_in(Settings{std::string(after(line.text, " ("))}).name.empty();
    if ((begins || wrapped_.line == 0) && contains(line.text, ", limit: ") &&
        !setting_in(after(line.text, ", num_fewshot: "), "batch_size").empty()) {
      wrapped_ = {};
      announced_ = {std::string(line.text), line.number};
      return Reply::claimed;
    }
    if (begins) wrapped_ = {"", line.number};
    if (wrapped_.line == 0 || line.text.empty() || line.number > wrapped_.line + max_lines) {
      wrapped_ = {};
      return Reply::ignored;
    }
    wrapped_.text += line.text;
    if (wrapped_["batch_size"].empty() || wrapped_["num_fewshot"].empty()) return Reply::waiting;
    out_.generated_text(wrapped_.line);
    announced_ = std::exchange(wrapped_, {});
    return Reply::claimed;
  }

  bool header(Value columns) {
    if (!is_table(columns)) return false;
    above_ = {};
    group_.clear();
    // Below a table of tasks, that of groups only repeats its rows, and may have none.
    const std::uint64_t section = out_.section(columns.line());
    const bool follows_tasks = std::exchange(has_tasks_, !columns["Groups"].exists());
    if (std::exchange(section_, section) == section && !has_tasks_ && follows_tasks &&
        announced_.line == 0)
      return false;
    settings_ = std::exchange(announced_, {});
    return true;
  }

  bool row(Value row) {
    if (!is_table(row)) return false;
    const std::string_view name = (*row.begin()).text();
    // Blank cells continue the row above.
    if (!name.empty()) {
      const bool is_subtask = name.starts_with("- ");
      // A group with no score of its own may have no row.
      if (!is_subtask) group_ = name;
      above_ = {std::string(without_dash(name)), is_subtask ? group_ : "",
                std::string(row["Version"].text())};
    }
    if (!row["Filter"].text().empty()) above_.filter = row["Filter"].text();
    if (!row["n-shot"].text().empty()) above_.shots = row["n-shot"].text();
    if (!row["n-shot"].exists()) above_.shots = settings_["num_fewshot"];
    above_.measure = row["Metric"].text();
    if (above_.measure.empty() || is_not_run(row["Value"])) return true;
    if (take_lighteval(row)) return true;
    const std::string_view arrow = row[""].text();
    const Result result = emit(above_, row["Value"], model_in(settings_), settings_["limit"],
                               arrow == "↑"   ? TOKGATE_BETTER_HIGHER
                               : arrow == "↓" ? TOKGATE_BETTER_LOWER
                                              : TOKGATE_BETTER_UNKNOWN);
    if (!parse_number(row["Value"].text())) result.invalid("its " + above_.measure + " is garbled");
    return true;
  }

  bool json(Value report) {
    if (!report["results"].is_object() || report["config_general"] ||
        !(report["versions"].is_object() || report["n-shot"].is_object()))
      return take_sample(report);
    const Value arguments = report.at("config.model_args");
    Model model = arguments.is_object() ? model_in(arguments)
                                        : model_in(Settings{std::string(arguments.text())});
    const Value sampling = report.at("config.gen_kwargs");
    add_settings(model, sampling);
    add_settings(model, Settings{std::string(sampling.text())});
    const std::string date = iso_date(report["date"].number());
    const Tasks tasks(report);
    for (const Value task : report["results"]) {
      for (const Value value : task) {
        const std::string_view measure = before(value.key(), ",");
        if (measure.ends_with("_stderr") || value.is_object() || value.is_array() ||
            is_not_run(value) || is_among(measure, {"", "alias", "name", "sample_len", "samples"}))
          continue;
        const Score score{tasks.alias_of(task.key()),
                          tasks.group_of(task.key()),
                          std::string(tasks.in("versions", task.key()).text()),
                          std::string(after(value.key(), ",")),
                          std::string(tasks.in("n-shot", task.key()).text()),
                          std::string(measure)};
        const Value higher = tasks.in("higher_is_better", task.key())[measure];
        const Result result = emit(score, value, model, report.at("config.limit").text(),
                                   !higher            ? TOKGATE_BETTER_UNKNOWN
                                   : higher.is_true() ? TOKGATE_BETTER_HIGHER
                                                      : TOKGATE_BETTER_LOWER);
        if (!report["n-shot"]) result.dimension("n_shot", report.at("config.num_fewshot").text());
        result.dimension("samples", tasks.in("n-samples", task.key())["effective"].spelling());
        describe_prompting(result, report);
        if (tasks.in("configs", task.key())["output_type"].text() == "generate_until")
          result.answers_flag("--log_samples");
        // Its samples are filed under this name.
        if (score.task != task.key()) result.environment("task", task.key());
        result.environment("date", date);
        result.environment("client", report["lm_eval_version"].text());
      }
    }
    return true;
  }

  bool nested(Value report) { return report["results"].is_object() && json(report); }

 private:
  static bool is_table(Value row) {
    return is_among((*row.begin()).key(), {"Tasks", "Task", "Groups"}) && row["Version"].exists() &&
           row["Metric"].exists() && row["Value"].exists();
  }

  // lighteval's table has the header of lm-eval 0.3, so only the task's name tells them apart.
  bool take_lighteval(Value row) const {
    const std::string_view task = above_.task;
    const bool has_shots = contains(task, ":") && parse_plain(task.substr(task.rfind(':') + 1));
    if (!row["Task"].exists() || settings_.line != 0 || (!has_shots && task != "all")) return false;
    const Result result = out_.begin(row.line(), TOKGATE_RESULT_UNNAMED);
    result.format("lighteval");
    scores::name_lighteval_task(result, above_.task);
    scores::put(out_, result, above_.measure, row["Value"], TOKGATE_BETTER_UNKNOWN, true);
    require_legible(result, {row["Value"].text(), row.line()});
    return true;
  }

  // A line of samples_TASK_DATE.jsonl. Each document comes once for each filter.
  bool take_sample(Value entry) {
    if (!entry["doc_id"].exists() || !entry["resps"].is_array()) return false;
    const Value request = *entry["arguments"].begin();
    const Value prompt = *request.begin();
    // Skips log-likelihood requests, which have no text. Only generation has an object of settings.
    if (!request["arg_1"].otherwise(request.at("1")).is_object()) return true;
    if (!samples_) {
      samples_ = out_.begin(entry.line(), TOKGATE_RESULT_SUPPLEMENT | TOKGATE_RESULT_UNNAMED);
      const std::string_view name = after(out_.file_name(), "samples_");
      samples_->dimension("task", name.substr(0, name.rfind('_')));
      filter_ = entry["filter"].text();
    }
    if (entry["filter"].text() != filter_) return true;
    for (const Value text : entry.at("resps.0"))
      samples_->answer({.text = text.text(),
                        .prompt = prompt.text(),
                        .line = text.line(),
                        .is_absent = !text.is_string()});
    return true;
  }

  Result emit(const Score& score, Value figure, const Model& model, std::string_view limit,
              std::uint32_t better) const {
    const Result result =
        out_.begin(figure.line(), model.name.empty() ? TOKGATE_RESULT_UNNAMED : 0);
    const auto option = [&](const char* key, std::string_view text) {
      if (const std::string value = setting_text(text); value != "none" && value != "Yaml")
        result.dimension(key, value);
    };
    result.dimension("model", model.name);
    result.dimension("adapter", model.adapter);
    for (const auto& setting : model.settings) result.dimension(setting.first, setting.second);
    result.dimension("task", score.task);
    result.dimension("group", score.group);
    result.dimension("filter", score.filter);
    option("version", score.version);
    option("n_shot", score.shots);
    // A part of a task is another case than the whole.
    result.dimension("limit", limit.empty() && !model.name.empty() ? "none" : setting_text(limit));
    scores::put(out_, result, score.measure, figure, better, false);
    return result;
  }

  Output out_;
  Settings wrapped_;
  Settings announced_;
  Settings settings_;
  bool has_tasks_ = false;
  Score above_;
  std::string group_;
  std::uint64_t section_ = 0;
  std::optional<Result> samples_;
  std::string filter_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<LmEval>("lm-eval", TOKGATE_VERSION,
                               "lm-evaluation-harness scores, as JSON or a table");
}
