#include <algorithm>
#include <cmath>

#include "report/html/plots.hpp"
#include "report/html/svg.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate::html {

std::string_view tone_of(const Finding& finding) {
  return finding.blocking ? "bad" : finding.status < Status::improved ? "doubt" : "good";
}

// The baseline is in the middle. Without one, the axis is in the metric's unit and starts at 0.
std::string change_plot(const Finding& finding) {
  constexpr double width = 240;
  constexpr double top = 1;
  constexpr double middle = 10;
  constexpr double bottom = 19;
  const Worded words = in_words(finding);
  const std::optional<double> bound = words.floor ? words.floor : words.ceiling;
  if (!finding.value || !bound) return {};
  const double base = finding.baseline.value_or(0);
  const double value = *finding.value - base;
  const double limit = *bound - base;
  const Interval span = finding.interval ? Interval{finding.interval->low * std::abs(base),
                                                    finding.interval->high * std::abs(base)}
                                         : Interval{value, value};
  // A very wide interval runs off the edge, so that it doesn't squeeze the rest into a point.
  const double core = std::max(std::abs(value), std::abs(limit));
  const double reach = 1.15 * std::max({2 * std::abs(limit), core,
                                        std::min(std::max(-span.low, span.high), 3 * core)});
  const bool centred = finding.baseline || value < 0 || limit < 0;
  const Scale x{centred ? -reach : 0, reach, 4, width - 4};

  std::string html = line("rule", {x.from, middle}, {x.to, middle});
  html += box("beyond", {words.floor ? x.from : x.to, top}, {x(limit), bottom});
  html += line("limit", {x(limit), top}, {x(limit), bottom});
  if (finding.baseline) html += line("zero", {x(0), top}, {x(0), bottom});
  if (finding.interval) html += line("span", {x(span.low), middle}, {x(span.high), middle});
  html += finding.status == Status::invalid ? cross({x(value), middle}, "")
                                            : dot("dot", {x(value), middle}, 4, "");
  return svg(width, bottom + 1, headline(finding), html);
}

}  // namespace tokgate::html
