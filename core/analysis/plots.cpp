#include "analysis/plots.hpp"

#include "analysis/history_summary.hpp"
#include "analysis/sweeps.hpp"

namespace tokgate {

void add_plots(Report& report, const Matching& matching, const Rules& rules) {
  report.sweeps = sweeps_of(matching.pairs, report.findings, rules);
  report.history_summary = summarise_histories_behind(report.findings, matching.pairs, rules);
}

}  // namespace tokgate
