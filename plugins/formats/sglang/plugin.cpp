// SGLang's bench_serving summary: the console block, or its lines joined with | behind a label.
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

struct Field {
  std::string_view label;
  std::string_view name;
  enum { count, figure, dimension } kind;
};

// Labels are matched whole: several contain a shorter one.
constexpr std::array<Field, 16> fields{{
    {"backend", "backend", Field::dimension},
    {"traffic request rate", "request_rate", Field::dimension},
    {"max request concurrency", "concurrency", Field::dimension},
    {"max reqeuest concurrency", "concurrency", Field::dimension},
    {"successful requests", "requests_ok", Field::count},
    {"failed requests", "requests_failed", Field::count},
    {"total input tokens", "input_tokens", Field::count},
    {"total generated tokens", "output_tokens", Field::count},
    {"total generated tokens (retokenized)", "retokenized_tokens", Field::count},
    {"benchmark duration (s)", "duration_s", Field::figure},
    {"request throughput (req/s)", "request_rps", Field::figure},
    {"input token throughput (tok/s)", "input_tps", Field::figure},
    {"output token throughput (tok/s)", "output_tps", Field::figure},
    {"total token throughput (tok/s)", "total_tps", Field::figure},
    {"total throughput (tok/s)", "total_tps", Field::figure},
    {"accept length", "accept_length", Field::figure},
}};

// "p99 ttft (ms)" is ttft_ms.p99.
std::string latency_metric(std::string_view label) {
  if (!label.ends_with(" (ms)")) return {};
  const std::string_view first = before(label, " ");
  const std::string_view statistic = first == "median" ? "p50" : first;
  const std::string_view quantity = before(after(label, " "), " ");
  const auto among = [](std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
  };
  if (!among(statistic, {"mean", "p50", "p90", "p95", "p99"})) return {};
  if (!among(quantity, {"e2e", "ttft", "tpot", "itl"})) return {};
  return std::string(quantity) + "_ms." + std::string(statistic);
}

struct Entry {
  std::string name;
  decltype(Field::kind) kind = Field::figure;
  std::string text;
  std::uint64_t line = 0;
};

// Reads "Label: value". The entry has no name if the label isn't one of ours.
Entry parse_entry(std::string_view text, std::uint64_t line) {
  const std::string label = lowercase(before(text, ":"));
  Entry entry{latency_metric(label), Field::figure, std::string(after(text, ":")), line};
  for (const Field& field : fields) {
    if (field.label != label) continue;
    entry.name = field.name;
    entry.kind = field.kind;
  }
  return entry;
}

class Sglang {
 public:
  static constexpr std::array markers{"Serving Benchmark Result", "Successful requests",
                                      "Total generated tokens", "token throughput (tok/s)",
                                      "Backend:"};
  static constexpr std::array programs{"sglang.bench_serving", "sglang.benchmark.serving",
                                       "bench_serving.py"};

  explicit Sglang(Output out) : out_(out) {}

  Reply line(const Line& line) {
    const std::string_view text = line.text;
    if (contains(text, "|") && joined(line)) return Reply::claimed;
    if (contains(text, "Serving Benchmark Result")) {
      finish();
      block_.first_line = line.number;
      block_.has_banner = true;
      return Reply::continuing;
    }
    if (Entry entry = parse_entry(text, line.number); !entry.name.empty()) {
      // Blocks that were pasted without their frames end where a label comes again.
      if (block_.entries.contains(entry.name) || in_new_section(line)) finish();
      if (block_.first_line == 0) block_.first_line = line.number;
      add(std::move(entry), line.unterminated);
      block_.foreign_lines = 0;
      return Reply::continuing;
    }
    if (block_.first_line == 0) return Reply::ignored;
    if (text.starts_with("=====") && text.find_first_not_of('=') == std::string_view::npos) {
      end_block();
      return Reply::claimed;
    }
    if (text.starts_with("---") || parse_number(after(text, ":"))) return Reply::continuing;
    if (++block_.foreign_lines < most_foreign_lines) return Reply::waiting;
    finish();
    return Reply::ignored;
  }

  void finish() {
    if (block_.has_banner && (is_sglang() || block_.entries.empty())) {
      out_.warn(block_.first_line, "this summary has no closing line, so it may be cut off");
    }
    end_block();
  }

 private:
  // A server's own log may run into the block when both share a terminal.
  static constexpr int most_foreign_lines = 20;

  struct Block {
    std::map<std::string, Entry> entries;
    std::uint64_t first_line = 0;
    bool has_banner = false;
    bool unverifiable = false;
    int foreign_lines = 0;
  };

  bool in_new_section(const Line& line) const {
    return block_.first_line != 0 && !block_.has_banner &&
           out_.section(line.number) != out_.section(block_.first_line);
  }

  // vLLM prints the same block without these two lines.
  bool is_sglang() const {
    return block_.entries.contains("retokenized_tokens") ||
           (block_.entries.contains("backend") &&
            (block_.has_banner || block_.entries.contains("requests_ok")));
  }

  void add(Entry entry, bool ends_input) {
    // Rates and times have two decimals. Nothing shows whether a count is whole.
    const std::string& text = entry.text;
    const bool whole = text.size() > 3 && text.find_last_of(".,") == text.size() - 3;
    // Someone may have blanked a figure on purpose, with xxx or dots.
    const bool blanked = !text.empty() && text.find_first_not_of("xX.") == std::string::npos;
    const bool cut = ends_input && !whole;
    if (entry.kind == Field::count && (cut || (!blanked && !parse_count(text)))) {
      block_.unverifiable = true;
      out_.warn(entry.line, entry.name +
                                " is cut off or garbled. Without it the run's speed can't be "
                                "believed, so the whole result was left out");
    } else if (cut) {
      return out_.warn(entry.line, "the input ends inside the figure for " + entry.name +
                                       ", which was left out");
    }
    const std::string name = entry.name;
    block_.entries.insert_or_assign(name, std::move(entry));
  }

  bool joined(const Line& line) {
    std::vector<std::string_view> parts = split(line.text, "|");
    std::string_view label;
    if (parse_entry(parts[0], 0).name.empty()) {
      // The label may hold colons itself, and may be a part of its own.
      const std::size_t colon = parts[0].substr(0, parts[0].rfind(':')).rfind(':');
      const bool shares_part = colon != std::string_view::npos &&
                               !parse_entry(parts[0].substr(colon + 1), 0).name.empty();
      label = trim(shares_part ? parts[0].substr(0, colon) : parts[0]);
      parts[0] = shares_part ? parts[0].substr(colon + 1) : std::string_view();
      if (label.ends_with(':')) label.remove_suffix(1);
    }
    const auto is_entry = [](std::string_view part) {
      return contains(part, ":") && !parse_entry(part, 0).name.empty();
    };
    if (std::none_of(parts.begin(), parts.end(), is_entry)) return false;
    finish();
    for (const std::string_view& part : parts) {
      const bool ends_input = line.unterminated && &part == &parts.back();
      if (is_entry(part)) {
        add(parse_entry(part, line.number), ends_input);
      } else if (!part.empty() && (ends_input || !contains(part, ":")) && !part.starts_with("==") &&
                 !part.starts_with("--")) {
        out_.warn(line.number, "a part of this summary is cut off or garbled, and was left out");
      }
    }
    emit(line.number, label);
    return true;
  }

  void end_block() {
    if (is_sglang()) emit(block_.first_line, {});
    block_ = {};
  }

  void emit(std::uint64_t line, std::string_view label) {
    const Block block = std::exchange(block_, {});
    if (block.unverifiable) return;
    const Result result = out_.begin(line, TOKGATE_RESULT_UNNAMED);
    result.dimension("label", label);
    for (const auto& [name, entry] : block.entries) {
      if (entry.kind == Field::dimension) {
        const double number = parse_number(entry.text).value_or(not_measured);
        const std::string word = entry.text == "not set" ? "none" : entry.text;
        result.dimension(name, std::isnan(number) ? word : spell(number));
        continue;
      }
      const double value = entry.kind == Field::count ? out_.count(entry.text, entry.line)
                                                      : out_.number(entry.text, entry.line);
      result.measure(name, {.value = value, .line = entry.line});
    }
  }

  Output out_;
  Block block_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<Sglang>("sglang", TOKGATE_VERSION,
                               "SGLang's serving benchmark summary, as a block or on one line");
}
