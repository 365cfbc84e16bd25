#include <fmt/format.h>

#include <set>

#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/recorded.hpp"
#include "disk/file.hpp"
#include "model/wording.hpp"
#include "report/page.hpp"

namespace tokgate {
namespace {

ExitCode retire(const Arguments& arguments) {
  if (!arguments.has(option::where))
    throw Error("no case is named",
                "add --where K=GLOB; a `missing` finding shows the whole command");
  Session session(arguments);
  const std::string folder = session.required_baseline_folder();
  Run run = recorded_results(arguments, session);
  const CaseKeys keys = telling_keys(cases_of(pool(run.results)));
  Session::narrow(run, session.where(), option::where);

  Record record{.kind = RecordKind::retire};
  std::set<std::tuple<Case, Fields, std::string>> listed;
  for (const Result& result : run.as_read) {
    Result entry = entry_for(result, arguments, session);
    if (listed.emplace(entry.id, entry.environment, entry.file_name).second)
      record.results.push_back(std::move(entry));
  }
  const Stored stored = add_record(folder, std::move(record));

  Page page(false);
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
