#include <fmt/format.h>

#include <set>

#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "cli/session.hpp"
#include "disk/file.hpp"
#include "model/wording.hpp"
#include "policy/dimensions.hpp"
#include "report/page.hpp"

namespace tokgate {
namespace {

constexpr Option hardware_option{"hardware", "GLOB",
                                 "Only on the hardware whose name matches. Default: on all"};

ExitCode retire(const Arguments& arguments) {
  if (!arguments.has(option::where))
    throw Error("no case is named",
                "add --where K=GLOB; a `missing` finding shows the whole command");
  Session session(arguments);
  const std::string folder = session.required_baseline_folder();
  Run run;
  for (Record& record : load_baseline(folder)) {
    std::erase_if(record.results, [&](const Result& result) {
      return arguments.has(hardware_option) &&
             !glob_matches(arguments.value(hardware_option), hardware_text(result.environment));
    });
    run.as_read.insert(run.as_read.end(), record.results.begin(), record.results.end());
    session.reshape(record.results);
    run.results.insert(run.results.end(), record.results.begin(), record.results.end());
  }
  if (run.results.empty()) {
    throw Error({folder},
                arguments.has(hardware_option) ? "no case was recorded on that hardware"
                                               : "every case is already retired",
                "see the records in the folder");
  }
  const CaseKeys keys = telling_keys(cases_of(pool(run.results)));
  Session::narrow(run, session.where(), option::where);

  // Cases are stored as they were read, so that no later edit of the policy brings them back.
  Record record{.kind = RecordKind::retire};
  std::set<std::tuple<Case, Fields, std::string>> listed;
  for (const Result& result : run.as_read) {
    const Fields hardware =
        arguments.has(hardware_option) ? hardware_in(result.environment) : Fields();
    const std::string file_name = uses_file(session.policy().dimensions) ? result.file_name : "";
    if (!listed.emplace(result.id, hardware, file_name).second) continue;
    record.results.push_back({.id = result.id, .environment = hardware, .file_name = file_name});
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
      .options = {option::baseline, option::where, hardware_option, option::policy,
                  option::plugin_dir},
      .examples = {{"A model is no longer benchmarked",
                    "tokgate baseline retire --baseline baselines/main --where 'model=llama 7B*'"}},
      .run = retire};
}

}  // namespace tokgate
