#include "fuzz/targets.hpp"

#include <unistd.h>

#include <memory>
#include <stdexcept>
#include <variant>

#include "analysis/history_summary.hpp"
#include "analysis/plots.hpp"
#include "analysis/pruning.hpp"
#include "analysis/suggest.hpp"
#include "base/digest.hpp"
#include "base/utf8.hpp"
#include "baseline/replay.hpp"
#include "baseline/store.hpp"
#include "draft/draft.hpp"
#include "gate/next_steps.hpp"
#include "host/fault.hpp"
#include "input/whole_json.hpp"
#include "judge/judge.hpp"
#include "match/pooling.hpp"
#include "policy/dimensions.hpp"
#include "policy/load.hpp"
#include "policy/parse.hpp"
#include "report/history/history.hpp"
#include "report/html/report_kinds.hpp"
#include "report/listing/listing.hpp"
#include "report/listing/suggestion_yaml.hpp"
#include "support/reading.hpp"
#include "support/scratch.hpp"
#include "tokgate/text.hpp"
#include "verify/trial.hpp"

namespace tokgate::test {
namespace {

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

// Refusing an input is fine. Blaming a bundled plugin for it is not.
template <typename Work>
void unless_refused(const Work& work) {
  try {
    work();
  } catch (const PluginFault&) {
    throw;
  } catch (const Error& error) {
    require(!error.advice().empty(), "an error has no advice");
  }
}

const Policy& default_policy() {
  static const Policy loaded = load_policy("default", POLICY_DIR);
  return loaded;
}

Report checked(const Points& run, const History& history, const Rules& rules) {
  const Matching matching = match_baseline(run, history);
  Report report = judge(matching, rules, {});
  add_advice(report, matching, {.recorded = &history});
  add_plots(report, matching, rules);
  return report;
}

void write_reports(const Report& report) {
  for (const ReportKind& kind : report_kinds)
    require(is_utf8(kind.render(report, {.verbose = true})), "a report is no UTF-8");
}

class Claimer : public PieceSink {
 public:
  void line(const Line& line) override {
    require(is_utf8(line.text), "a line is no UTF-8");
    require(line.text.find_first_of("\r\n\x1b") == std::string_view::npos, "a line isn't clean");
  }
  // Half of all tables and objects, so that both ways are taken.
  bool record(const Framing& /*framing*/, const tokgate_value& value) override {
    return weight_of(value) % 2 == 0;
  }
  void warn(std::uint64_t line, std::string /*message*/) override {
    require(line > 0, "a warning has no line");
  }

 private:
  static std::size_t weight_of(const tokgate_value& value) {
    require(is_utf8(sdk::view(value.key)) && is_utf8(sdk::view(value.text)), "a value is no UTF-8");
    std::size_t weight = value.key.size;
    for (const tokgate_value* member = value.first; member != nullptr; member = member->next)
      weight += weight_of(*member);
    return weight;
  }
};

void fuzz_input(std::string_view bytes) {
  File file = File::temporary();
  file.write(bytes);
  ::lseek(file.descriptor(), 0, SEEK_SET);
  Claimer sink;
  unless_refused([&] {
    read_whole_json(file, sink);
    const std::size_t size = bytes.size() % 64 + 4;
    const BlockSource in_small_blocks = [&](const BlockSink& next) {
      read_blocks(file, [&](std::string_view block) {
        for (std::size_t at = 0; at < block.size(); at += size) next(block.substr(at, size));
      });
    };
    read_pieces("input", in_small_blocks, sink);
  });
}

// A run must outlive being recorded, and pass against itself unless it is invalid.
void gate_against_itself(const std::vector<Result>& results, const Plugins& loaded) {
  Catalog metrics = loaded.metrics;
  declare_from(metrics, results);
  require(is_utf8(text_listing({results, {}, metrics}, {})), "a listing is no UTF-8");

  const Record written{.digest = "0", .results = results};
  Record record;
  try {
    record = parse_record(to_json(written), "record.json");
  } catch (const Error& error) {
    throw std::logic_error(std::string("a record can't be read back: ") + error.what());
  }
  require(content_digest(record) == content_digest(written), "a record changed on its way");

  const Points points = pool(results);
  require_one_hardware(points);
  History history;
  extend(history, record.results, 0);
  const Report report = checked(points, history, {default_policy(), metrics});
  require(count_of(report, Status::missing) == 0, "a run lacks its own cases");
  for (const Finding& finding : report.findings) {
    // The newest of a file's runs is also judged alone, and may be far from their mean.
    const auto* compared = std::get_if<Compared>(&finding.reason);
    const bool is_alone =
        compared != nullptr && std::holds_alternative<NewestRun>(compared->subject);
    require(finding.status != Status::fail || is_alone, "a run fails against itself");
  }
  write_reports(report);
}

void read_with(const Formats& formats, const Plugins& loaded, std::string_view bytes) {
  const Trial trial = run_trial({"run.log", std::string(bytes)}, {}, formats, loaded);
  // Judging and reporting take many times as long as reading, so only some inputs go on.
  if (!trial.reading.results.empty() && digest(bytes) % 16 == 0)
    unless_refused([&] { gate_against_itself(trial.reading.results, loaded); });
}

FuzzTarget format_target(const std::string& id) {
  return [id, formats = std::shared_ptr<const Formats>()](std::string_view bytes) mutable {
    if (!formats)
      formats = std::make_shared<Formats>(formats_of(plugins(), {id}, Unchosen::absent));
    read_with(*formats, plugins(), bytes);
  };
}

// The YAML of a format or a metric, a form feed, and a log.
void fuzz_patterns(std::string_view bytes) {
  static const Scratch scratch;
  const std::size_t end = std::min(bytes.find('\f'), bytes.size());
  const std::string path = scratch.write("format.yaml", bytes.substr(0, end));
  unless_refused([&] {
    const Plugins loaded = load_plugins({{PLUGIN_DIR "/patterns.so", bundled_origin},
                                         {PLUGIN_DIR "/formulas.so", bundled_origin},
                                         {PLUGIN_DIR "/vocabulary.so", bundled_origin},
                                         {path, "fuzzer"}});
    read_with(formats_of(loaded, {}, Unchosen::absent), loaded, bytes.substr(end));
  });
}

// Whatever is drafted from a sample must load, and read it.
void fuzz_draft(std::string_view bytes) {
  static const Scratch scratch;
  static const Vocabulary vocabulary = load_vocabulary(SOURCE_DIR "/plugins/templates/names.yaml");
  unless_refused([&] {
    const std::string yaml = draft_format("mine", scratch.write("sample", bytes), {}, vocabulary);
    fuzz_patterns(yaml + "\f" + std::string(bytes));
  });
}

void fuzz_policy(std::string_view bytes) {
  static const std::vector<Result> logged =
      read(data("sglang-joined.txt") + data("llama-bench.md")).results;
  unless_refused([&] {
    const Policy policy =
        parse_policy(std::string(bytes), "policy.yaml",
                     [](const std::string&, const Source&) { return default_policy(); });
    check_metrics(policy, plugins().metrics);
    std::vector<Result> before = logged;
    split_dimensions(before, policy.dimensions);
    drop_dimensions(before, policy.dimensions);
    std::vector<Result> after = before;
    for (auto& entry : after.front().metrics) entry.second.value *= 0.9;
    History history;
    extend(history, before, 0);
    const Report report =
        judge(match_baseline(pool(after), history), {policy, plugins().metrics}, {});
    require(is_utf8(text_report(report, {})), "a report is no UTF-8");
  });
}

// Records, with a form feed between them. The last is also the run that is checked.
void fuzz_baseline(std::string_view bytes) {
  unless_refused([&] {
    std::vector<Record> records;
    for (const std::string_view text : sdk::split(bytes, "\f"))
      records.push_back(parse_record(text, "record.json"));
    const std::vector<Result> run = records.back().results;
    put_in_order(records);
    records = replay(std::move(records));

    Catalog metrics = plugins().metrics;
    std::vector<Origin> origins;
    origins.reserve(records.size());
    History history;
    for (const Record& record : records) {
      declare_from(metrics, record.results);
      const std::size_t order = origins.size();
      extend(history, record.results, order, &origins.emplace_back(origin_of(record)));
    }
    const Rules rules{default_policy(), metrics};
    const HistorySummary history_summary = summarise_history(history, rules, ChangePoints::find);
    require(is_utf8(history_text(history_summary, {}) + levels_text(history_summary, {}) +
                    history_html(history_summary) + history_json(history_summary, Detail::points) +
                    suggestion_yaml(suggest_limits(history_summary, rules))),
            "a history is no UTF-8");
    records_needed(history, rules, 0);
    const Points points = pool(run);
    require_one_hardware(points);
    write_reports(checked(points, history, rules));
  });
}

}  // namespace

std::map<std::string, FuzzTarget> fuzz_targets() {
  std::map<std::string, FuzzTarget> targets{{"input", fuzz_input},
                                            {"policy", fuzz_policy},
                                            {"baseline", fuzz_baseline},
                                            {"draft", fuzz_draft},
                                            {"patterns", fuzz_patterns}};
  for (const Plugin& plugin : plugins().all) {
    if (plugin.format) targets.emplace(plugin.id, format_target(plugin.id));
  }
  return targets;
}

}  // namespace tokgate::test
