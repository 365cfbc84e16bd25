#include "report/common/grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/common/escapes.hpp"
#include "report/html/page.hpp"
#include "report/html/plots.hpp"

namespace tokgate::html {
namespace {

std::string row_html(const Grid& grid, const GridRow& row, std::span<const double> longest) {
  constexpr std::array tones{"", " good", " doubt", " bad", " dim", " dim"};
  std::string cells;
  for (std::size_t x = 0; x < row.size(); ++x) {
    const GridCell& cell = row[x];
    const std::optional<double> key = cell.change ? cell.change : cell.value;
    const bool has_bar = longest[x] > 0 && cell.value > 0 && cell.mark != Mark::invalid;
    cells += fmt::format(R"(<td class="{}{}"{}>{}{}</td>)",
                         has_figures(grid.columns[x]) ? "number"
                         : cell.text.size() <= 24     ? "word short"
                                                      : "word",
                         tones.at(static_cast<std::size_t>(cell.mark)),
                         key ? fmt::format(R"( data-key="{:.9g}")", *key) : "",
                         xml_text(cell_text(cell)),
                         has_bar ? fmt::format(R"(<i class="bar" style="width:{:.0f}px"></i>)",
                                               200 * cell.value.value_or(0) / longest[x])
                                 : "");
  }
  return fmt::format("<tr>{}</tr>\n", cells);
}

}  // namespace

std::string grid_section(const Grid& grid) {
  std::string head;
  std::vector<double> longest(grid.columns.size());
  for (std::size_t x = 0; x < grid.columns.size(); ++x) {
    const GridColumn& column = grid.columns[x];
    head += fmt::format(R"(<th scope="col" class="{}">{}</th>)",
                        has_figures(column) ? "number" : "word", xml_text(title_of(column)));
    for (const GridRow& row : grid.rows) {
      if (column.kind == GridColumn::Kind::bars && row[x].mark != Mark::invalid)
        longest[x] = std::max(longest[x], row[x].value.value_or(0));
    }
  }
  std::string rows;
  for (const GridRow& row : grid.rows) rows += row_html(grid, row, longest);
  return section(
      grid.title, caption_of(grid),
      fmt::format("<div class=\"grid\"><table "
                  "class=\"fit\">\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody>\n<tfoot>{}</"
                  "tfoot></table></div>\n{}",
                  head, rows, grid.total.empty() ? "" : row_html(grid, grid.total, longest),
                  bullets("notes", notes_of(grid))));
}

}  // namespace tokgate::html
