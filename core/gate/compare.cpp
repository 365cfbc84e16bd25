#include "gate/compare.hpp"

#include "analysis/plots.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "gate/next_steps.hpp"
#include "judge/judge.hpp"

namespace tokgate {
namespace {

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

}  // namespace

Report compare(Session& session, const CompareOptions& options) {
  const auto& [runs, base_where, new_where, plots] = options;
  const std::string& base_path = runs.front();
  const std::string& new_path = runs.back();
  const bool one_run = base_path == new_path || is_same_file(base_path, new_path);

  session.reset();
  Run base = session.read({base_path});
  Run current = one_run ? base : session.read({new_path});
  session.separate({base.results, current.results});
  session.check_policy();
  session.note_idle_rules({&base, &current});
  narrow(base, session.where());
  narrow(current, session.where());
  // Naming one file twice, with no selectors, is a deliberate test of the set-up.
  const bool selects_parts =
      runs.size() == 1 || (one_run && !base_where.empty() && !new_where.empty());
  if (selects_parts) require_disjoint(base, base_where, new_where);
  narrow(base, base_where, "base-where");
  narrow(current, new_where, "new-where");

  const Points base_points = session.pooled(base.results);
  const Points new_points = session.pooled(current.results);
  session.require_repeats(base_points);
  session.require_repeats(new_points);
  const Matching matching = match_sides(base_points, new_points, base_where, new_where);
  Report report = judge(matching, session.rules(), {.mode = Mode::sides});
  advise_on_unpaired(report, matching);
  if (plots) add_plots(report, matching, session.rules());
  if (!one_run) report.baseline = display_name(base_path);
  if (one_run && !selects_parts)
    add_warnings(report, {{"both sides are this one run", {display_name(base_path)}}});
  add_warnings(report, session.warnings());
  return report;
}

}  // namespace tokgate
