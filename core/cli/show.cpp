#include <unistd.h>

#include "cli/options.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "judge/rank.hpp"
#include "judge/validity.hpp"
#include "report/listing.hpp"

namespace tokgate {
namespace {

constexpr Option rank_option{
    "rank", "METRIC",
    "Order the cases by METRIC: best first, ties within noise, invalid runs last"};
constexpr Option verbose_option{"verbose", "", "List every dimension and the environment"};

ExitCode show(const Arguments& arguments) {
  const Style style = style_of(arguments, STDOUT_FILENO);
  Session session(arguments);
  Run run = session.read(arguments.operands);
  Session::narrow(run, session.where(), option::where);
  const Points points = session.pooled(run.results);
  const Rules rules = session.rules();

  Listing listing{run.results, session.warnings(), rules.metrics};
  if (arguments.has(rank_option))
    listing.ranking = rank(points, arguments.value(rank_option), rules);
  for (const Result& result : run.results) {
    std::vector<Finding> invalid = invalid_findings({{&result}}, {}, rules);
    if (!invalid.empty()) listing.invalid.emplace(&result, std::move(invalid.front()));
  }
  write_standard_output(arguments.has(option::json) ? json_listing(listing)
                                                    : text_listing(listing, style));
  return exit_passed;
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .operands = "RUN...",
          .fewest_operands = 1,
          .most_operands = any_number,
          .summary = "Print what was read from benchmark logs",
          .description =
              "A RUN is a file, a folder, or - for standard input. Formats are recognised by their "
              "content.",
          .options = with_reading_options({rank_option, option::json, verbose_option}),
          .examples = {{"Which configuration decodes fastest?",
                        "tokgate show bench.log --rank decode_tps"},
                       {"See the dimensions that --where and policies can use",
                        "tokgate show bench.log --verbose"},
                       {"Hand the results to a script", "tokgate show bench.log --json"}},
          .run = show};
}

}  // namespace tokgate
