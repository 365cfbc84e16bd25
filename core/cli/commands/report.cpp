#include "analysis/plots.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "gate/shards.hpp"

namespace tokgate {
namespace {

constexpr Option expect_option{"expect", "N", "How many shards there are. Fewer reports is exit 2"};

ExitCode run_report(const Arguments& arguments) {
  const std::optional<std::uint64_t> expected = count_of(arguments, expect_option, 1);
  if (!expected)
    throw Error("without --expect, a dead shard would go unnoticed",
                "add --expect N, the number of shards; for a single report, --expect 1");
  Report report = merge_reports({arguments.operands, *expected, output_files(arguments)});
  if (wants_plots(arguments)) add_curves_of_findings(report);
  return publish(report, arguments);
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .operands = "REPORT...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Merge the JSON reports of several shards into one verdict",
      .description =
          "A REPORT is a file from --report json, or a folder that holds some. The worst verdict "
          "wins, and a shard that left no report is exit 2.",
      .options = with_verdict_options({expect_option, option::color}),
      .examples = {{"Make a page of a saved report",
                    "tokgate report gate.json --expect 1 --report html=gate.html"},
                   {"One verdict for a matrix of two jobs", "tokgate report reports --expect 2"}},
      .run = run_report};
}

}  // namespace tokgate
