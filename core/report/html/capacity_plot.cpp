#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/html/page.hpp"
#include "report/html/plots.hpp"
#include "report/html/svg.hpp"

namespace tokgate::html {
namespace {

constexpr double capacity_height = 270;

// The part of the curve that is within the plot. Latency explodes at overload, and would flatten
// the rest.
std::vector<Xy> clipped(const Capacity& side, std::size_t target, const Scale& x, const Scale& y) {
  std::vector<Xy> curve;
  const LoadPoint* before = nullptr;
  for (const LoadPoint& point : side.points) {
    const double figure = point.figures.at(target);
    if (figure > y.high && before != nullptr && before->figures.at(target) < y.high) {
      const double share =
          (y.high - before->figures.at(target)) / (figure - before->figures.at(target));
      curve.push_back(
          {x(before->throughput + share * (point.throughput - before->throughput)), y.to});
    } else if (figure <= y.high) {
      curve.push_back({x(point.throughput), y(figure)});
    }
    before = &point;
  }
  return curve;
}

std::string side_plot(const Capacity& side, std::size_t target, bool is_base, const Scale& x,
                      const Scale& y) {
  std::string html = polyline("line", clipped(side, target, x, y));
  for (const LoadPoint& point : side.points) {
    const double figure = point.figures.at(target);
    if (figure > y.high) continue;
    html += dot("dot", {x(point.throughput), y(figure)}, 3.5,
                fmt::format("{}={}: {}, {}", side.over, point.load,
                            quantity_text(point.throughput, side.unit),
                            quantity_text(figure, side.targets.at(target).unit)));
  }
  const double at = x(side.throughput);
  html += line("line thin broken", {at, y.from}, {at, y.to});
  html += label(at > plot_width / 4 ? "flag ink end" : "flag ink",
                {at + (at > plot_width / 4 ? -5 : 5), y.to + (is_base ? 44 : 30)},
                quantity_text(side.throughput, side.unit));
  return fmt::format(R"(<g class="l{}">{}</g>)", is_base ? 4 : 0, html);
}

std::string target_plot(const CapacityPair& pair, std::size_t index) {
  const Objective& target = pair.now->targets.at(index);
  std::vector<const Capacity*> sides{pair.now.get()};
  if (pair.base && pair.base->unit == pair.now->unit) sides.insert(sides.begin(), pair.base.get());
  double widest = 0;
  double highest = target.bound;
  for (const Capacity* side : sides) {
    for (const LoadPoint& point : side->points) {
      widest = std::max(widest, point.throughput);
      highest = std::max({highest, std::min(point.figures.at(index), 2.5 * target.bound),
                          side->points.front().figures.at(index)});
    }
  }
  const Scale x{0, 1.05 * widest, 66, plot_width - 24};
  const Scale y{0, 1.08 * highest, capacity_height - 42, 28};
  const std::string title = fmt::format("{} against throughput", target.metric);
  std::string html = label("title", {0, 14}, title) + grid_lines(x, y, 4);
  for (const double tick : round_ticks(x.low, x.high, 6))
    html += label("middle", {x(tick), capacity_height - 22}, compact(tick));
  html += label("middle", {(x.from + x.to) / 2, capacity_height - 5}, pair.now->unit);
  html += line("limit", {x.from, y(target.bound)}, {x.to, y(target.bound)});
  html += label("flag bad", {x.from + 4, y(target.bound) - 5},
                "target " + quantity_text(target.bound, target.unit));
  for (const Capacity* side : sides) html += side_plot(*side, index, side != sides.back(), x, y);
  return svg(plot_width, capacity_height, title, html);
}

}  // namespace

std::string capacity_section(std::span<const CapacityPair> capacities, const CaseKeys& keys) {
  std::string figures;
  for (const CapacityPair& pair : capacities) {
    std::string panels;
    for (std::size_t i = 0; i < pair.now->targets.size(); ++i) panels += target_plot(pair, i);
    figures += fmt::format(
        R"(<figure><figcaption>{}</figcaption><p>{}</p>{}<div class="panels">{}</div></figure>)"
        "\n",
        xml_text(case_name(pair.id, keys)), xml_text(to_text(*pair.now)),
        pair.base
            ? R"(<ul class="legend"><li class="l0"><i></i>now</li><li class="l4"><i></i>baseline</li></ul>)"
            : "",
        panels);
  }
  return section("Capacity",
                 "Each dot is a measured load. A dashed line marks the most that is served within "
                 "all targets.",
                 figures);
}

}  // namespace tokgate::html
