#include <fmt/format.h>

#include <cmath>
#include <map>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/history/history.hpp"
#include "report/html/page.hpp"
#include "report/html/pages.hpp"
#include "report/html/plots.hpp"
#include "report/html/svg.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate::html {
namespace {

constexpr double history_height = 124;
constexpr double band_deviations = 2;
constexpr std::size_t max_dots = 60;
constexpr std::size_t max_listed_changes = 3;

// A run of records between two changes.
struct Stretch {
  double first;
  double last;
  double low;
  double high;
};

std::vector<Stretch> bands_of(const Timeline& timeline) {
  if (!timeline.noise) return {};
  std::vector<Stretch> bands;
  const auto add = [&](std::size_t first, std::size_t end) {
    if (first >= end) return;
    const double level = median_of(std::span(timeline.points).subspan(first, end - first));
    const double half = band_deviations * timeline.noise->stddev * std::abs(level);
    bands.push_back({static_cast<double>(first) - 0.5, static_cast<double>(end) - 0.5, level - half,
                     level + half});
  };
  std::size_t first = 0;
  for (const ChangePoint& change_point : timeline.change_points) {
    add(first, change_point.position);
    first = change_point.last;
  }
  add(first, timeline.points.size());
  return bands;
}

std::string_view tone_of(const ChangePoint& change_point, Better better) {
  if (better == Better::unknown || change_point.accepted != nullptr) return "";
  return (change_point.after > change_point.before) == (better == Better::higher) ? "good" : "bad";
}

Scale value_scale(const Timeline& timeline, std::span<const Stretch> bands,
                  std::optional<double> now) {
  std::vector<double> values{now.value_or(timeline.level)};
  for (const HistoryPoint& history_point : timeline.points) values.push_back(history_point.value);
  for (const Stretch& band : bands) values.insert(values.end(), {band.low, band.high});
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const double centre = *low / 2 + *high / 2;
  // At least 8% from bottom to top, so that a flat line looks flat.
  const double half = std::max(1.1 * (*high - centre), 0.04 * std::abs(centre));
  return {centre - half, centre + half, history_height - 20, 14};
}

double change_of(const ChangePoint& change_point) {
  return share_of_change(change_point.before, change_point.after).value_or(0);
}

std::vector<const ChangePoint*> largest_first(const Timeline& timeline) {
  std::vector<const ChangePoint*> change_points = pointers_to(timeline.change_points);
  std::ranges::stable_sort(change_points, [](const ChangePoint* a, const ChangePoint* b) {
    return std::abs(change_of(*a)) > std::abs(change_of(*b));
  });
  return change_points;
}

// Where labels would collide, the larger change keeps its own.
std::string change_point_marks(const Timeline& timeline, const Scale& x, const Scale& y) {
  constexpr double label_width = 48;
  std::string html;
  std::vector<double> taken;
  for (const ChangePoint* change_point : largest_first(timeline)) {
    const double at = x(static_cast<double>(change_point->position) - 0.5);
    const std::string_view tone = tone_of(*change_point, timeline.better);
    html += line(fmt::format("shift {}", tone), {at, y.to}, {at, y.from});
    const auto is_near = [&](double other) { return std::abs(other - at) < label_width; };
    if (change_point->before == 0 || std::ranges::any_of(taken, is_near)) continue;
    html += label(fmt::format("flag middle {}", tone), {at, y.to - 3},
                  percent_text(change_of(*change_point)));
    taken.push_back(at);
  }
  return html;
}

std::string change_point_list(const Timeline& timeline) {
  std::string html;
  std::size_t count = 0;
  for (const ChangePoint* change_point : largest_first(timeline)) {
    if (count++ == max_listed_changes)
      html += fmt::format(
          "<details><summary>{}</summary>",
          counted(timeline.change_points.size() - max_listed_changes, "smaller change"));
    html += fmt::format("<small>{}</small>", xml_text(change_point_text(*change_point, timeline)));
  }
  return count > max_listed_changes ? html + "</details>" : html;
}

std::string history_plot(const Timeline& timeline, const Finding* finding) {
  const std::vector<Stretch> bands = bands_of(timeline);
  const auto count = static_cast<double>(timeline.points.size());
  const Scale x{-0.5, count - 0.5, 62, plot_width - (finding == nullptr ? 8 : 48)};
  const Scale y = value_scale(timeline, bands, finding == nullptr ? std::nullopt : finding->value);
  std::string html = grid_lines(x, y, 3);
  for (const Stretch& band : bands)
    html += box("band", {x(band.first), y(band.high)}, {x(band.last), y(band.low)});
  html += change_point_marks(timeline, x, y);
  std::vector<Xy> points;
  points.reserve(timeline.points.size());
  for (const HistoryPoint& history_point : timeline.points)
    points.push_back({x(static_cast<double>(points.size())), y(history_point.value)});
  html += polyline("line thin", points);
  for (std::size_t i = 0; i < points.size() && points.size() <= max_dots; ++i) {
    const HistoryPoint& history_point = timeline.points[i];
    html += dot(
        "dot", points[i], 2.5,
        fmt::format("{} at {}", figure_text(history_point.value), to_text(*history_point.origin)));
  }
  const auto name = [](const HistoryPoint& history_point) {
    return shortened(to_text(*history_point.origin), 32);
  };
  html += label("", {x.from, history_height - 4}, name(timeline.points.front()));
  if (count > 1) html += label("end", {x.to, history_height - 4}, name(timeline.points.back()));
  if (finding != nullptr && finding->value) {
    const Xy now{plot_width - 22, y(*finding->value)};
    html += dot(fmt::format("dot {}", html::tone_of(*finding)), now, 4.5, headline(*finding));
    html += label("middle", {now.x, history_height - 4}, "now");
  }
  return svg(plot_width, history_height,
             fmt::format("{} over {}", timeline.metric, counted(timeline.points.size(), "record")),
             html);
}

std::string row_of(const CaseHistory& entry, const Timeline& timeline, const Finding* finding,
                   const CaseKeys& keys) {
  std::string about = xml_text(case_name(entry.id, keys));
  if (!entry.hardware.empty()) about += "<small>" + xml_text(entry.hardware) + "</small>";
  about += change_point_list(timeline);
  const std::optional<double> drift = share_of_change(timeline.accepted_level, timeline.level);
  const std::optional<double> noise =
      timeline.noise ? std::optional(timeline.noise->stddev) : std::nullopt;
  return fmt::format(
      R"(<tr data-status="{}"><td>{}</td><td>{}<small>{}</small></td>{}{}<td>{}</td></tr>)"
      "\n",
      timeline.change_points.empty() ? "steady" : "changed", about, xml_text(timeline.metric),
      xml_text(quantity_text(timeline.points.back().value, timeline.unit)),
      number_cell(drift, drift ? percent_text(*drift) : ""),
      number_cell(noise, noise ? size_text(*noise) : "unknown"), history_plot(timeline, finding));
}

}  // namespace

std::string history_section(const HistorySummary& history_summary,
                            std::span<const Finding> findings, const CaseKeys& keys) {
  std::string rows;
  std::map<Case, const CaseHistory*> entries;
  for (const CaseHistory& entry : history_summary.cases) {
    entries.emplace(entry.id, &entry);
    for (const Timeline& timeline : entry.timelines)
      rows += findings.empty() ? row_of(entry, timeline, nullptr, keys) : "";
  }
  for (const Finding& finding : findings) {
    const auto entry = entries.find(finding.id);
    if (entry == entries.end() || !finding.change) continue;
    for (const Timeline& timeline : entry->second->timelines) {
      if (timeline.metric == finding.metric && (timeline.gated || finding.status < Status::pass))
        rows += row_of(*entry->second, timeline, &finding, keys);
    }
  }
  return section(
      "History",
      fmt::format(
          "The records of {}, oldest first. The band is the noise: two deviations of one run "
          "around each level. A dashed line is a change of level. Drift is from the accepted "
          "level.",
          counted(history_summary.cases.size(), "case")),
      table({{"Case", "case"},
             {"Metric", "metric"},
             {"Drift", "number"},
             {"Noise", "number"},
             {"Records", "plot wide"}},
            rows));
}

}  // namespace tokgate::html

namespace tokgate {

std::string history_html(const HistorySummary& history_summary) {
  return html::document(
      "tokgate: history of " + history_summary.baseline,
      fmt::format("<header><h1>History of {}</h1></header>\n{}{}",
                  xml_text(history_summary.baseline),
                  html::grid_section(events_grid(history_summary)),
                  html::history_section(history_summary, {}, history_summary.keys)));
}

}  // namespace tokgate
