// Laying cases out as the rows of a table.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "judge/rules.hpp"
#include "match/points.hpp"
#include "model/grid.hpp"

namespace tokgate {

/// A grid with a row for each case, in natural order, and a column for each dimension that varies.
struct Layout {
  Grid grid;
  std::vector<std::size_t> order;  ///< For each row, its position in the cases.
};

Layout layout_of(std::span<const Case> cases);

/// The main metrics of those points, or those that the globs match, in the order of columns.
std::vector<std::string> metrics_to_show(std::span<const Point* const> points,
                                         std::span<const std::string> globs,
                                         const Catalog& metrics);

/// Throws if a glob of --metric matches none of the names.
void require_metrics(std::span<const std::string> globs, const std::vector<std::string>& names);

/// Why a run of the point is invalid, in a few words; empty if none is.
std::string why_invalid(const Point& point, const Rules& rules);

/// The mean of its runs, with their deviation. Empty if it lacks the metric.
GridCell figure_cell(const Point& point, std::string_view metric, bool is_invalid);

/// The unit that the first of the points gives the metric.
std::string unit_in(std::span<const Point* const> points, std::string_view metric,
                    const Catalog& metrics);

/// Adds a column, unless all of its cells are empty.
void add_column(Grid& grid, GridColumn column, std::vector<GridCell> cells);

}  // namespace tokgate
