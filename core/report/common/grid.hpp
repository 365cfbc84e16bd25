// A grid, in each kind of report but HTML.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json_writer.hpp"
#include "model/grid.hpp"
#include "report/common/page.hpp"

namespace tokgate {

Tone tone_of(Mark mark);
/// Such as "41.2 ± 0.3", "+4.1% ± 1.2%" or "38.9 (-5.6%) FAIL".
std::string cell_text(const GridCell& cell);
std::string title_of(const GridColumn& column);
/// What all rows have; empty if the title says it all.
std::string caption_of(const Grid& grid);
/// Its own notes, after what explains its signs.
std::vector<std::string> notes_of(const Grid& grid);

/// One that is too wide for the page goes on in a second part.
void write_grid(Page& page, const Grid& grid, std::size_t width);

std::string markdown_head(const Grid& grid);
std::string markdown_row(const Grid& grid, const GridRow& row);
std::string markdown_grid(const Grid& grid);

/// All as one table, with a column for whatever tells them apart.
std::string csv_grids(std::span<const Grid> grids);

void write_grids(JsonWriter& json, std::span<const Grid> grids);

}  // namespace tokgate
