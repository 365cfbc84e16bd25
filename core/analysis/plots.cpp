#include "analysis/plots.hpp"

#include <deque>

#include "analysis/history_summary.hpp"
#include "analysis/sweeps.hpp"

namespace tokgate {

void add_plots(Report& report, const Matching& matching, const Rules& rules) {
  report.sweeps = sweeps_of(matching.pairs, report.findings, rules);
  report.history_summary = summarise_histories_behind(report.findings, matching.pairs, rules);
}

void add_curves_of_findings(Report& report) {
  Catalog metrics;
  std::map<Case, std::pair<Result, Result>> sides;
  for (const Finding& finding : report.findings) {
    const auto* words = reason_as<Worded>(finding);
    if (!finding.value || words == nullptr || words->in_baseline) continue;
    auto& [base, now] = sides[finding.id];
    now.metrics[finding.metric].value = *finding.value;
    if (finding.baseline) base.metrics[finding.metric].value = *finding.baseline;
    metrics[finding.metric] = {finding.unit, finding.status == Status::invalid ? Better::unknown
                                             : words->floor                    ? Better::higher
                                                                               : Better::lower};
  }
  for (std::size_t i = 0; i < report.main_metrics.size(); ++i)
    metrics[report.main_metrics[i]].column = i + 1;
  std::deque<Point> points;
  std::vector<Pairing> pairs;
  pairs.reserve(sides.size());
  for (const auto& [id, results] : sides)
    pairs.push_back({&id,
                     &points.emplace_back(Point{{&results.second}}),
                     {&points.emplace_back(Point{{&results.first}})}});
  const Policy none;
  report.sweeps = sweeps_of(pairs, report.findings, {none, metrics});
}

}  // namespace tokgate
