#include <unistd.h>

#include <set>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "baseline/replay.hpp"
#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/recorded.hpp"
#include "model/case_names.hpp"
#include "report/history/history.hpp"

namespace tokgate {
namespace {

constexpr Option verbose_option{"verbose", "", "List every record"};

std::string decision_of(const Record& record) {
  if (record.kind == RecordKind::run)
    return record.accept.empty() ? "" : "accepted: " + record.accept;
  std::vector<Case> cases;
  cases.reserve(record.results.size());
  for (const Result& result : record.results) cases.push_back(result.id);
  const CaseKeys keys = telling_keys(cases);
  std::set<std::string> changes;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    changes.insert(record.kind == RecordKind::retire
                       ? case_name(cases[i], keys)
                       : sdk::join(differences(record.new_names.at(i), cases[i]), "; "));
  }
  return some_of(std::vector(changes.begin(), changes.end()), 3);
}

ExitCode list(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  Session session(session_options(arguments));
  const std::string folder = session.required_baseline_folder();
  std::vector<Record> records = load_records(folder, session.baseline_tree());
  std::vector<RecordSummary> summaries;
  summaries.reserve(records.size());
  for (const Record& record : records)
    summaries.push_back({origin_of(record), std::string(to_text(record.kind)),
                         record.results.size(), decision_of(record)});
  const History baseline = session.adopt(replay(std::move(records)));
  const HistorySummary history_summary =
      baseline.empty() ? HistorySummary{folder}
                       : selected_history(session, baseline, ChangePoints::skip);
  write_standard_output(arguments.has(option::json)
                            ? inventory_json(history_summary, summaries)
                            : inventory_text(history_summary, summaries, style));
  return exit_passed;
}

}  // namespace

Command baseline_list_command() {
  return {
      .name = "baseline list",
      .operands = "",
      .min_operands = 0,
      .max_operands = 0,
      .summary = "List a baseline's cases and records",
      .description = "Of the records it lists the last ten, and all that accept, retire or rename.",
      .options = with_baseline_options({option::json, verbose_option, option::color}),
      .examples = {{"What does the gate expect?",
                    "tokgate baseline list --baseline baselines/main"}},
      .run = list};
}

}  // namespace tokgate
