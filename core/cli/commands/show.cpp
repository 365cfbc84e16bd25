#include "gate/show.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "report/listing/explanation.hpp"

namespace tokgate {
namespace {

constexpr Option rank_option{
    "rank", "METRIC",
    "Order the cases by METRIC: best first, ties within noise, invalid runs last"};
constexpr Option columns_option{
    "columns", "K",
    "Set the values of the dimension K side by side, with their changes from the first"};
constexpr Option metric_option{"metric", "GLOB", "The metrics of the table. Default: the main ones",
                               true};
constexpr Option explain_option{
    "explain", "", "Tell which plugin claimed which lines, and which were dropped and why"};
constexpr Option all_figures_option{"verbose", "",
                                    "List every figure, dimension and fact of the environment"};

// An input that can't be read needs its explanation most. A --report gets the error.
void explain_failure(const std::vector<Explanation>& explanations, const Arguments& arguments) {
  if (explanations.empty()) return;
  if (arguments.has(option::json)) {
    JsonWriter json;
    write_explanations(json.begin_object().set("schema", 1U), explanations);
    return write_standard_output(json.end().finish());
  }
  const bool has_reports = arguments.has(option::view);
  const Style style = style_of(arguments, has_reports ? STDERR_FILENO : STDOUT_FILENO);
  Page page(style);
  write_explanations(page, explanations, style.verbose);
  page.gap();
  has_reports ? write_standard_error(page.text()) : write_standard_output(page.text());
}

ExitCode run_show(const Arguments& arguments) {
  refuse_together(arguments, {{rank_option, columns_option}, {rank_option, metric_option}});
  Session session(session_options(arguments));
  std::vector<Explanation> explanations;
  if (arguments.has(explain_option)) session.explain_to(explanations);
  // The process ends without freeing it, which would take a tenth of its time.
  static std::optional<Listing> listing;
  try {
    listing.emplace(show(
        session, {arguments.operands, arguments.value(rank_option), arguments.value(columns_option),
                  arguments.values(metric_option), wants_plots(arguments)}));
  } catch (const Error&) {
    explain_failure(explanations, arguments);
    throw;
  }
  listing->explanations = explanations;
  publish(*listing, arguments);
  return exit_passed;
}

}  // namespace

Command show_command() {
  return {
      .name = "show",
      .operands = "RUN...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Print what benchmark logs measured, as a table",
      .description =
          "A RUN is a file, a folder, or - for standard input. Formats are recognised by their "
          "content.",
      .options = with_reading_options({columns_option, metric_option, rank_option, explain_option,
                                       option::json, option::view, all_figures_option}),
      .examples = {{"Which configuration decodes fastest?",
                    "tokgate show bench.log --rank decode_tps"},
                   {"A table to paste, with one setting side by side",
                    "tokgate show bench.log --columns fa --report markdown"},
                   {"See the dimensions that --where and policies can use",
                    "tokgate show bench.log --verbose"},
                   {"Why is a figure missing?", "tokgate show bench.log --explain"},
                   {"Draw the curves", "tokgate show bench.log --report html=bench.html"},
                   {"Hand the results to a script", "tokgate show bench.log --json"}},
      .run = run_show};
}

}  // namespace tokgate
