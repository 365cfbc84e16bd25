#include <unistd.h>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/recorded.hpp"
#include "report/history/history.hpp"

namespace tokgate {
namespace {

ExitCode show(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  Session session(session_options(arguments));
  const History baseline = session.load(session.required_baseline_folder());
  const HistorySummary history_summary = selected_history(session, baseline, ChangePoints::skip);
  write_standard_output(arguments.has(option::json) ? history_json(history_summary, Detail::levels)
                                                    : levels_text(history_summary, style));
  return exit_passed;
}

}  // namespace

Command baseline_show_command() {
  return {
      .name = "baseline show",
      .operands = "",
      .min_operands = 0,
      .max_operands = 0,
      .summary = "Show what a new run of each case would be held against",
      .description =
          "For each metric: the newest record, the level that a change is measured from, the "
          "accepted "
          "level, the drift between those two, and the noise of one run.",
      .options = with_baseline_options({option::json, option::color}),
      .examples = {{"One model's levels and noise",
                    "tokgate baseline show --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = show};
}

}  // namespace tokgate
