#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "model/case_names.hpp"
#include "report/common/page.hpp"
#include "report/listing/explanation.hpp"
#include "report/listing/listing.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

constexpr std::size_t max_warnings = 20;

std::string spread_text(std::optional<double> stddev) {
  return stddev > 0 ? "± " + figure_text(*stddev) : "";
}

// What tells how well it went comes before the size of the workload.
std::vector<std::string> figures_of(const Result& result, const Catalog& metrics,
                                    const Style& style) {
  std::vector<std::string> names = keys_of(result.metrics);
  std::erase_if(names, [&](const std::string& name) {
    return !style.verbose && info_of(metrics, name).of_answers == OfAnswers::share &&
           result.metrics.at(name).value == 0;
  });
  std::stable_partition(names.begin(), names.end(), [&](const std::string& name) {
    return info_of(metrics, name).better != Better::unknown;
  });
  return names;
}

void write_file(Page& page, const Listing& listing, std::span<const Result> results,
                const CaseKeys& keys, const Style& style) {
  std::set<std::string> formats;
  std::vector<Row> rows{heading({"line", "case", "metric", "value", "", "unit", "n"})};
  // How tall the case's name will be is only known here, so its lines are dealt out to the rows.
  std::size_t others = 0;
  std::vector<std::vector<Row>> blocks;
  std::array<std::size_t, 7> widths{4, 0, 6, 5, 0, 4, 1};
  for (const Result& result : results) {
    formats.insert(result.id.format);
    std::vector<Row>& block = blocks.emplace_back();
    for (const std::string& name : figures_of(result, listing.metrics, style)) {
      const Measurement& measurement = result.metrics.at(name);
      const std::string& unit = unit_of(listing.metrics, name, measurement);
      block.push_back({{},
                       {},
                       {name},
                       {figure_text(measurement.value)},
                       {spread_text(measurement.stddev)},
                       {unit == "count" ? "" : unit},
                       {measurement.n > 1 ? std::to_string(measurement.n) : ""}});
    }
    if (block.empty()) block.emplace_back(widths.size());
    block.front()[0] = {std::to_string(result.source.line), Tone::dim};
    for (const Row& row : block) {
      for (std::size_t i = 0; i < row.size(); ++i)
        widths.at(i) = std::max(widths.at(i), width_of(row[i].text));
    }
  }
  for (const std::size_t width : widths) others += width == 0 ? 0 : width + 2;
  const std::size_t room = style.width - std::min(others, style.width - 16);

  for (std::size_t i = 0; i < results.size(); ++i) {
    std::size_t y = 0;
    const auto add = [&](const std::string& text, Tone tone) {
      for (std::string& line : wrap(text, room)) {
        if (y == blocks[i].size()) blocks[i].emplace_back(widths.size());
        blocks[i][y++][1] = {std::move(line), tone};
      }
    };
    add(case_name(results[i].id, keys), Tone::bold);
    if (const auto invalid = listing.invalid.find(&results[i]); invalid != listing.invalid.end()) {
      add("INVALID: " +
              (invalid->second.metric.empty() ? results[i].invalid : headline(invalid->second)),
          Tone::red);
    }
    if (style.verbose) {
      add(fields_text(results[i].id.dimensions), Tone::plain);
      add(fields_text(results[i].environment), Tone::dim);
    }
    rows.insert(rows.end(), blocks[i].begin(), blocks[i].end());
  }
  if (std::all_of(rows.begin() + 1, rows.end(),
                  [](const Row& row) { return row.back().text.empty(); }))
    rows.front().back() = {};
  page.gap();
  page.paragraph({fmt::format("{}: {} ({})", results.front().source.file,
                              counted(results.size(), "result"), sdk::join(formats, ", ")),
                  Tone::bold});
  page.table(rows, "rllrllr");
}

void write_ranking(Page& page, const Ranking& ranking, const MetricInfo& info,
                   const CaseKeys& keys) {
  page.paragraph({fmt::format("By {}{}, best first", ranking.metric,
                              info.unit.empty() ? "" : " in " + info.unit),
                  Tone::bold});
  const bool one_file = std::all_of(
      ranking.places.begin(), ranking.places.end(),
      [&](const Place& place) { return place.source.file == ranking.places.front().source.file; });
  std::vector<Row> rows{
      heading({"rank", "value", "", "from best", "case", one_file ? "line" : "source"})};
  bool any_tied = false;
  bool any_invalid = false;
  for (const Place& place : ranking.places) {
    std::string name = case_name(place.id, keys);
    if (place.runs > 1) name += fmt::format(" ({} runs)", place.runs);
    const Cell source{one_file ? std::to_string(place.source.line) : to_text(place.source),
                      Tone::dim};
    const std::string value = figure_text(place.value);
    const std::string spread = spread_text(place.stddev);
    if (place.rank == 0) {
      rows.push_back({{"-"},
                      {value, Tone::dim},
                      {spread, Tone::dim},
                      {"INVALID", Tone::red},
                      {name + ": " + invalid_text(place.invalid.value())},
                      source});
    } else {
      const std::string distance = rows.size() == 1  ? "best"
                                   : place.from_best ? percent_text(*place.from_best)
                                                     : "";
      rows.push_back({{fmt::format("{}{}", place.tied ? "=" : "", place.rank)},
                      {value},
                      {spread},
                      {distance, place.rank == 1 ? Tone::green : Tone::plain},
                      {name},
                      source});
    }
    any_tied = any_tied || place.tied;
    any_invalid = any_invalid || place.rank == 0;
  }
  page.table(rows, one_file ? "rrlrlr" : "rrlrll");
  std::vector<std::string> notes;
  if (any_tied)
    notes.emplace_back(
        "= marks a tie: noise could explain the difference from the first case of that rank.");
  if (any_invalid)
    notes.emplace_back(
        "An invalid run has no rank; `tokgate check` explains why its figure means nothing.");
  if (ranking.places.size() == 1 && ranking.places.front().runs > 1)
    notes.emplace_back(
        "Runs of one case are pooled. To rank files against each other, add --files cases.");
  if (ranking.without_metric > 0)
    notes.push_back(fmt::format("Left out: {} without {}.", counted(ranking.without_metric, "case"),
                                ranking.metric));
  if (!notes.empty()) page.gap();
  for (const std::string& note : notes) page.paragraph({note, Tone::dim});
}

}  // namespace

std::string text_listing(const Listing& listing, const Style& style) {
  Page page(style);
  std::vector<Case> cases;
  if (listing.ranking) {
    for (const Place& place : listing.ranking->places) cases.push_back(place.id);
    write_ranking(page, *listing.ranking, info_of(listing.metrics, listing.ranking->metric),
                  telling_keys(std::move(cases)));
  } else {
    for (const Result& result : listing.results) cases.push_back(result.id);
    const CaseKeys keys = telling_keys(std::move(cases));
    for (auto first = listing.results.begin(); first != listing.results.end();) {
      const auto next = std::find_if(first, listing.results.end(), [&](const Result& result) {
        return result.source.file != first->source.file;
      });
      write_file(page, listing, {first, next}, keys, style);
      first = next;
    }
  }
  write_explanations(page, listing.explanations, style.verbose);
  if (!listing.warnings.empty()) page.gap();
  page.warnings(listing.warnings, style.verbose ? listing.warnings.size() : max_warnings);
  return page.text();
}

}  // namespace tokgate
