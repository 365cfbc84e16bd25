#include <fmt/format.h>

#include <algorithm>

#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "disk/writing.hpp"
#include "judge/pruning.hpp"
#include "model/wording.hpp"
#include "report/page.hpp"

namespace tokgate {
namespace {

constexpr Option keep_option{"keep", "N", "Also keep each case's last N records, for `history`"};
constexpr Option dry_run_option{"dry-run", "", "Only list the files that would go"};

ExitCode prune(const Arguments& arguments) {
  const std::size_t keep = count_of(arguments, keep_option, 0).value_or(0);
  Session session(arguments);
  const std::string folder = session.required_baseline_folder();
  std::vector<Record> records = load_records(folder);
  const std::size_t all = records.size();
  std::vector<std::string> doomed;
  for (const Record& record : records) {
    if (record.kind == RecordKind::run && record.accept.empty()) doomed.push_back(record.path);
  }
  // Newest first: if it is stopped halfway, no repeat has outlived the record that it repeats.
  std::reverse(doomed.begin(), doomed.end());
  std::vector<Record> runs = replay(std::move(records));
  std::vector<std::string> paths;
  paths.reserve(runs.size());
  for (const Record& run : runs) paths.push_back(run.path);
  const History baseline = session.adopt(std::move(runs));
  std::set<std::string> needed;
  for (const std::size_t order : records_needed(baseline, session.rules(), keep))
    needed.insert(paths[order]);
  std::erase_if(doomed, [&](const std::string& path) { return needed.contains(path); });

  Page page(style_of({}, STDOUT_FILENO));
  const bool is_dry = arguments.has(dry_run_option);
  page.paragraph({fmt::format("{} {} of {} in {}.", is_dry ? "Would delete" : "Deleted",
                              doomed.size(), counted(all, "record"), folder)});
  if (doomed.empty() || (keep > 0 && keep < records_in_use)) {
    page.paragraph({fmt::format(
        "Verdicts rest on each case's last {} records, and on the first {} of its level.",
        records_in_use, level_records)});
  }
  for (const std::string& path : doomed) {
    if (is_dry) {
      page.paragraph({path}, 2);
    } else {
      remove_file(path);
    }
  }
  write_standard_output(page.text());
  return exit_passed;
}

}  // namespace

Command baseline_prune_command() {
  return {.name = "baseline prune",
          .operands = "",
          .fewest_operands = 0,
          .most_operands = 0,
          .summary = "Delete the records that no verdict rests on",
          .description =
              "It keeps every record that accepts, retires or renames. Use the policy that you "
              "check with, since that says what a case is.",
          .options = {option::baseline, keep_option, dry_run_option, option::policy,
                      option::plugin_dir},
          .examples = {{"Keep about a year of nightly runs",
                        "tokgate baseline prune --baseline baselines/main --keep 365"}},
          .run = prune};
}

}  // namespace tokgate
