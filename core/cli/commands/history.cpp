#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/wording.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "gate/recorded.hpp"
#include "report/history/history.hpp"
#include "report/html/pages.hpp"

namespace tokgate {
namespace {

constexpr Option metric_option{"metric", "GLOB",
                               "Only these metrics. Default: those that can fail the gate", true};
constexpr Option verbose_option{"verbose", "", "List every change"};

void require_matched(const HistorySummary& history_summary, const std::string& glob) {
  std::set<std::string> names;
  for (const CaseHistory& entry : history_summary.cases) {
    for (const Timeline& timeline : entry.timelines) names.insert(timeline.metric);
  }
  if (std::none_of(names.begin(), names.end(),
                   [&](const std::string& name) { return glob_matches(glob, name); })) {
    throw Error(fmt::format("--metric {} matches nothing in these cases", glob),
                suggest(glob, std::vector(names.begin(), names.end())));
  }
}

void keep_metrics(HistorySummary& history_summary, const std::vector<std::string>& globs) {
  for (const std::string& glob : globs) require_matched(history_summary, glob);
  for (CaseHistory& entry : history_summary.cases) {
    const bool any_gated = std::any_of(entry.timelines.begin(), entry.timelines.end(),
                                       [](const Timeline& timeline) { return timeline.gated; });
    std::erase_if(entry.timelines, [&](const Timeline& timeline) {
      if (globs.empty()) return any_gated && !timeline.gated;
      return std::none_of(globs.begin(), globs.end(), [&](const std::string& glob) {
        return glob_matches(glob, timeline.metric);
      });
    });
  }
  if (!globs.empty())
    std::erase_if(history_summary.cases,
                  [](const CaseHistory& entry) { return entry.timelines.empty(); });
}

ExitCode history(const Arguments& arguments) {
  check_report_targets(arguments);
  Session session(session_options(arguments));
  const History baseline = session.load(session.required_baseline_folder());
  HistorySummary history_summary = selected_history(session, baseline, ChangePoints::find);
  keep_metrics(history_summary, arguments.values(metric_option));
  publish({[&](const Style& style) { return history_text(history_summary, style); },
           [&](const Style& /*style*/) { return history_json(history_summary, Detail::points); },
           [&](const Style& /*style*/) { return history_html(history_summary); }},
          arguments);
  return exit_passed;
}

}  // namespace

Command history_command() {
  return {.name = "history",
          .operands = "",
          .min_operands = 0,
          .max_operands = 0,
          .summary = "Show each case's trend, and the commits at which its level changed",
          .description =
              "A change is listed if it is 1% or more, stands out from the noise, and holds for "
              "two records. Commits are those that `record --commit` was given.",
          .options = with_baseline_options(
              {metric_option, option::json, option::view, verbose_option, option::color}),
          .examples = {{"When did it get slower?", "tokgate history --baseline baselines/main"},
                       {"As a page",
                        "tokgate history --baseline baselines/main --report html=history.html"},
                       {"Every point of one metric, for a script",
                        "tokgate history --baseline baselines/main --metric decode_tps --json"}},
          .run = history};
}

}  // namespace tokgate
