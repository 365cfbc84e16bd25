#include "gate/show.hpp"

#include "analysis/layout.hpp"
#include "analysis/pivot.hpp"
#include "analysis/rank.hpp"
#include "analysis/sweeps.hpp"
#include "analysis/tables.hpp"
#include "base/ranges.hpp"
#include "judge/validity.hpp"

namespace tokgate {

Listing show(Session& session, const ShowOptions& options) {
  const auto read = std::make_shared<std::pair<Run, Points>>(session.read(options.runs), Points());
  auto& [run, points] = *read;
  session.note_idle_capacities(run);
  narrow(run, session.where());
  points = session.pooled(run.results);

  const Rules rules = session.rules();
  Listing listing{run.results, session.warnings(), rules.metrics};
  for (const Result& result : run.results) {
    std::vector<Finding> invalid = invalid_findings({{&result}}, {}, rules);
    if (!invalid.empty()) listing.invalid.emplace(&result, std::move(invalid.front()));
  }
  if (!options.metrics.empty()) require_metrics(options.metrics, metrics_in(points));
  if (!options.rank.empty()) listing.ranking = rank(points, options.rank, rules);
  if (options.plots) {
    const auto alone = [](const auto& entry) { return Pairing{&entry.first, &entry.second}; };
    listing.sweeps = sweeps_of(mapped(points, alone), invalid_findings(points, rules), rules);
  }
  listing.tables_asked = listing.ranking || !options.columns.empty() || !options.metrics.empty();
  if (!listing.tables_asked) listing.curves = curve_tables(points, rules);
  listing.make_tables = [read, options, rules, ranking = listing.ranking](Tests tests) {
    if (ranking) return ranking_tables(*ranking, rules.metrics);
    return options.columns.empty()
               ? case_tables(read->second, options.metrics, tests, rules)
               : pivot_tables(read->second, options.columns, {}, options.metrics, rules);
  };
  return listing;
}

}  // namespace tokgate
