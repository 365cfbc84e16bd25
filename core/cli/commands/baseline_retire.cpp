#include <fmt/format.h>

#include <set>

#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/recorded.hpp"
#include "disk/file.hpp"
#include "match/tracks.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

// Those that are selected, and their older forms, which would be missed in their place.
std::set<Case> cases_to_retire(const Run& run, std::span<const std::size_t> orders,
                               const Session& session) {
  History history;
  for (std::size_t i = 0; i < orders.size(); ++i) extend(history, {&run.results[i], 1}, orders[i]);
  std::map<Case, bool> heirs_go;
  for (const Pairing& track : tracks_of(history, session.rules().engine_settings)) {
    for (const Point* point : track.history)
      heirs_go.try_emplace(point->runs.front()->id, true).first->second &=
          selects(session.where(), *track.id);
  }
  std::set<Case> cases;
  for (const auto& entry : history) {
    if (heirs_go[entry.first] || selects(session.where(), entry.first)) cases.insert(entry.first);
  }
  return cases;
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
  const std::set<Case> going = cases_to_retire(run, orders, session);

  Record record{.kind = RecordKind::retire};
  std::set<std::string> listed;
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    if (!going.contains(run.results[i].id)) continue;
    Result entry = entry_for(run.as_read[i], run.results[i].id, arguments, session);
    if (listed.insert(key_of(entry)).second) record.results.push_back(std::move(entry));
  }
  narrow(run, session.where(), option::where);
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
      .min_operands = 0,
      .max_operands = 0,
      .summary = "Stop expecting some cases of a baseline",
      .description =
          "It adds a record and deletes nothing. Recording such a case again starts it afresh.",
      .options = with_baseline_options({}),
      .examples = {{"A model is no longer benchmarked",
                    "tokgate baseline retire --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = retire};
}

}  // namespace tokgate
