#include <fmt/format.h>

#include <set>

#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/recorded.hpp"
#include "disk/file.hpp"
#include "judge/tracks.hpp"
#include "model/wording.hpp"
#include "report/page.hpp"

namespace tokgate {
namespace {

// As they were read. Without their heir they would be missed in its place.
std::vector<Result> older_forms(const Run& run, std::span<const std::size_t> orders,
                                std::span<const Selector> where) {
  History history;
  for (std::size_t i = 0; i < orders.size(); ++i) extend(history, {&run.results[i], 1}, orders[i]);
  std::map<Case, bool> goes;
  const std::vector<Pairing> tracks = tracks_of(history);
  for (const Pairing& track : tracks) {
    for (const Point* point : track.history)
      goes.try_emplace(point->runs.front()->id, true).first->second &= selects(where, *track.id);
  }
  std::vector<Result> older;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (goes[run.results[i].id]) older.push_back(run.as_read[i]);
  }
  return older;
}

ExitCode retire(const Arguments& arguments) {
  if (!arguments.has(option::where))
    throw Error("no case is named",
                "add --where K=GLOB; a `missing` finding shows the whole command");
  Session session(arguments);
  const std::string folder = session.required_baseline_folder();
  std::vector<std::size_t> orders;
  Run run = recorded_results(arguments, session, &orders);
  const CaseKeys keys = telling_keys(cases_of(pool(run.results)));
  const std::vector<Result> older = older_forms(run, orders, session.where());
  narrow(run, session.where(), option::where);
  run.as_read.insert(run.as_read.end(), older.begin(), older.end());

  Record record{.kind = RecordKind::retire};
  std::set<std::tuple<Case, Fields, std::string>> listed;
  for (const Result& result : run.as_read) {
    Result entry = entry_for(result, arguments, session);
    if (listed.emplace(entry.id, entry.environment, entry.file_name).second)
      record.results.push_back(std::move(entry));
  }
  const Stored stored = add_record(folder, std::move(record), session.baseline_tree());

  Page page(style_of({}, STDOUT_FILENO));
  const Points retired = pool(run.results);
  page.paragraph({fmt::format("Retired {} in {}", counted(retired.size(), "case"), stored.path)});
  for (const auto& entry : retired) page.paragraph({case_name(entry.first, keys)}, 2);
  write_standard_output(page.text());
  return exit_passed;
}

}  // namespace

Command baseline_retire_command() {
  return {
      .name = "baseline retire",
      .operands = "",
      .fewest_operands = 0,
      .most_operands = 0,
      .summary = "Stop expecting some cases of a baseline",
      .description =
          "It adds a record and deletes nothing. Recording such a case again starts it afresh.",
      .options = with_baseline_options({}),
      .examples = {{"A model is no longer benchmarked",
                    "tokgate baseline retire --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = retire};
}

}  // namespace tokgate
