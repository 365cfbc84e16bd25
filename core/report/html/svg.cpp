#include "report/html/svg.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/common/escapes.hpp"
#include "report/html/page.hpp"

namespace tokgate::html {
namespace {

std::string title(std::string_view tip) {
  return tip.empty() ? "" : "<title>" + xml_text(shortened(tip, 300)) + "</title>";
}

}  // namespace

double Scale::operator()(double value) const {
  const double share = logarithmic ? std::log(value / low) / std::log(high / low)
                                   : (value / 2 - low / 2) / (high / 2 - low / 2);
  return from + (to - from) * (std::isnan(share) ? 0.5 : std::clamp(share, 0.0, 1.0));
}

std::vector<double> round_ticks(double low, double high, int count) {
  const double rough = (high - low) / count;
  if (!std::isnormal(rough) || rough < 0) return {low};
  const double power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough <= 1.5 * power   ? 1
                               : rough <= 3.5 * power ? 2
                               : rough <= 7.5 * power ? 5
                                                      : 10);
  std::vector<double> ticks;
  for (int i = 0; i <= 2 * count; ++i) {
    // Adding 0 turns -0 into 0.
    const double tick = (std::ceil(low / step) + i) * step + 0.0;
    if (tick <= high) ticks.push_back(tick);
  }
  return ticks;
}

std::string svg(double width, double height, std::string_view description, std::string_view html) {
  return fmt::format(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)", width,
                     height, xml_text(shortened(description, 300)), html);
}

std::string line(std::string_view kind, Xy from, Xy to) {
  return fmt::format(R"(<path class="{}" d="M{:.1f} {:.1f}L{:.1f} {:.1f}"/>)", kind, from.x, from.y,
                     to.x, to.y);
}

std::string box(std::string_view kind, Xy corner, Xy opposite) {
  return fmt::format(R"(<path class="{0}" d="M{1:.1f} {2:.1f}H{3:.1f}V{4:.1f}H{1:.1f}Z"/>)", kind,
                     corner.x, corner.y, opposite.x, opposite.y);
}

std::string label(std::string_view kind, Xy at, std::string_view text) {
  return fmt::format(R"(<text class="{}" x="{:.0f}" y="{:.0f}">{}</text>)", kind, at.x, at.y,
                     xml_text(shortened(text, 70)));
}

std::string polyline(std::string_view kind, std::span<const Xy> points) {
  constexpr std::size_t max_stretches = 200;
  if (points.size() < 2) return {};
  const std::size_t stretches = std::min(points.size(), max_stretches);
  std::string list;
  for (std::size_t i = 0; i < stretches; ++i) {
    const Xy* first = &points[i * points.size() / stretches];
    const Xy* last = points.data() + (i + 1) * points.size() / stretches;
    const auto extremes =
        std::minmax_element(first, last, [](const Xy& a, const Xy& b) { return a.y < b.y; });
    const auto [early, late] = std::minmax(extremes.first, extremes.second);
    list += fmt::format("{:.1f},{:.1f} ", early->x, early->y);
    if (late != early) list += fmt::format("{:.1f},{:.1f} ", late->x, late->y);
  }
  return fmt::format(R"(<polyline class="{}" points="{}"/>)", kind, list);
}

std::string dot(std::string_view kind, Xy at, double radius, std::string_view tip) {
  return fmt::format(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="{}">{}</circle>)", kind, at.x,
                     at.y, radius, title(tip));
}

std::string cross(Xy at, std::string_view tip) {
  return fmt::format(R"(<path class="cross" d="M{:.1f} {:.1f}l10 10m0-10l-10 10">{}</path>)",
                     at.x - 5, at.y - 5, title(tip));
}

std::string grid_lines(const Scale& x, const Scale& y, int count) {
  std::string html;
  for (const double tick : round_ticks(y.low, y.high, count)) {
    html += line("rule", {x.from, y(tick)}, {x.to, y(tick)});
    html += label("end", {x.from - 8, y(tick) + 4}, compact(tick));
  }
  return html;
}

}  // namespace tokgate::html
