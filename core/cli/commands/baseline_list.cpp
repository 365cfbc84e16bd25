#include <unistd.h>

#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/recorded.hpp"
#include "disk/file.hpp"
#include "report/chronicle.hpp"

namespace tokgate {
namespace {

constexpr Option verbose_option{"verbose", "", "List every record"};

ExitCode list(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  Session session(arguments);
  const std::string folder = session.required_baseline_folder();
  std::vector<Record> records = load_records(folder, session.baseline_tree());
  std::vector<RecordSummary> summaries;
  summaries.reserve(records.size());
  for (const Record& record : records)
    summaries.push_back(
        {origin_of(record), std::string(to_text(record.kind)), record.results.size()});
  const History baseline = session.adopt(replay(std::move(records)));
  const Chronicle chronicle = baseline.empty()
                                  ? Chronicle{folder}
                                  : selected_chronicle(arguments, session, baseline, Shifts::skip);
  write_standard_output(arguments.has(option::json) ? inventory_json(chronicle, summaries)
                                                    : inventory_text(chronicle, summaries, style));
  return exit_passed;
}

}  // namespace

Command baseline_list_command() {
  return {
      .name = "baseline list",
      .operands = "",
      .fewest_operands = 0,
      .most_operands = 0,
      .summary = "List a baseline's cases and records",
      .description = "Of the records it lists the last ten, and all that accept, retire or rename.",
      .options = with_baseline_options({option::json, verbose_option, option::color}),
      .examples = {{"What does the gate expect?",
                    "tokgate baseline list --baseline baselines/main"}},
      .run = list};
}

}  // namespace tokgate
