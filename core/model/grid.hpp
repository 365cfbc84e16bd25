// A table of figures, for any kind of report to lay out.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/interval.hpp"
#include "model/result.hpp"

namespace tokgate {

enum class Mark : std::uint8_t { none, good, doubt, bad, invalid, within_noise };

/// Text, or a figure, or a change, or a figure with its change.
struct GridCell {
  std::string text{};
  std::optional<double> value{};
  std::optional<double> stddev{};
  std::optional<double> change{};
  std::optional<Interval> interval{};
  Mark mark = Mark::none;
};

struct GridColumn {
  enum class Kind : std::uint8_t {
    name,       ///< Says which row this is.
    redundant,  ///< The same, but other columns tell the rows apart without it.
    figure,
    bars,  ///< A figure, which a page also draws.
    remark,
  };
  std::string title;
  Kind kind = Kind::name;
  std::string unit{};
};

inline bool has_figures(const GridColumn& column) {
  return column.kind == GridColumn::Kind::figure || column.kind == GridColumn::Kind::bars;
}

/// Whether cases that differ only in their `test`, as pp512 and tg128 do, share a row.
enum class Tests : std::uint8_t { apart, side_by_side };

using GridRow = std::vector<GridCell>;

struct Grid {
  std::string title{};
  Fields shared{};  ///< What all of its rows have.
  std::vector<GridColumn> columns{};
  std::vector<GridRow> rows{};
  GridRow total{};  ///< Empty, or a last row that sums up the others.
  std::vector<std::string> notes{};
};

}  // namespace tokgate
