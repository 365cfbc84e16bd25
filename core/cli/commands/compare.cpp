#include <fmt/format.h>

#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "gate/compare.hpp"

namespace tokgate {
namespace {

constexpr Option base_where_option{"base-where", "K=GLOB", "The cases that are the base", true};
constexpr Option new_where_option{"new-where", "K=GLOB", "The cases that are the new side", true};

constexpr Option tables_option{
    "metric", "GLOB", "With three sides or more: the metrics to show. Default: the main ones",
    true};

ExitCode tabulate(const Arguments& arguments) {
  for (const Option& option : {base_where_option, new_where_option, option::same_output}) {
    if (arguments.has(option))
      throw Error(
          fmt::format("--{} needs a verdict, and three sides or more get none", option.name),
          "name two sides; a folder of repeats is one");
  }
  Session session(session_options(arguments));
  publish(compare_many(session, arguments.operands, arguments.values(tables_option)), arguments);
  return exit_passed;
}

ExitCode run_compare(const Arguments& arguments) {
  if (arguments.operands.size() > 2) return tabulate(arguments);
  if (arguments.has(tables_option))
    throw Error(
        "--metric chooses the tables of three sides or more, and a verdict is on every metric",
        "leave it out, or use `tokgate show A B --files cases --columns file`");
  const CompareOptions options{arguments.operands, selectors_of(arguments, base_where_option),
                               selectors_of(arguments, new_where_option), wants_plots(arguments)};
  Session session(session_options(arguments));
  return publish(compare(session, options), arguments);
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = "BASE [NEW...]",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Hold one run against another, or two parts of one file, with no set-up",
      .description =
          "A side may be a folder of several runs, which tells the noise. A dimension with one "
          "value on each side is the change under test: it is shown, not matched on. Where a "
          "selected dimension has several, cases pair on what the wildcards matched. With a "
          "baseline, a side may be a commit that it has recorded. Exit codes are those of check. "
          "Three sides or more give a table, and no verdict.",
      .options = with_reading_options(with_verdict_options(
          {base_where_option, new_where_option, option::same_output, tables_option,
           option::baseline, option::baseline_ref, option::hardware})),
      .examples = {{"Before and after a change", "tokgate compare before.log after.log"},
                   {"Three builds side by side", "tokgate compare v1.log v2.log v3.log"},
                   {"Two recorded commits",
                    "tokgate compare v1.0 v1.1 --baseline baselines/releases"},
                   {"Two titled parts of one file",
                    "tokgate compare notes.md --base-where 'label=main*' --new-where 'label=PR*'"}},
      .run = run_compare};
}

}  // namespace tokgate
