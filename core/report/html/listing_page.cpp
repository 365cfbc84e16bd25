#include <fmt/format.h>

#include <set>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"
#include "report/html/page.hpp"
#include "report/html/pages.hpp"
#include "report/html/plots.hpp"
#include "report/listing/explanation.hpp"
#include "report/listing/listing.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {
namespace {

std::string mean_html(double value, std::optional<double> stddev) {
  return html::compact(value) + (stddev > 0 ? " ± " + html::compact(*stddev) : "");
}

std::string place_cell(const Source& source) {
  return fmt::format(R"(<td class="dim" title="{}">{}</td>)", xml_text(source.file),
                     xml_text(sdk::file_name(to_text(source))));
}

std::string result_rows(const Result& result, const Listing& listing, const CaseKeys& keys) {
  const auto invalid = listing.invalid.find(&result);
  const bool valid = invalid == listing.invalid.end();
  const std::string start = fmt::format(
      R"(<tr data-status="{0}" class="{1}"><td class="badge">{0}</td><td>{2}<small>{3}</small></td>)",
      valid ? "valid" : "invalid", valid ? "" : "bad", xml_text(case_name(result.id, keys)),
      valid ? "" : xml_text(lead_of(invalid->second)));
  std::string rows;
  for (const auto& [name, measurement] : result.metrics) {
    const std::string& unit = unit_of(listing.metrics, name, measurement);
    rows += fmt::format(
        "{}<td>{}</td>{}<td>{}</td>{}</tr>\n", start, xml_text(name),
        html::number_cell(measurement.value, mean_html(measurement.value, measurement.stddev)),
        unit == "count" ? "" : xml_text(unit), place_cell(source_of(result, name)));
  }
  return rows.empty() ? fmt::format("{}<td></td><td></td><td></td>{}</tr>\n", start,
                                    place_cell(result.source))
                      : rows;
}

}  // namespace

std::string html_listing(const Listing& listing, const Style& style) {
  const CaseKeys keys = telling_keys(mapped(listing.results, &Result::id));
  std::set<std::string> files;
  for (const Result& result : listing.results) files.insert(result.source.file);
  const std::string sources = some_of(files, 4);
  std::string body = fmt::format(
      R"(<header class="{}"><h1>{}{}</h1><p class="dim">{}</p>{}</header>)"
      "\n",
      listing.invalid.empty() ? "" : "bad",
      listing.results.empty() ? "Side by side" : counted(listing.results.size(), "result"),
      listing.invalid.empty()
          ? ""
          : fmt::format(R"(, <span class="badge">{} invalid</span>)", listing.invalid.size()),
      xml_text(sources),
      html::warning_list(listing.warnings) + html::bullets("notes", notes_of(listing)));
  for (const Grid& grid : listing.tables) body += html::grid_section(grid);
  std::vector<CapacityPair> capacities;
  for (const Result& result : listing.results) {
    if (result.capacity) capacities.push_back({result.id, result.capacity});
  }
  body += html::capacity_section(capacities, keys);
  body += html::sweep_section(listing.sweeps, style.verbose);
  for (const Grid& grid : listing.curves) body += html::grid_section(grid);
  std::string rows;
  for (const Result& result : listing.results) rows += result_rows(result, listing, keys);
  body +=
      html::section("Results", "Each figure that was read, with its deviation where that is known.",
                    html::table({{"Status", "status"},
                                 {"Case", "case"},
                                 {"Metric", "metric"},
                                 {"Value", "number metric"},
                                 {"Unit", "status"},
                                 {"Source", "place"}},
                                rows));
  for (const Explanation& explanation : listing.explanations)
    body += html::section(heading_of(explanation), "",
                          html::bullets("notes", sentences_of(explanation, style.verbose)));
  return html::document("tokgate: " + sources, body);
}

}  // namespace tokgate
