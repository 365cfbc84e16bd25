#include "report/history/history.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "gate/recorded.hpp"
#include "report/common/grid.hpp"
#include "report/html/pages.hpp"

namespace tokgate {
namespace {

constexpr Option series_option{"metric", "GLOB",
                               "Only these metrics. Default: those that can fail the gate", true};
constexpr Option since_option{"since", "YYYY-MM-DD", "Only the events from that day on"};
constexpr Option until_option{"until", "YYYY-MM-DD", "Only the events up to that day"};
constexpr Option all_events_option{"verbose", "",
                                   "List every event, and each series with its changes"};

ExitCode run_history(const Arguments& arguments) {
  const Period period{day_of(arguments, since_option), day_of(arguments, until_option)};
  if (!period.until.empty() && period.until < period.since)
    throw Error("--until is before --since", "swap them");
  Session session(session_options(arguments));
  const HistorySummary summary = history(session, arguments.values(series_option), period);
  publish(Views{{"text", [&](const Style& style) { return history_text(summary, style); }},
                {"json", [&](const Style&) { return history_json(summary, Detail::points); }},
                {"markdown", [&](const Style&) { return markdown_grid(events_grid(summary)); }},
                {"csv", [&](const Style&) { return csv_grids(std::array{events_grid(summary)}); }},
                {"html", [&](const Style&) { return history_html(summary); }}},
          arguments);
  return exit_passed;
}

}  // namespace

Command history_command() {
  return {.name = "history",
          .summary = "Tell when levels changed: by how much, at which commit, and what came of it",
          .description =
              "A change is listed if it is 1% or more, stands out from the noise, and holds for "
              "two records. Commits are those that `record --commit` was given.",
          .options = with_baseline_options({series_option, since_option, until_option, option::json,
                                            option::view, all_events_option, option::color}),
          .examples = {{"When did it get slower?", "tokgate history --baseline baselines/main"},
                       {"A quarterly report",
                        "tokgate history --since 2026-10-01 --until 2026-12-31 --report markdown"},
                       {"As a page",
                        "tokgate history --baseline baselines/main --report html=history.html"},
                       {"Every point of one metric, for a script",
                        "tokgate history --baseline baselines/main --metric decode_tps --json"}},
          .run = run_history};
}

}  // namespace tokgate
