#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "report/listing/listing.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

using Kind = GridColumn::Kind;

Grid ranking_table(const Ranking& ranking, std::span<const Place> places, const CaseKeys& keys,
                   const Catalog& metrics) {
  const auto any = [&](const auto& test) {
    return std::any_of(places.begin(), places.end(), test);
  };
  const bool has_beside = any([](const Place& place) { return place.beside.has_value(); });
  const bool has_invalid = any([](const Place& place) { return place.rank == 0; });
  const bool one_file =
      !any([&](const Place& place) { return place.source.file != places.front().source.file; });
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
  if (any([](const Place& place) { return place.tied; }))
    grid.notes.emplace_back(
        "= marks a tie: noise could explain the difference from the first case of that rank.");
  return grid;
}

}  // namespace

std::vector<Grid> ranking_tables(const Ranking& ranking, const Catalog& metrics) {
  std::vector<Grid> grids;
  for (auto first = ranking.places.begin(); first != ranking.places.end();) {
    const auto last = std::find_if(first, ranking.places.end(),
                                   [&](const Place& place) { return place.work != first->work; });
    std::vector<Case> cases;
    std::transform(first, last, std::back_inserter(cases),
                   [](const Place& place) { return place.id; });
    grids.push_back(ranking_table(ranking, {first, last}, telling_keys(std::move(cases)), metrics));
    first = last;
  }
  if (ranking.places.size() == 1 && ranking.places.front().runs > 1)
    grids.back().notes.emplace_back(
        "Runs of one case are pooled. To rank files against each other, add --files cases.");
  if (ranking.without_metric > 0)
    grids.back().notes.push_back(fmt::format(
        "Left out: {} without {}.", counted(ranking.without_metric, "case"), ranking.metric));
  return grids;
}

}  // namespace tokgate
