#include <fmt/format.h>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "report/listing/listing.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

using Kind = GridColumn::Kind;

Grid ranking_table(const Ranking& ranking, std::span<const Place> places, const CaseKeys& keys,
                   const Catalog& metrics) {
  const bool has_beside =
      std::ranges::any_of(places, [](const Place& place) { return place.beside.has_value(); });
  const bool has_invalid =
      std::ranges::any_of(places, [](const Place& place) { return place.rank == 0; });
  const bool one_file = !std::ranges::any_of(
      places, [&](const Place& place) { return place.source.file != places.front().source.file; });
  Grid grid{.title = fmt::format("By {}, best first", ranking.metric),
            .shared = places.front().work,
            .columns = {{"rank"},
                        {"case"},
                        {ranking.metric, Kind::bars, info_of(metrics, ranking.metric).unit},
                        {"from best", Kind::figure}}};
  if (has_beside)
    grid.columns.push_back({ranking.beside, Kind::figure, info_of(metrics, ranking.beside).unit});
  if (has_invalid) grid.columns.push_back({"invalid", Kind::remark});
  grid.columns.push_back({one_file ? "line" : "source", Kind::remark});
  for (const Place& place : places) {
    const Mark mark = place.rank == 0 ? Mark::invalid : Mark::none;
    GridRow& row = grid.rows.emplace_back(GridRow{
        {place.rank == 0 ? "" : fmt::format("{}{}", place.rank, place.tied ? "=" : "")},
        {case_name(place.id, keys) + (place.runs > 1 ? fmt::format(" ({} runs)", place.runs) : "")},
        {.value = place.value, .stddev = place.stddev, .mark = place.rank == 1 ? Mark::good : mark},
        {.change = &place == places.data() ? std::nullopt : place.from_best}});
    if (has_beside)
      row.push_back({.value = place.beside, .mark = place.beside ? mark : Mark::none});
    if (has_invalid)
      row.push_back({.text = place.invalid ? invalid_text(*place.invalid) : "", .mark = Mark::bad});
    row.push_back({one_file ? std::to_string(place.source.line) : to_text(place.source)});
  }
  if (std::ranges::any_of(places, &Place::tied))
    grid.notes.emplace_back(
        "= marks a tie: noise could explain the difference from the first case of that rank.");
  return grid;
}

}  // namespace

std::vector<Grid> ranking_tables(const Ranking& ranking, const Catalog& metrics) {
  std::vector<Grid> grids =
      mapped(chunks_by(ranking.places, &Place::work), [&](const std::span<const Place> places) {
        return ranking_table(ranking, places, telling_keys(mapped(places, &Place::id)), metrics);
      });
  if (ranking.places.size() == 1 && ranking.places.front().runs > 1)
    grids.back().notes.emplace_back(
        "Runs of one case are pooled. To rank files against each other, add --files cases.");
  if (ranking.without_metric > 0)
    grids.back().notes.push_back(fmt::format(
        "Left out: {} without {}.", counted(ranking.without_metric, "case"), ranking.metric));
  return grids;
}

}  // namespace tokgate
