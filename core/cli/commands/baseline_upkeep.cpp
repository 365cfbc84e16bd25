#include <unistd.h>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/upkeep.hpp"
#include "report/listing/baseline_changes.hpp"

namespace tokgate {
namespace {

ExitCode run_retire(const Arguments& arguments) {
  if (!arguments.has(option::where))
    throw Error("no case is named",
                "add --where K=GLOB; a `missing` finding shows the whole command");
  Session session(session_options(arguments));
  write_standard_output(retired_text(retire_cases(session), style_of({}, STDOUT_FILENO)));
  return exit_passed;
}

constexpr Option to_option{
    "to", "K=V",
    "The dimension's new value, or none with K=. Each * stands for what it matched in --where K",
    true};

ExitCode run_rename(const Arguments& arguments) {
  const std::vector<Selector> targets = selectors_of(arguments, to_option);
  if (!arguments.has(option::where)) throw Error("no case is named", "add --where K=GLOB");
  if (targets.empty()) throw Error("no new name is given", "add --to K=V");
  Session session(session_options(arguments));
  write_standard_output(renamed_text(rename_cases(session, targets), style_of({}, STDOUT_FILENO)));
  return exit_passed;
}

constexpr Option keep_option{"keep", "N", "Also keep each case's last N records, for `history`"};
constexpr Option dry_run_option{"dry-run", "", "Only list the files that would go"};

ExitCode run_prune(const Arguments& arguments) {
  const std::size_t keep = count_of(arguments, keep_option, 0).value_or(0);
  Session session(session_options(arguments));
  const bool dry_run = arguments.has(dry_run_option);
  write_standard_output(
      pruned_text(prune(session, keep, dry_run), keep, dry_run, style_of({}, STDOUT_FILENO)));
  return exit_passed;
}

}  // namespace

Command baseline_retire_command() {
  return {
      .name = "baseline retire",
      .operands = "",
      .min_operands = 0,
      .max_operands = 0,
      .summary = "Stop expecting some cases of a baseline",
      .description =
          "It adds a record and deletes nothing. Recording such a case again starts it afresh.",
      .options = with_baseline_options({}),
      .examples = {{"A model is no longer benchmarked",
                    "tokgate baseline retire --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = run_retire};
}

Command baseline_rename_command() {
  return {.name = "baseline rename",
          .operands = "",
          .min_operands = 0,
          .max_operands = 0,
          .summary = "Give some cases new dimensions, and keep their history",
          .description =
              "It adds a record and changes no other. If the new name is already recorded, the "
              "two histories are joined.",
          .options = with_baseline_options({to_option}),
          .examples = {{"A model's name changed",
                        "tokgate baseline rename --baseline baselines/main --where 'model=*7B*' "
                        "--to 'model=*8B*'"}},
          .run = run_rename};
}

Command baseline_prune_command() {
  return {.name = "baseline prune",
          .operands = "",
          .min_operands = 0,
          .max_operands = 0,
          .summary = "Delete the records that no verdict rests on",
          .description =
              "It keeps every record that accepts, retires or renames, and the history of each "
              "case, under the policy and as it was read, with and without its file's name.",
          .options = {option::baseline, keep_option, dry_run_option, option::policy,
                      option::plugin_dir},
          .examples = {{"Keep about a year of nightly runs",
                        "tokgate baseline prune --baseline baselines/main --keep 365"}},
          .run = run_prune};
}

}  // namespace tokgate
