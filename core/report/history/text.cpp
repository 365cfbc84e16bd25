#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/figures.hpp"
#include "report/common/page.hpp"
#include "report/history/history.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_records = 10;

// With its hardware, where the cases differ in that.
std::vector<std::string> titles_of(const HistorySummary& summary) {
  const bool one_hardware = std::ranges::all_of(summary.cases, [&](const CaseHistory& entry) {
    return entry.hardware == summary.cases.front().hardware;
  });
  return mapped(summary.cases, [&](const CaseHistory& entry) {
    const std::string name = case_name(entry.id, summary.keys);
    return one_hardware || entry.hardware.empty() ? name
                                                  : fmt::format("{} on {}", name, entry.hardware);
  });
}

// Names say only what tells cases apart, which seldom includes the model.
void write_shared(Page& page, const HistorySummary& summary) {
  if (summary.cases.size() < 2) return;
  const Fields shared = shared_dimensions(mapped(summary.cases, &CaseHistory::id));
  if (!shared.empty())
    page.paragraph({fmt::format("All cases have {}.", fields_text(shared)), Tone::dim});
}

std::string noise_text(const Timeline& timeline) {
  return timeline.noise ? size_text(timeline.noise->stddev) : "unknown";
}

Cell change_cell(double from, double to, Better better) {
  const std::optional<double> change = share_of_change(from, to);
  const std::string text = change ? percent_text(*change) : "";
  if (better == Better::unknown || std::abs(change.value_or(0)) < 0.01) return {text};
  return {text, (to > from) == (better == Better::higher) ? Tone::green : Tone::red};
}

// The whole history; where it is long, each bar is the median of several records.
std::string sparkline(std::span<const HistoryPoint> points) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t widest = 40;
  const std::size_t width = std::min(points.size(), widest);
  std::vector<double> heights;
  heights.reserve(width);
  for (std::size_t i = 0; i < width; ++i) {
    const std::size_t first = i * points.size() / width;
    heights.push_back(median_of(points.subspan(first, (i + 1) * points.size() / width - first)));
  }
  const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
  const double middle = *low / 2 + *high / 2;
  // At least 8% from bottom to top, so that a flat line looks flat.
  const double half = std::max(*high - middle, 0.04 * std::abs(middle));
  std::string line;
  for (const double height : heights) {
    const double place = half == 0 ? 0 : (height - middle) / half;
    line += bars.at(static_cast<std::size_t>(std::clamp(3.75 + 4 * place, 0.0, 7.0)));
  }
  return line;
}

void write_change_points(Page& page, const Case& id, const Timeline& timeline,
                         const Period& period) {
  for (const ChangePoint& change_point : timeline.change_points) {
    if (!includes(period, *timeline.points[first_moved(change_point, timeline)].origin)) continue;
    Cell change = change_cell(change_point.before, change_point.after, timeline.better);
    change.text = fmt::format("{:>11}", change.text);
    page.paragraph(change, 13, {change_point_text(change_point, timeline)});
    const std::vector<std::string> command = bisect_command_for(change_point, timeline, id);
    if (!command.empty()) page.command(command, 13);
  }
}

std::string decision_of(const RecordSummary& record) {
  if (!record.origin.accept.empty()) return "accepted: " + record.origin.accept;
  const CaseKeys keys = telling_keys(record.cases);
  std::set<std::string> changes;
  for (std::size_t i = 0; i < record.cases.size(); ++i)
    changes.insert(record.new_names.empty()
                       ? case_name(record.cases[i], keys)
                       : sdk::join(differences(record.new_names.at(i), record.cases[i]), "; "));
  return some_of(changes, 3);
}

void write_record_table(Page& page, std::span<const RecordSummary> records, bool verbose) {
  std::vector<Row> rows{heading({"record", "kind", "day", "commit", "results", "decision"})};
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Origin& origin = records[i].origin;
    const std::string decision = decision_of(records[i]);
    if (!verbose && decision.empty() && i + max_records < records.size()) continue;
    rows.push_back({{std::to_string(origin.sequence)},
                    {std::string(records[i].kind)},
                    {origin.date},
                    {short_commit(origin.commit)},
                    {std::to_string(records[i].results)},
                    {decision}});
  }
  page.table(rows, "rlllrl");
  if (rows.size() <= records.size())
    page.paragraph({fmt::format("and {}; --verbose lists them",
                                counted(records.size() + 1 - rows.size(), "earlier run")),
                    Tone::dim});
}

}  // namespace

std::string history_text(const HistorySummary& summary, const Style& style) {
  Page page(style);
  const std::vector<std::string> titles = titles_of(summary);
  auto title = titles.begin();
  write_events(page, summary, style.verbose);
  page.gap();
  if (!style.verbose) {
    page.paragraph({"--verbose shows each series.", Tone::dim});
    return page.text();
  }
  write_shared(page, summary);
  std::size_t indent = 0;
  for (const CaseHistory& entry : summary.cases) {
    for (const Timeline& timeline : entry.timelines)
      indent = std::max(indent, std::min<std::size_t>(width_of(timeline.metric), 30));
  }
  for (const CaseHistory& entry : summary.cases) {
    page.gap();
    page.paragraph({*title++, Tone::bold});
    for (const Timeline& timeline : entry.timelines) {
      const std::string padding(indent - std::min(indent, width_of(timeline.metric)), ' ');
      page.paragraph({fmt::format("{}{}  {}  {}, noise {}, {}", timeline.metric, padding,
                                  sparkline(timeline.points),
                                  quantity_text(timeline.points.back().value, timeline.unit),
                                  noise_text(timeline), counted(timeline.points.size(), "record"))},
                     2);
      write_change_points(page, entry.id, timeline, summary.period);
    }
  }
  return page.text();
}

std::string levels_text(const HistorySummary& summary, const Style& style) {
  Page page(style);
  const std::vector<std::string> titles = titles_of(summary);
  auto title = titles.begin();
  for (const CaseHistory& entry : summary.cases) {
    page.gap();
    page.paragraph({*title++, Tone::bold});
    const std::string dimensions = fields_text(entry.id.dimensions);
    page.paragraph(
        {fmt::format("format={}{}{}", entry.id.format, dimensions.empty() ? "" : ", ", dimensions),
         Tone::dim},
        2);
    page.paragraph({entry.hardware, Tone::dim}, 2);
    page.paragraph({fmt::format("{}; the newest is {}.", counted(entry.records, "record"),
                                to_text(*entry.newest))},
                   2);
    if (entry.accepted != nullptr)
      page.paragraph(
          {fmt::format("Accepted at {}: {}", to_text(*entry.accepted), entry.accepted->accept)}, 2);
    std::vector<Row> rows{
        heading({"metric", "newest", "level", entry.accepted == nullptr ? "first" : "accepted",
                 "drift", "noise", "unit"})};
    for (const Timeline& timeline : entry.timelines) {
      rows.push_back({{timeline.metric},
                      {figure_text(timeline.points.back().value)},
                      {figure_text(timeline.level)},
                      {figure_text(timeline.accepted_level)},
                      change_cell(timeline.accepted_level, timeline.level, timeline.better),
                      {noise_text(timeline)},
                      {timeline.unit}});
    }
    if (rows.size() > 1) page.table(rows, "lrrrrrl", 2);
  }
  return page.text();
}

std::string inventory_text(const HistorySummary& summary, const Style& style) {
  Page page(style);
  const std::vector<std::string> titles = titles_of(summary);
  auto title = titles.begin();
  page.paragraph({fmt::format("{} and {} in {}", counted(summary.cases.size(), "case"),
                              counted(summary.records.size(), "record"), summary.baseline),
                  Tone::bold});
  write_shared(page, summary);
  page.gap();
  std::vector<Row> rows{heading({"case", "records", "newest", "last accepted"})};
  for (const CaseHistory& entry : summary.cases) {
    rows.push_back({{*title++},
                    {std::to_string(entry.records)},
                    {to_text(*entry.newest)},
                    {entry.accepted == nullptr ? "" : to_text(*entry.accepted)}});
  }
  if (rows.size() > 1) page.table(rows, "lrll");
  page.gap();
  write_record_table(page, summary.records, style.verbose);
  return page.text();
}

}  // namespace tokgate
