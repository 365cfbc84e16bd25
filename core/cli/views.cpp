#include "cli/views.hpp"

#include "cli/publish.hpp"
#include "report/common/grid.hpp"
#include "report/html/pages.hpp"

namespace tokgate {

void publish(Listing listing, const std::function<std::vector<Grid>(Tests)>& tables,
             bool tables_asked, const Arguments& arguments) {
  const auto with_tables = [&](bool wanted) -> const Listing& {
    listing.tables = wanted ? tables(Tests::side_by_side) : std::vector<Grid>();
    return listing;
  };
  // A table of one or two rows would only hide figures.
  const bool is_long = listing.results.size() > 2 && listing.explanations.empty();
  publish(
      Views{{"text",
             [&](const Style& style) {
               return text_listing(with_tables(tables_asked || (is_long && !style.verbose)), style);
             }},
            {"json", [&](const Style&) { return json_listing(with_tables(tables_asked)); }},
            {"markdown", [&](const Style&) { return markdown_listing(with_tables(true)); }},
            {"csv", [&](const Style&) { return csv_grids(tables(Tests::apart)); }},
            {"html", [&](const Style& style) { return html_listing(with_tables(true), style); }}},
      arguments);
}

}  // namespace tokgate
