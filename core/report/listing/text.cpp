#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "model/case_names.hpp"
#include "report/common/escapes.hpp"
#include "report/common/grid.hpp"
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
    append_range(rows, blocks[i]);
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

}  // namespace

std::vector<std::string> notes_of(const Listing& listing) {
  if (std::ranges::none_of(listing.results, [](const Result& result) {
        return result.environment.contains(overlap_key);
      }))
    return {};
  return {std::string(overlap_note)};
}

std::string markdown_listing(const Listing& listing) {
  std::vector<std::string> blocks = mapped(listing.tables, markdown_grid);
  append_range(blocks, mapped(listing.curves, markdown_grid));
  for (const std::string& note : notes_of(listing)) blocks.push_back(markdown_prose(note) + "\n");
  for (const Warning& warning : first_n(listing.warnings, max_warnings))
    blocks.push_back(fmt::format("> **Warning:** {}\n",
                                 markdown_prose(placed(warning.source, warning.message))));
  return sdk::join(blocks, "\n");
}

std::string text_listing(const Listing& listing, const Style& style) {
  Page page(style);
  for (const Grid& grid : listing.tables) write_grid(page, grid, style.width);
  if (listing.tables.empty()) {
    const CaseKeys keys = telling_keys(mapped(listing.results, &Result::id));
    const auto file_of = [](const Result& result) { return result.source.file; };
    for (const auto results : chunks_by(listing.results, file_of))
      write_file(page, listing, results, keys, style);
  }
  for (const Grid& grid : listing.curves) write_grid(page, grid, style.width);
  for (const std::string& note : notes_of(listing)) {
    page.gap();
    page.paragraph({note});
  }
  write_explanations(page, listing.explanations, style.verbose);
  if (!listing.warnings.empty()) page.gap();
  page.warnings(listing.warnings, max_warnings);
  return page.text();
}

}  // namespace tokgate
