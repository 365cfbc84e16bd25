#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/wording.hpp"
#include "report/common/figures.hpp"
#include "report/common/grid.hpp"
#include "report/history/history.hpp"

namespace tokgate {
namespace {

// "2 events in 24 records of 8 cases, 2026-10-01 to 2026-10-24".
std::string overview_of(const HistorySummary& summary) {
  std::set<const Origin*> records;
  std::set<std::string_view> days;
  for (const CaseHistory& entry : summary.cases) {
    for (const Timeline& timeline : entry.timelines) {
      for (const HistoryPoint& point : timeline.points) {
        if (includes(summary.period, *point.origin) && records.insert(point.origin).second)
          days.insert(point.origin->date);
      }
    }
  }
  const std::string span = days.empty() ? ""
                           : days.size() == 1
                               ? fmt::format(", on {}", *days.begin())
                               : fmt::format(", {} to {}", *days.begin(), *days.rbegin());
  return fmt::format(
      "{} in {} of {}{}",
      summary.events.empty() ? "No change of level" : counted(summary.events.size(), "event"),
      counted(records.size(), "record"), counted(summary.cases.size(), "case"), span);
}

std::string where_text(const Event& event) {
  const std::string hardware = event.hardware.empty() ? "" : ", on " + event.hardware;
  if (event.until != nullptr)
    return fmt::format("gradually, from {} to {}{}", to_text(*event.previous),
                       to_text(*event.until), hardware);
  return fmt::format("{}, after {}{}", to_text(*event.origin), to_text(*event.previous), hardware);
}

std::string movements_text(const Event& event) {
  std::vector<std::string> parts;
  for (const Movement& movement : event.movements) {
    std::string& text = parts.emplace_back(movement.metric + " " + percent_text(movement.change));
    if (movement.cases < event.cases) text += fmt::format(" in {}", movement.cases);
    if (movement.range.high - movement.range.low >= 0.01)
      text += fmt::format(" ({} to {})", percent_text(movement.range.low),
                          percent_text(movement.range.high));
  }
  return some_of(parts, 4);
}

GridCell state_of(const Event& event) {
  if (event.open > 0)
    return {.text = event.open == event.cases
                        ? "neither accepted nor recovered"
                        : "neither accepted nor recovered in " + counted(event.open, "case"),
            .mark = Mark::bad};
  if (event.accepted != nullptr)
    return {fmt::format("accepted{}: {}",
                        event.accepted == event.origin ? "" : " at " + to_text(*event.accepted),
                        event.accepted->accept)};
  if (event.recovered != nullptr)
    return {fmt::format("recovered at {}, {}", to_text(*event.recovered), event.recovered->date)};
  return {.text = event.timeline->better == Better::unknown ? "changed" : "improved",
          .mark = Mark::good};
}

}  // namespace

Grid events_grid(const HistorySummary& summary) {
  using Kind = GridColumn::Kind;
  Grid grid{.title = overview_of(summary)};
  grid.columns = {{"date", Kind::remark},        {"where", Kind::remark},
                  {"cases", Kind::figure},       {"median change", Kind::remark},
                  {"environment", Kind::remark}, {"state", Kind::remark}};
  for (const Event& event : summary.events)
    grid.rows.push_back({{event.origin->date},
                         {where_text(event)},
                         {.value = static_cast<double>(event.cases)},
                         {movements_text(event)},
                         {transitions_text(event.environment, 3)},
                         state_of(event)});
  return grid;
}

void write_events(Page& page, const HistorySummary& summary, bool verbose) {
  constexpr std::size_t most = 20;
  constexpr std::size_t indent = 12;
  page.paragraph({overview_of(summary), Tone::bold});
  const std::size_t shown = verbose ? summary.events.size() : std::min(summary.events.size(), most);
  if (shown < summary.events.size())
    page.paragraph({fmt::format("These are the last {}.", shown), Tone::dim});
  for (const Event& event : std::span(summary.events).last(shown)) {
    page.gap();
    page.paragraph({event.origin->date, Tone::bold}, indent, {where_text(event)});
    page.paragraph({fmt::format("{}: {}",
                                event.cases == 1 ? case_name(event.entry->id, summary.keys)
                                                 : counted(event.cases, "case"),
                                movements_text(event))},
                   indent);
    page.paragraph({transitions_text(event.environment, 3)}, indent);
    const GridCell state = state_of(event);
    page.paragraph({state.text, tone_of(state.mark)}, indent);
    const std::vector<std::string> command =
        bisect_command_for(*event.change_point, *event.timeline, event.entry->id);
    if (event.open > 0 && !command.empty()) page.command(command, indent);
  }
}

}  // namespace tokgate
