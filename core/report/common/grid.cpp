#include "report/common/grid.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/common/figures.hpp"

namespace tokgate {
namespace {

using Kind = GridColumn::Kind;

// Four significant digits, or three below ten, so that neighbours line up. The deviation gets as
// many decimals.
std::string mean_text(double value, double stddev) {
  const double size = std::abs(value);
  const bool is_plain = size < 0.01 || size >= 1e15 || (stddev == 0 && value == std::round(value));
  const int decimals =
      is_plain ? 0
               : std::max(0, (size < 10 ? 2 : 3) - static_cast<int>(std::floor(std::log10(size))));
  const auto text = [&](double figure) {
    return is_plain ? figure_text(figure) : fmt::format("{:.{}f}", figure, decimals);
  };
  return stddev > 0 ? text(value) + " ± " + text(stddev) : text(value);
}

template <typename Test>
bool any_cell(const Grid& grid, const Test& test) {
  return std::ranges::any_of(grid.rows,
                             [&](const GridRow& row) { return std::ranges::any_of(row, test); });
}

std::vector<Row> text_rows(const Grid& grid) {
  std::vector<Row> rows(1);
  const bool has_units = std::ranges::any_of(
      grid.columns, [](const GridColumn& column) { return title_of(column) != column.title; });
  if (has_units) rows.emplace_back();
  for (const GridColumn& column : grid.columns) {
    rows.front().push_back({column.title, Tone::dim});
    if (has_units)
      rows.back().push_back({title_of(column) == column.title ? "" : column.unit, Tone::dim});
  }
  const auto add = [&](const GridRow& cells) {
    Row& row = rows.emplace_back();
    for (const GridCell& cell : cells) row.push_back({cell_text(cell), tone_of(cell.mark)});
  };
  for (const GridRow& row : grid.rows) add(row);
  if (!grid.total.empty()) add(grid.total);
  return rows;
}

// The columns of each part. Names can wrap, and every part repeats them.
std::vector<std::vector<std::size_t>> parts_of(const Grid& grid, std::span<const Row> rows,
                                               std::size_t page) {
  constexpr std::size_t wrapped = 24;
  std::vector<std::size_t> widths(grid.columns.size());
  std::size_t whole = 0;
  for (std::size_t x = 0; x < widths.size(); ++x) {
    for (const Row& row : rows) widths[x] = std::max(widths[x], width_of(row[x].text));
    whole += widths[x] + 2;
    widths[x] = std::min(widths[x], wrapped) + 2;
  }
  std::vector<std::size_t> names;
  std::size_t lead = 0;
  for (std::size_t x = 0; x < widths.size(); ++x) {
    if (grid.columns[x].kind != Kind::name) continue;
    names.push_back(x);
    lead += widths[x];
  }
  std::vector<std::vector<std::size_t>> parts{names};
  std::size_t used = lead;
  for (std::size_t x = 0; x < widths.size(); ++x) {
    const Kind kind = grid.columns[x].kind;
    if (kind == Kind::name || (kind == Kind::redundant && whole > page + 2)) continue;
    // A change stays with its figure.
    const bool has_change =
        x + 1 < widths.size() && grid.columns[x + 1].title == grid.columns[x].title + " change";
    if (used + widths[x] + (has_change ? widths[x + 1] : 0) > page + 2 &&
        parts.back().size() > names.size()) {
      parts.push_back(names);
      used = lead;
    }
    parts.back().push_back(x);
    used += widths[x];
  }
  for (std::vector<std::size_t>& part : parts) std::sort(part.begin(), part.end());
  return parts;
}

}  // namespace

Tone tone_of(Mark mark) {
  constexpr std::array tones{Tone::plain, Tone::green, Tone::yellow,
                             Tone::red,   Tone::dim,   Tone::dim};
  return tones.at(static_cast<std::size_t>(mark));
}

std::string cell_text(const GridCell& cell) {
  std::vector<std::string> parts;
  if (cell.value) parts.push_back(mean_text(*cell.value, cell.stddev.value_or(0)));
  if (cell.mark == Mark::within_noise) parts.emplace_back("~");
  if (cell.change)
    parts.push_back(cell.value ? "(" + percent_text(*cell.change) + ")"
                               : percent_text(*cell.change));
  if (cell.interval && is_telling(*cell.interval))
    parts.push_back("± " + size_text((cell.interval->high - cell.interval->low) / 2));
  if (!cell.text.empty()) parts.push_back(cell.text);
  const std::string text = sdk::join(parts, " ");
  return cell.mark == Mark::invalid ? text + " ✕" : text;
}

std::string title_of(const GridColumn& column) {
  return sdk::is_among(column.unit, {"", "count"})
             ? column.title
             : fmt::format("{} ({})", column.title, column.unit);
}

std::string caption_of(const Grid& grid) {
  Fields shown = grid.shared;
  shown.erase_if([&](const auto& entry) {
    return sdk::is_among(entry.first, {"args", "env"}) ||
           (sdk::is_among(entry.first, {"format", "metric"}) &&
            grid.title.starts_with(entry.second));
  });
  return fields_text(shown);
}

std::vector<std::string> notes_of(const Grid& grid) {
  std::vector<std::string> notes;
  if (any_cell(grid, [](const GridCell& cell) { return cell.mark == Mark::invalid; }))
    notes.emplace_back("✕ marks an invalid run, whose figures mean nothing.");
  if (any_cell(grid, [](const GridCell& cell) { return cell.interval.has_value(); }))
    notes.emplace_back(
        "After a change, ± is half of its 95% interval, and a tilde says that noise could explain "
        "it.");
  append_range(notes, grid.notes);
  return notes;
}

void write_grid(Page& page, const Grid& grid, std::size_t width) {
  page.gap();
  page.paragraph({grid.title, Tone::bold});
  page.paragraph({caption_of(grid), Tone::dim});
  const std::vector<Row> all = text_rows(grid);
  bool is_first = true;
  for (const std::vector<std::size_t>& part : parts_of(grid, all, width)) {
    std::vector<Row> rows(all.size());
    std::string alignment;
    for (const std::size_t x : part) {
      alignment += has_figures(grid.columns[x]) ? 'r' : 'l';
      for (std::size_t y = 0; y < all.size(); ++y) rows[y].push_back(all[y][x]);
    }
    if (!std::exchange(is_first, false)) page.gap();
    page.table(rows, alignment);
  }
  for (const std::string& note : notes_of(grid)) page.paragraph({note, Tone::dim});
}

std::string markdown_head(const Grid& grid) {
  std::string titles = "\n|";
  std::string rule = "\n|";
  for (const GridColumn& column : grid.columns) {
    titles += fmt::format(" {} |", markdown_prose(shortened(title_of(column), 300)));
    rule += has_figures(column) ? "--:|" : "---|";
  }
  return titles + rule + "\n";
}

std::string markdown_row(const Grid& grid, const GridRow& row) {
  std::string line = "|";
  for (std::size_t x = 0; x < row.size(); ++x) {
    const std::string text = shortened(cell_text(row[x]), 300);
    // Figures are tokgate's own words, and the rest may be anybody's.
    const std::string safe = has_figures(grid.columns[x]) && row[x].text.empty() ? text
                             : grid.columns[x].kind > Kind::redundant ? markdown_prose(text)
                                                                      : markdown_code(text);
    line +=
        fmt::format(" {0}{1}{0} |", row[x].mark == Mark::bad && !safe.empty() ? "**" : "", safe);
  }
  return line + "\n";
}

std::string markdown_grid(const Grid& grid) {
  std::string text = fmt::format("### {}\n", markdown_prose(grid.title));
  if (const std::string caption = caption_of(grid); !caption.empty())
    text += fmt::format("\n{}\n", markdown_code(caption));
  if (!grid.columns.empty() && !grid.rows.empty()) text += markdown_head(grid);
  for (const GridRow& row : grid.rows) text += markdown_row(grid, row);
  if (!grid.total.empty()) text += markdown_row(grid, grid.total);
  for (const std::string& note : notes_of(grid))
    text += fmt::format("\n{}\n", markdown_prose(note));
  return text;
}

}  // namespace tokgate
