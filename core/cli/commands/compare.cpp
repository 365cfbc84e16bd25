#include "gate/compare.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"

namespace tokgate {
namespace {

constexpr Option base_where_option{"base-where", "K=GLOB", "The cases that are the base", true};
constexpr Option new_where_option{"new-where", "K=GLOB", "The cases that are the new side", true};

ExitCode run(const Arguments& arguments) {
  check_report_targets(arguments);
  const CompareOptions options{arguments.operands, selectors_of(arguments, base_where_option),
                               selectors_of(arguments, new_where_option), wants_plots(arguments)};
  Session session(session_options(arguments));
  return publish(compare(session, options), arguments);
}

}  // namespace

Command compare_command() {
  return {
      .name = "compare",
      .operands = "BASE [NEW]",
      .min_operands = 1,
      .max_operands = 2,
      .summary = "Hold one run against another, or two parts of one file, with no set-up",
      .description =
          "A side may be a folder of several runs, which tells the noise. A dimension with one "
          "value on each side is the change under test: it is shown, not "
          "matched on. Where a selected dimension has several, cases pair on what the wildcards "
          "matched. Exit codes are those of check.",
      .options = with_reading_options(
          with_verdict_options({base_where_option, new_where_option, option::same_output})),
      .examples = {{"Before and after a change", "tokgate compare before.log after.log"},
                   {"Two titled parts of one file",
                    "tokgate compare notes.md --base-where 'label=main*' --new-where 'label=PR*'"}},
      .run = run};
}

}  // namespace tokgate
