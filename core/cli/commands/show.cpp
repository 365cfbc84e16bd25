#include <unistd.h>

#include "analysis/rank.hpp"
#include "analysis/sweeps.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "disk/file.hpp"
#include "gate/listing.hpp"
#include "judge/validity.hpp"
#include "report/html/pages.hpp"
#include "report/listing/explanation.hpp"
#include "report/listing/listing.hpp"

namespace tokgate {
namespace {

constexpr Option rank_option{
    "rank", "METRIC",
    "Order the cases by METRIC: best first, ties within noise, invalid runs last"};
constexpr Option explain_option{
    "explain", "", "Tell which plugin claimed which lines, and which were dropped and why"};
constexpr Option verbose_option{"verbose", "",
                                "List every dimension and the environment, and cut no list short"};

std::vector<Sweep> sweeps_in(const Points& points, const Rules& rules) {
  std::vector<Pairing> pairs;
  pairs.reserve(points.size());
  for (const auto& [id, point] : points) pairs.push_back({&id, &point});
  return sweeps_of(pairs, invalid_findings(points, rules), rules);
}

// An input that can't be read needs its explanation most. A --report gets the error.
void explain_failure(const std::vector<Explanation>& explanations, const Arguments& arguments) {
  if (explanations.empty()) return;
  if (arguments.has(option::json)) {
    JsonWriter json;
    write_explanations(json.begin_object().key("schema").integer(1), explanations);
    return write_standard_output(json.end().finish());
  }
  const bool has_reports = arguments.has(option::view);
  const Style style = style_of(arguments, has_reports ? STDERR_FILENO : STDOUT_FILENO);
  Page page(style);
  write_explanations(page, explanations, style.verbose);
  page.gap();
  has_reports ? write_standard_error(page.text()) : write_standard_output(page.text());
}

ExitCode show(const Arguments& arguments) {
  check_report_targets(arguments);
  Session session(session_options(arguments));
  std::vector<Explanation> explanations;
  if (arguments.has(explain_option)) session.explain_to(explanations);
  Run run;
  Points points;
  try {
    run = session.read(arguments.operands);
    narrow(run, session.where());
    points = session.pooled(run.results);
  } catch (const Error&) {
    explain_failure(explanations, arguments);
    throw;
  }
  const Rules rules = session.rules();

  Listing listing = listing_of(session, run);
  listing.explanations = explanations;
  if (arguments.has(rank_option))
    listing.ranking = rank(points, arguments.value(rank_option), rules);
  if (wants_plots(arguments)) listing.sweeps = sweeps_in(points, rules);
  publish({[&](const Style& style) { return text_listing(listing, style); },
           [&](const Style& /*style*/) { return json_listing(listing); },
           [&](const Style& style) { return html_listing(listing, style); }},
          arguments);
  return exit_passed;
}

}  // namespace

Command show_command() {
  return {.name = "show",
          .operands = "RUN...",
          .min_operands = 1,
          .max_operands = any_number,
          .summary = "Print what was read from benchmark logs",
          .description =
              "A RUN is a file, a folder, or - for standard input. Formats are recognised by their "
              "content.",
          .options = with_reading_options(
              {rank_option, explain_option, option::json, option::view, verbose_option}),
          .examples = {{"Which configuration decodes fastest?",
                        "tokgate show bench.log --rank decode_tps"},
                       {"See the dimensions that --where and policies can use",
                        "tokgate show bench.log --verbose"},
                       {"Why is a figure missing?", "tokgate show bench.log --explain"},
                       {"Draw the curves", "tokgate show bench.log --report html=bench.html"},
                       {"Hand the results to a script", "tokgate show bench.log --json"}},
          .run = show};
}

}  // namespace tokgate
