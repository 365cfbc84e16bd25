#include "report/verdict/remarks.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"

namespace tokgate {
namespace {

Error error_for(const Report& report, const std::string& recording, const std::string& naming) {
  const Obstacle& obstacle = *report.obstacle;
  if (std::holds_alternative<NoBaseline>(obstacle))
    return {"there is no baseline to compare with, although the run is valid",
            naming + ". If validity and fixed limits are enough, add `--no-baseline`"};
  if (const auto* other = std::get_if<OtherHardware>(&obstacle))
    return {
        other->first,
        fmt::format("nothing was compared for {}, which the baseline has only from other hardware",
                    counted(other->cases, "case")),
        fmt::format("start a history for {} with `{}`, from a build that you trust. If machines "
                    "take turns at one job, give them one name with --machine",
                    hardware_name(other->hardware), recording)};
  if (std::holds_alternative<NoCommonCase>(obstacle) && recording.empty())
    return {"nothing was compared: the two sides have no case in common",
            "see what differs with `tokgate show`, and drop that dimension in a policy"};
  if (std::holds_alternative<NoCommonCase>(obstacle))
    return {
        "nothing was compared: the run and the baseline have no case in common",
        fmt::format("record a baseline for these cases on this hardware, with `{}`", recording)};
  if (const auto* lacks = std::get_if<LacksAnswers>(&obstacle))
    return {lacks->source, "--same-output has no answers of this run to compare",
            lacks->flag.empty() ? "save the answers on both sides"
                                : "save them on both sides, with " + lacks->flag};
  if (std::holds_alternative<NoAnswers>(obstacle))
    return {"--same-output has nothing to compare: no case has answers on both sides",
            "use a benchmark that saves what the model wrote, and a base that has it too"};
  return {fmt::format("nothing was compared: beyond validity, no rule of the policy '{}' applies "
                      "to these results",
                      report.policy),
          report.ungated.empty()
              ? "check that the benchmark printed its speed"
              : "add `extends: default`, or a rule for one of: " + some_of(report.ungated, 8)};
}

}  // namespace

void add_remarks(Report& report, const CommandWords& recording, const std::string& naming) {
  if (report.obstacle) report.error = error_for(report, shell_line(recording), naming);
  if (const Unprinted& unprinted = report.unprinted; !unprinted.metrics.empty())
    report.warnings.insert(report.warnings.begin(),
                           {fmt::format("this run is in another layout than its baseline, and "
                                        "lacks {}. To gate all, save both the same way",
                                        some_of(unprinted.metrics, 6)),
                            unprinted.first});
  std::vector<std::string> unlimited;
  for (const auto& [id, now, base] : report.capacities) {
    const std::string name = case_name(id, report.keys);
    if (!now->limited_by) unlimited.push_back(name);
    // A capacity of nothing can't fall, so no rule would ever speak of it.
    if (!now->last_within && (!base || !base->last_within))
      add_warnings(report,
                   {{fmt::format("{} is 0. {}", name, to_text(*now)), now->points[0].source}});
  }
  if (!unlimited.empty())
    report.notes.emplace_back(
        fmt::format("The sweep never reached a limit of {}, so that is only the most that was "
                    "measured. Add a heavier load.",
                    some_of(unlimited, 3)));
}

}  // namespace tokgate
