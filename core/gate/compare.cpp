#include "gate/compare.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "analysis/layout.hpp"
#include "analysis/pivot.hpp"
#include "analysis/plots.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "gate/next_steps.hpp"
#include "gate/recorded.hpp"
#include "judge/judge.hpp"

namespace tokgate {
namespace {

std::string_view fact_of(const Result& result, std::string_view key) {
  return field(key == "label" ? result.id.dimensions : result.environment, key);
}

// The values in the order in which they first come; none unless every result has one.
std::vector<std::string> values_in(const Run& run, std::string_view key) {
  std::vector<std::string> values;
  for (const Result& result : run.results) {
    const std::string_view value = fact_of(result, key);
    if (value.empty() || values.size() > 2) return {};
    if (!contains(values, value)) values.emplace_back(value);
  }
  return values;
}

// A paste with just two builds, or with a "before" and an "after", needs no selectors. Returns a
// note on how it was split, or nothing.
std::string split_paste(Run& base, Run& current) {
  const auto keep = [](Run& run, const char* key, const std::string& value) {
    std::erase_if(run.results, [&](const Result& result) { return fact_of(result, key) != value; });
  };
  const auto is = [](const std::string& label, const char* word) {
    return sdk::lowercase(label).starts_with(word);
  };
  std::vector<std::string> labels = values_in(base, "label");
  if (labels.size() == 2 && is(labels[1], "before")) std::swap(labels[0], labels[1]);
  if (labels.size() == 2 && is(labels[0], "before") && is(labels[1], "after")) {
    keep(base, "label", labels[0]);
    keep(current, "label", labels[1]);
    return fmt::format("The base is the part under '{}'.", labels[0]);
  }
  std::vector<std::string> builds = values_in(base, "build");
  if (builds.size() != 2) return {};
  const std::vector<std::string> numbers = values_in(base, "build_number");
  const bool is_numbered = numbers.size() == 2;
  if (is_numbered && sdk::parse_plain(numbers[1]) < sdk::parse_plain(numbers[0]))
    std::swap(builds[0], builds[1]);
  keep(base, "build", builds[0]);
  keep(current, "build", builds[1]);
  return fmt::format("Of the two builds in this file, the base is {}, which {}.", builds[0],
                     is_numbered ? "has the lower number" : "comes first");
}

// A result that is held against itself always passes.
void require_disjoint(const Run& run, std::span<const Selector> base_where,
                      std::span<const Selector> new_where) {
  if (base_where.empty() || new_where.empty()) {
    throw Error("`tokgate compare` needs two runs, or one with both --base-where and --new-where",
                "name a second run, or add --base-where 'label=main*' --new-where 'label=PR*'");
  }
  for (const Result& result : run.results) {
    if (selects(base_where, result.id) && selects(new_where, result.id)) {
      throw Error(result.source, "--base-where and --new-where both match this result",
                  "narrow one of them");
    }
  }
}

Run read_side(Session& session, const std::string& side) {
  std::error_code ignored;
  const bool is_run =
      side == "-" || std::filesystem::exists(side, ignored) || session.baseline_folder().empty();
  return is_run ? session.read({side}) : session.take(recorded_commit(session, side));
}

}  // namespace

Listing compare_many(Session& session, const std::vector<std::string>& sides,
                     const std::vector<std::string>& globs) {
  const std::string key = "compared run";
  std::vector<Run> runs(sides.size());
  std::vector<std::vector<Result>*> batches;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const std::string name = short_commit(display_name(sides[i]));
    if (contains(names, name)) throw Error({name}, "this run is named twice", "name each run once");
    names.push_back(name);
    runs[i] = read_side(session, sides[i]);
    batches.push_back(&runs[i].results);
  }
  session.settle(batches);
  session.check_policy();
  Points points;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    narrow(runs[i], session.where());
    for (Result& result : runs[i].results) result.id.dimensions[key] = names[i];
    points.merge(session.pooled(runs[i].results));
  }
  session.require_repeats(points);
  require_metrics(globs, metrics_in(points));
  std::vector<Grid> tables = pivot_tables(points, key, names, globs, session.rules());
  if (!tables.empty())
    tables.back().notes.emplace_back(
        "Three sides or more get no verdict. For one, compare two of them.");
  return {{}, session.warnings(), session.rules().metrics, [=](Tests) { return tables; }, true};
}

Report compare(Session& session, const CompareOptions& options) {
  const auto& [runs, base_where, new_where, plots] = options;
  const std::string& base_path = runs.front();
  const std::string& new_path = runs.back();
  const bool one_run = base_path == new_path || is_same_file(base_path, new_path);

  session.reset();
  Run base = read_side(session, base_path);
  Run current = one_run ? base : read_side(session, new_path);
  session.settle({&base.results, &current.results});
  session.check_policy();
  session.note_idle_rules({&base, &current});
  narrow(base, session.where());
  narrow(current, session.where());
  // Naming one file twice, with no selectors, is a deliberate test of the set-up.
  const bool selects_parts =
      runs.size() == 1 || (one_run && !base_where.empty() && !new_where.empty());
  const std::string split =
      runs.size() == 1 && base_where.empty() && new_where.empty() ? split_paste(base, current) : "";
  if (selects_parts && split.empty()) require_disjoint(base, base_where, new_where);
  narrow(base, base_where, "base-where");
  narrow(current, new_where, "new-where");

  const Points base_points = session.pooled(base.results);
  const Points new_points = session.pooled(current.results);
  session.require_repeats(base_points);
  session.require_repeats(new_points);
  const Matching matching = match_sides(base_points, new_points, base_where, new_where);
  Report report = judge(matching, session.rules(), {.mode = Mode::sides});
  add_advice(report, matching);
  if (!split.empty()) report.notes.insert(report.notes.begin(), split);
  if (plots) add_plots(report, matching, session.rules());
  if (!one_run) report.baseline = display_name(base_path);
  if (one_run && !selects_parts)
    add_warnings(report, {{"both sides are this one run", {display_name(base_path)}}});
  add_warnings(report, session.warnings());
  return report;
}

}  // namespace tokgate
