// llama-bench, from llama.cpp and ik_llama.cpp, in its five layouts. A row is a result.
#include <algorithm>
#include <deque>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "row.hpp"
#include "tokgate/engines/llama_log.hpp"

namespace {

using namespace llama_bench;

// Only JSON says how many repetitions a row covers, but a command line above it does too.
std::uint64_t repetitions(const std::string& arguments) {
  if (arguments.empty()) return 0;
  for (const char* flag : {"-r", "--repetitions"}) {
    if (flag_in(arguments, flag).empty()) continue;
    const double count = parse_count(flag_in(arguments, flag)).value_or(0);
    return count < 1e9 ? static_cast<std::uint64_t>(count) : 0;
  }
  return 5;
}

class LlamaBench {
 public:
  static constexpr auto markers = concat(LlamaLog::markers, std::array{": error: failed to "});
  static constexpr std::array programs{"llama-bench"};
  static constexpr auto words = LlamaLog::words;
  static constexpr std::array metric_names{"prefill_tps", "decode_tps", "mixed_tps", "ram_mib",
                                           "vram_mib"};
  static constexpr auto engine_settings = llama_engine_settings;

  explicit LlamaBench(Output out) : out_(out), log_(out) {}

  Reply line(const Line& line) {
    if (contains(line.text, ": error: failed to ") && !rows_.empty() &&
        out_.section(line.number) == section_) {
      rows_.back().result.invalid("llama-bench gave up at line " + std::to_string(line.number));
      return Reply::claimed;
    }
    const std::string_view footer = after(line.text, "build: ");
    if (table_.empty() || !footer.ends_with(')') || contains(footer, " with ")) {
      return claimed_if(log_.read(line));
    }
    for (const Result& result : table_) {
      result.environment("build", before(footer, " "));
      result.environment("build_number", build_number(before(after(footer, "("), ")")));
    }
    table_.clear();
    return Reply::claimed;
  }

  bool header(Value columns) {
    if (is_record(columns)) return true;
    if (!is_markdown(columns)) return false;
    table_.clear();
    log_.settle(columns.line());
    return true;
  }

  bool row(Value cells) {
    if (!is_markdown(cells)) return json(cells);
    if (const auto result = emit(from_markdown(cells), cells, printed_rate(cells["t/s"]))) {
      log_.describe(*result);
      table_.push_back(*result);
    }
    return true;
  }

  bool json(Value record) {
    if (!is_record(record)) return false;
    std::vector<double> samples;
    for (const Value sample : record["samples_ts"]) samples.push_back(sample.number());
    const double mean = out_.number(record["avg_ts"]);
    emit(from_record(record), record,
         {.value = mean, .stddev = out_.number(record["stddev_ts"]), .samples = samples});
    return true;
  }

  bool nested(Value record) { return json(record); }

  void finish() {
    for (std::size_t k = 0; k < incidental.size(); ++k) {
      std::unordered_map<std::size_t, const std::string*> first_values;
      const auto differs = [&](const Emitted& emitted) {
        return emitted.values.at(k) != rows_.front().values.at(k);
      };
      const auto collides = [&](const Emitted& emitted) {
        const std::string* value = emitted.values.at(k);
        return !value->empty() &&
               first_values.emplace(emitted.identity, value).first->second != value;
      };
      if (std::none_of(rows_.begin(), rows_.end(), differs) ||
          std::none_of(rows_.begin(), rows_.end(), collides))
        continue;
      for (Emitted& emitted : rows_) {
        emitted.identity += hash_of(incidental.at(k), *emitted.values.at(k));
        emitted.result.dimension(incidental.at(k), *emitted.values.at(k));
      }
    }
  }

 private:
  // These change with the build or the machine, so they identify a case only in a log where rows
  // differ in nothing else. The file comes last, since Markdown doesn't have it.
  static constexpr std::array incidental{"backend", "size", "model_file"};

  struct Emitted {
    Result result;
    std::size_t identity;  ///< The sum of the hashes of its section and its dimensions.
    std::array<const std::string*, incidental.size()> values{};
  };

  static std::size_t hash_of(std::string_view key, std::string_view value) {
    const std::hash<std::string_view> hash;
    return (hash(key) | 1U) * hash(value);
  }

  static bool is_markdown(Value row) {
    return row["model"].exists() && row["test"].exists() && row["t/s"].exists();
  }
  static bool is_record(Value row) {
    return row["avg_ts"].exists() && row["n_prompt"].exists() && row["n_gen"].exists() &&
           (row["stddev_ts"].exists() || row["build_number"].exists() ||
            row["model_type"].exists());
  }

  std::optional<Result> emit(Row row, Value source, Figures rate) {
    const std::uint64_t line = source.line();
    if (row.metric == nullptr) {
      out_.warn(line,
                "the test in this row is not of the form pp512 or tg128; the row was left out");
      if (rate.value > 0) out_.begin(line).invalid("the test in its row is garbled or unknown");
      return std::nullopt;
    }
    const Result result = out_.begin(line);
    for (const auto& [key, value] : row.dimensions) result.dimension(key, value);
    for (const auto& [key, value] : row.environment) result.environment(key, value);
    rate.line = line;
    if (rate.samples.empty()) rate.n = repetitions(out_.arguments(line));
    // A single repetition prints 0.00 too, so that isn't "free of noise".
    if (!(rate.stddev > 0)) rate.stddev = not_measured;
    result.measure(row.metric, rate);
    if (!std::isfinite(rate.value) || rate.value <= 0)
      result.invalid("its test ran, but its row has no usable rate");
    sample_llama_memory(result, source);
    section_ = out_.section(line);
    Emitted& emitted = rows_.emplace_back(Emitted{result, section_});
    for (const auto& [key, value] : row.dimensions) emitted.identity += hash_of(key, value);
    for (std::size_t k = 0; k < incidental.size(); ++k) {
      const std::string& value = row.environment[incidental.at(k)];
      const std::string* last = rows_.size() > 1 ? rows_.end()[-2].values.at(k) : nullptr;
      emitted.values.at(k) =
          last != nullptr && *last == value ? last : &*values_.insert(value).first;
    }
    return result;
  }

  Figures printed_rate(Value cell) const {
    std::string_view text = cell.text();
    while (text.starts_with('*') && text.ends_with('*') && text.size() > 1) {
      text = text.substr(1, text.size() - 2);
    }
    // An encoding may have turned the sign into anything but digits.
    const std::size_t mean = figure_length(text);
    const std::string_view rest = text.substr(mean);
    const std::size_t digit = rest.find_first_of("0123456789");
    const std::string_view sign = trim(rest.substr(0, digit));
    constexpr int max_ascii = 8;
    const auto is_ascii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    // Or it stands inside the mean, as a no-break space between thousands does.
    const bool splits_mean = digit == sign.size() && contains(rest.substr(digit), " ");
    const bool is_sign = !sign.empty() && !is_alnum(sign.front()) && !splits_mean &&
                         std::count_if(sign.begin(), sign.end(), is_ascii) <= max_ascii &&
                         sign.find_first_of(".,(") == std::string_view::npos;
    if (mean == 0 || !is_sign) return {.value = out_.number(text, cell.line())};
    return {.value = out_.number(text.substr(0, mean), cell.line()),
            .stddev = digit == std::string_view::npos
                          ? not_measured
                          : out_.number(rest.substr(digit), cell.line())};
  }

  Output out_;
  LlamaLog log_;
  std::vector<Result> table_;  ///< Those that wait for the footer.
  std::deque<Emitted> rows_;
  std::set<std::string> values_;  ///< Those that the rows point to.
  std::uint64_t section_ = 0;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<LlamaBench>("llama-bench", TOKGATE_VERSION,
                                   "llama-bench as Markdown, CSV, JSON, JSONL or SQL");
}
