// llama-bench's Markdown table, from llama.cpp and ik_llama.cpp. A row is a result.
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tokgate/engines/llama_log.hpp"
#include "tokgate/format.hpp"

namespace {

using namespace tokgate::sdk;

struct Test {
  std::string name;
  std::string depth;
  const char* metric;
};

// pp512, tg 128, pp512+tg128, each perhaps with "@ d4096"; and ik's tg64@pp512, which is
// generation alone after a prompt that isn't timed.
std::optional<Test> parse_test(std::string_view cell) {
  std::string text(cell);
  std::erase(text, ' ');
  const std::string name(before(text, "@"));
  std::string_view depth = "0";
  if (contains(text, "@")) {
    depth = contains(text, "@d") ? after(text, "@d") : after(text, "@pp");
  }
  const auto is_phase = [](std::string_view part, std::string_view phase) {
    return part.starts_with(phase) && parse_plain(part.substr(phase.size()));
  };
  const char* metric = nullptr;
  if (is_phase(name, "pp")) metric = "prefill_tps";
  if (is_phase(name, "tg")) metric = "decode_tps";
  if (is_phase(before(name, "+"), "pp") && is_phase(after(name, "+"), "tg")) metric = "mixed_tps";
  if (metric == nullptr || !parse_plain(depth)) return std::nullopt;
  return Test{name, std::string(depth), metric};
}

// The table doesn't say how many repetitions a row covers, but a command line above it does.
std::uint64_t repetitions(const std::string& arguments) {
  if (arguments.empty()) return 0;
  const std::string padded = " " + arguments;
  for (const char* flag : {" -r ", " --repetitions "}) {
    if (!contains(padded, flag)) continue;
    const double count = parse_count(before(after(padded, flag), " ")).value_or(0);
    return count < 1e9 ? static_cast<std::uint64_t>(count) : 0;
  }
  return 5;
}

class LlamaBench {
 public:
  static constexpr auto markers = LlamaLog::markers;
  static constexpr std::array programs{"llama-bench"};

  explicit LlamaBench(Output out) : out_(out), log_(out) {}

  Reply line(const Line& line) {
    const std::string_view footer = after(line.text, "build: ");
    if (table_.empty() || !footer.ends_with(')') || contains(footer, " with ")) {
      return claimed_if(log_.read(line));
    }
    for (const Result& result : table_) result.environment("build", before(footer, " "));
    table_.clear();
    return Reply::claimed;
  }

  bool header(Value columns) {
    table_.clear();
    if (!is_mine(columns)) return false;
    log_.settle(columns.line());
    return true;
  }

  bool row(Value row) {
    if (!is_mine(row)) return false;
    const auto test = parse_test(row["test"].text());
    if (!test) {
      out_.warn(row.line(),
                "the test in this row is not of the form pp512 or tg128; the row was left out");
      return true;
    }
    const Result result = out_.begin(row.line());
    std::string identity = std::to_string(out_.section(row.line()));
    for (const Value cell : row) {
      const std::string_view key = cell.key();
      if (key == "t/s" || key == "size" || key == "params" || key == "backend") continue;
      result.dimension(key, cell.text());
      identity.append("|").append(cell.text());
    }
    result.dimension("test", test->name);
    result.dimension("depth", test->depth);
    log_.describe(result);
    for (const char* key : descriptive) {
      result.environment(key, row[key].text());
      described_[key][identity].emplace(row[key].text());
    }
    result.measure(test->metric, rate(row["t/s"]));
    table_.push_back(result);
    rows_.push_back(
        {result,
         {std::string(row[descriptive[0]].text()), std::string(row[descriptive[1]].text())}});
    return true;
  }

  // Backend and size change with the build, so they identify a case only in a log where rows
  // differ in nothing else.
  void finish() {
    for (std::size_t i = 0; i < descriptive.size(); ++i) {
      const auto& cases = described_[descriptive[i]];
      const auto differs = [](const auto& entry) { return entry.second.size() > 1; };
      if (std::none_of(cases.begin(), cases.end(), differs)) continue;
      for (const Row& row : rows_) row.result.dimension(descriptive[i], row.description[i]);
    }
  }

 private:
  static constexpr std::array descriptive{"backend", "size"};

  struct Row {
    Result result;
    std::array<std::string, descriptive.size()> description;
  };

  static bool is_mine(Value row) {
    return row["model"].exists() && row["test"].exists() && row["t/s"].exists();
  }

  Figures rate(Value cell) const {
    std::string_view text = cell.text();
    while (text.starts_with('*') && text.ends_with('*') && text.size() > 1) {
      text = text.substr(1, text.size() - 2);
    }
    const std::string_view sign = contains(text, "+/-") ? "+/-" : "±";
    // An encoding may have turned the sign into anything, so spaces serve as well.
    const std::vector<std::string_view> parts = split(text, contains(text, sign) ? sign : " ");
    Figures figures{.n = repetitions(out_.arguments(cell.line())), .line = cell.line()};
    const bool plain = parts.size() == 1 || contains(text, sign) ||
                       (parts.size() == 3 && figure_length(parts[1]) == 0);
    figures.value = out_.number(plain ? parts.front() : text, cell.line());
    const double stddev = plain && parts.size() > 1 ? out_.number(parts.back(), cell.line()) : 0;
    // A single repetition prints 0.00 too, so that isn't "free of noise".
    if (stddev > 0) figures.stddev = stddev;
    return figures;
  }

  Output out_;
  LlamaLog log_;
  std::vector<Result> table_;
  std::vector<Row> rows_;
  std::map<std::string, std::map<std::string, std::set<std::string>>> described_;
};

}  // namespace

const tokgate_plugin* tokgate_plugin_entry() {
  return format_plugin<LlamaBench>("llama-bench", TOKGATE_VERSION,
                                   "llama-bench tables, from llama.cpp and ik_llama.cpp");
}
