#include <fmt/format.h>

#include "analysis/plots.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "gate/next_steps.hpp"
#include "judge/judge.hpp"

namespace tokgate {
namespace {

constexpr Option base_where_option{"base-where", "K=GLOB", "The cases that are the base", true};
constexpr Option new_where_option{"new-where", "K=GLOB", "The cases that are the new side", true};

// A result that is held against itself always passes.
void require_disjoint(const Run& run, std::span<const Selector> base_where,
                      std::span<const Selector> new_where) {
  if (base_where.empty() || new_where.empty()) {
    throw Error("with one run, both --base-where and --new-where must say which part is which",
                "name a second run, or add --base-where 'label=main*' --new-where 'label=PR*'");
  }
  for (const Result& result : run.results) {
    if (selects(base_where, result.id) && selects(new_where, result.id)) {
      throw Error(result.source, "--base-where and --new-where both match this result",
                  "narrow one of them");
    }
  }
}

ExitCode compare(const Arguments& arguments) {
  check_report_targets(arguments);
  const std::vector<Selector> base_where = selectors_of(arguments, base_where_option);
  const std::vector<Selector> new_where = selectors_of(arguments, new_where_option);
  const std::string& base_path = arguments.operands.front();
  const std::string& new_path = arguments.operands.back();
  const bool one_run = base_path == new_path || is_same_file(base_path, new_path);

  Session session(arguments);
  Run base = session.read({base_path});
  Run current = one_run ? base : session.read({new_path});
  session.separate({base.results, current.results});
  session.check_policy();
  session.note_idle_rules({&base, &current});
  narrow(base, session.where(), option::where);
  narrow(current, session.where(), option::where);
  // Naming one file twice, with no selectors, is a deliberate test of the set-up.
  const bool selects_parts =
      arguments.operands.size() == 1 || (one_run && !base_where.empty() && !new_where.empty());
  if (selects_parts) require_disjoint(base, base_where, new_where);
  narrow(base, base_where, base_where_option);
  narrow(current, new_where, new_where_option);

  const Points base_points = session.pooled(base.results);
  const Points new_points = session.pooled(current.results);
  session.require_repeats(base_points);
  session.require_repeats(new_points);
  const Matching matching = match_sides(base_points, new_points, base_where, new_where);
  Report report = judge(matching, session.rules(), {.mode = Mode::sides});
  advise_on_unpaired(report, matching);
  if (wants_plots(arguments)) add_plots(report, matching, session.rules());
  if (!one_run) report.baseline = display_name(base_path);
  if (one_run && !selects_parts)
    add_warnings(report, {{"both sides are this one run", {display_name(base_path)}}});
  add_warnings(report, session.warnings());
  return publish(report, arguments);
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
      .options = with_reading_options(with_verdict_options({base_where_option, new_where_option})),
      .examples = {{"Before and after a change", "tokgate compare before.log after.log"},
                   {"Two titled parts of one file",
                    "tokgate compare notes.md --base-where 'label=main*' --new-where 'label=PR*'"}},
      .run = compare};
}

}  // namespace tokgate
