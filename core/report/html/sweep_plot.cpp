#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/html/page.hpp"
#include "report/html/plots.hpp"
#include "report/html/svg.hpp"

namespace tokgate::html {
namespace {

constexpr double sweep_height = 250;
constexpr std::size_t max_sweeps = 40;
constexpr std::size_t max_unfolded = 3;
constexpr std::size_t max_sweep_dots = 40;

// Concurrency usually doubles from run to run, and depth grows by equal steps.
Scale x_scale(const std::set<double>& xs) {
  const double low = *xs.begin();
  const double high = *xs.rbegin();
  const double median = *std::next(xs.begin(), std::ssize(xs) / 2);
  return {low, high, 66, plot_width - 24, low > 0 && high >= 8 * low && median < (low + high) / 3};
}

std::string x_axis(const std::set<double>& xs, const Scale& x, std::string_view name) {
  constexpr double label_width = 44;
  std::vector<double> ticks(xs.begin(), xs.end());
  if (ticks.size() > 12 && !x.logarithmic) ticks = round_ticks(x.low, x.high, 6);
  std::string html;
  double free_from = 0;
  for (const double tick : ticks) {
    if (x(tick) < free_from) continue;
    html += label("middle", {x(tick), sweep_height - 22}, compact(tick));
    free_from = x(tick) + label_width;
  }
  return html + label("middle", {(x.from + x.to) / 2, sweep_height - 5},
                      fmt::format("{}{}", name, x.logarithmic ? " (log scale)" : ""));
}

std::string curve(std::span<const SweepPoint> points, const std::string& name, const Panel& panel,
                  const Scale& x, const Scale& y) {
  std::vector<Xy> base;
  std::vector<Xy> now;
  for (const SweepPoint& point : points) {
    if (point.baseline) base.push_back({x(point.x), y(*point.baseline)});
    now.push_back({x(point.x), y(point.y)});
  }
  std::string html = polyline("line base", base);
  // A piece that touches an invalid run is dashed.
  const auto is_broken = [&](std::size_t i) { return points[i].invalid || points[i + 1].invalid; };
  for (std::size_t first = 0, last = 0; first + 1 < points.size(); first = last) {
    while (last + 1 < points.size() && is_broken(last) == is_broken(first)) ++last;
    html += polyline(is_broken(first) ? "line broken" : "line",
                     std::span(now).subspan(first, last - first + 1));
  }
  const std::size_t stride = 1 + points.size() / max_sweep_dots;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool opens = points[i].invalid && (i == 0 || !points[i - 1].invalid);
    if (!opens && (i % stride != 0 || (stride > 1 && !points[i].invalid))) continue;
    const std::string tip =
        fmt::format("{}{} at {}: {}", points[i].invalid ? "INVALID: " : "",
                    quantity_text(points[i].y, panel.unit), figure_text(points[i].x), name);
    html += points[i].invalid ? cross(now[i], tip) : dot("dot", now[i], 3.5, tip);
  }
  return html;
}

std::string panel_plot(const Panel& panel, const Sweep& sweep) {
  std::set<double> xs;
  std::set<double> ys{0, panel.bound.value_or(0)};
  const SweepPoint* peak = nullptr;
  for (const std::vector<SweepPoint>& points : panel.lines) {
    for (const SweepPoint& point : points) {
      xs.insert(point.x);
      ys.insert({point.y, point.baseline.value_or(0)});
      if (peak == nullptr || point.y > peak->y) peak = &point;
    }
  }
  if (peak == nullptr) return {};
  const Scale x = x_scale(xs);
  const Scale y{*ys.begin(), *ys.rbegin() > 0 ? 1.08 * *ys.rbegin() : 1, sweep_height - 42, 28};
  const std::string title =
      panel.unit.empty() ? panel.metric : fmt::format("{} ({})", panel.metric, panel.unit);
  std::string html =
      label("title", {0, 14}, title) + grid_lines(x, y, 4) + x_axis(xs, x, sweep.axis);
  if (panel.bound) {
    const double at = y(*panel.bound);
    html +=
        box("beyond", {x.from, at}, {x.to, panel.bound_name.starts_with("min") ? y.from : y.to});
    html += line("limit", {x.from, at}, {x.to, at}) +
            label("flag end bad", {x.to, at - 5}, panel.bound_name);
  }
  for (std::size_t i = 0; i < panel.lines.size(); ++i)
    html += fmt::format(R"(<g class="l{}">{}</g>)", i,
                        curve(panel.lines[i], sweep.names[i], panel, x, y));
  if (peak->invalid && !panel.bound) {
    const bool on_the_right = x(peak->x) > plot_width / 2;
    html += label(on_the_right ? "flag bad end" : "flag bad",
                  {x(peak->x) + (on_the_right ? -12 : 12), y(peak->y) + 4},
                  quantity_text(peak->y, panel.unit) + " is invalid");
  }
  return svg(plot_width, sweep_height, fmt::format("{} over {}", title, sweep.axis), html);
}

std::string figure_of(const Sweep& sweep) {
  std::string legend;
  for (std::size_t i = 0; i < sweep.names.size(); ++i)
    legend += fmt::format(R"(<li class="l{}"><i></i>{}</li>)", i,
                          xml_text(shortened(sweep.names[i], 200)));
  std::string panels;
  for (const Panel& panel : sweep.panels) panels += panel_plot(panel, sweep);
  const std::string invalid =
      sweep.invalid_cases == 0
          ? ""
          : fmt::format(R"( <span class="badge bad">✕ {} of {} invalid</span>)",
                        sweep.invalid_cases, counted(sweep.cases, "case"));
  const std::string failed = sweep.failed_cases == 0
                                 ? ""
                                 : fmt::format(R"( <span class="badge bad">{} failed</span>)",
                                               counted(sweep.failed_cases, "case"));
  return fmt::format(
      R"(<figure><figcaption>{} over {}{}</figcaption><ul class="legend">{}</ul><div class="panels">{}</div></figure>)"
      "\n",
      xml_text(sweep.format), xml_text(sweep.axis), invalid + failed, legend, panels);
}

}  // namespace

std::string sweep_section(std::span<const Sweep> sweeps, bool all) {
  const std::size_t drawn = all ? sweeps.size() : std::min(sweeps.size(), max_sweeps);
  std::string html;
  for (std::size_t i = 0; i < drawn; ++i) {
    if (i == max_unfolded)
      html += fmt::format("<details><summary>{}</summary>\n",
                          counted(sweeps.size() - i, "more figure"));
    html += figure_of(sweeps[i]);
  }
  if (drawn < sweeps.size())
    html +=
        fmt::format("<p class=\"dim\">--verbose draws the other {}.</p>\n", sweeps.size() - drawn);
  if (drawn > max_unfolded) html += "</details>\n";
  return section("Curves",
                 "Cases that differ in one number. A red cross is an invalid run: its speed means "
                 "nothing. A dotted line is the baseline, where there is one.",
                 html);
}

}  // namespace tokgate::html
