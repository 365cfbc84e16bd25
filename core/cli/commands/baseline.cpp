#include "cli/options.hpp"
#include "gate/recorded.hpp"
#include "gate/upkeep.hpp"
#include "report/history/history.hpp"
#include "report/listing/baseline_changes.hpp"

namespace tokgate {
namespace {

constexpr Option all_records_option{"verbose", "", "List every record"};

ExitCode baseline_list(const Arguments& arguments) {
  Session session(session_options(arguments));
  const HistorySummary summary = inventory(session);
  return print(arguments.has(option::json) ? inventory_json(summary)
                                           : inventory_text(summary, style_of(arguments)));
}

ExitCode baseline_show(const Arguments& arguments) {
  Session session(session_options(arguments));
  const HistorySummary summary = levels(session);
  return print(arguments.has(option::json) ? history_json(summary, Detail::levels)
                                           : levels_text(summary, style_of(arguments)));
}

ExitCode baseline_retire(const Arguments& arguments) {
  if (!arguments.has(option::where))
    throw Error("no case is named",
                "add --where K=GLOB; a `missing` finding shows the whole command");
  Session session(session_options(arguments));
  return print(retired_text(retire_cases(session), style_of({})));
}

constexpr Option to_option{
    "to", "K=V",
    "The dimension's new value, or none with K=. Each * stands for what it matched in --where K",
    true};

ExitCode baseline_rename(const Arguments& arguments) {
  const std::vector<Selector> targets = selectors_of(arguments, to_option);
  if (!arguments.has(option::where)) throw Error("no case is named", "add --where K=GLOB");
  if (targets.empty()) throw Error("no new name is given", "add --to K=V");
  Session session(session_options(arguments));
  return print(renamed_text(rename_cases(session, targets), style_of({})));
}

constexpr Option keep_option{"keep", "N", "Also keep each case's last N records, for `history`"};
constexpr Option dry_run_option{"dry-run", "", "Only list the files that would go"};

ExitCode baseline_prune(const Arguments& arguments) {
  const std::size_t keep = count_of(arguments, keep_option, 0).value_or(0);
  Session session(session_options(arguments));
  const bool dry_run = arguments.has(dry_run_option);
  return print(pruned_text(prune(session, keep, dry_run), keep, dry_run, style_of({})));
}

}  // namespace

Command baseline_list_command() {
  return {
      .name = "baseline list",
      .summary = "List a baseline's cases and records",
      .description = "Of the records it lists the last ten, and all that accept, retire or rename.",
      .options = with_baseline_options({option::json, all_records_option, option::color}),
      .examples = {{"What does the gate expect?",
                    "tokgate baseline list --baseline baselines/main"}},
      .run = baseline_list};
}

Command baseline_show_command() {
  return {
      .name = "baseline show",
      .summary = "Show what a new run of each case would be held against",
      .description =
          "For each metric: the newest record, the level that a change is measured from, the "
          "accepted level, the drift between those two, and the noise of one run.",
      .options = with_baseline_options({option::json, option::color}),
      .examples = {{"One model's levels and noise",
                    "tokgate baseline show --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = baseline_show};
}

Command baseline_retire_command() {
  return {
      .name = "baseline retire",
      .summary = "Stop expecting some cases of a baseline",
      .description =
          "It adds a record and deletes nothing. Recording such a case again starts it afresh.",
      .options = with_baseline_options({}),
      .examples = {{"A model is no longer benchmarked",
                    "tokgate baseline retire --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = baseline_retire};
}

Command baseline_rename_command() {
  return {.name = "baseline rename",
          .summary = "Give some cases new dimensions, and keep their history",
          .description =
              "It adds a record and changes no other. If the new name is already recorded, the two "
              "histories are joined.",
          .options = with_baseline_options({to_option}),
          .examples = {{"A model's name changed",
                        "tokgate baseline rename --baseline baselines/main --where 'model=*7B*' "
                        "--to 'model=*8B*'"}},
          .run = baseline_rename};
}

Command baseline_prune_command() {
  return {.name = "baseline prune",
          .summary = "Delete the records that no verdict rests on",
          .description =
              "It keeps every record that accepts, retires or renames, and the history of each "
              "case, under the policy and as it was read, with and without its file's name.",
          .options = {option::baseline, keep_option, dry_run_option, option::policy,
                      option::plugin_dir},
          .examples = {{"Keep about a year of nightly runs",
                        "tokgate baseline prune --baseline baselines/main --keep 365"}},
          .run = baseline_prune};
}

}  // namespace tokgate
