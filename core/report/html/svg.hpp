// Scales and shapes for inline SVG. Colours come from the style sheet, by class.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tokgate::html {

inline constexpr double plot_width = 560;

/// From figures to pixels. What lies outside is drawn at the edge.
struct Scale {
  double low;
  double high;
  double from;
  double to;
  bool logarithmic = false;

  double operator()(double value) const;
};

/// Round figures between `low` and `high`: about `count` of them.
std::vector<double> round_ticks(double low, double high, int count);

struct Xy {
  double x;
  double y;
};

std::string svg(double width, double height, std::string_view description, std::string_view html);
std::string line(std::string_view kind, Xy from, Xy to);
std::string box(std::string_view kind, Xy corner, Xy opposite);
std::string label(std::string_view kind, Xy at, std::string_view text);
/// A long one keeps the highest and the lowest point of each stretch, so that spikes stay.
std::string polyline(std::string_view kind, std::span<const Xy> points);
/// These show `tip` under the pointer.
std::string dot(std::string_view kind, Xy at, double radius, std::string_view tip);
std::string cross(Xy at, std::string_view tip);

/// Level lines across the plot, with their figures to the left of it.
std::string grid_lines(const Scale& x, const Scale& y, int count);

}  // namespace tokgate::html
