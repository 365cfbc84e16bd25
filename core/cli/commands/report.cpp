#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/digest.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/tree.hpp"
#include "gate/merge.hpp"
#include "gate/report_reader.hpp"
#include "input/limits.hpp"
#include "input/run_files.hpp"

namespace tokgate {
namespace {

constexpr Option expect_option{"expect", "N", "How many shards there are. Fewer reports is exit 2"};

// A shard that died leaves no file, or an empty folder. The others' findings still count.
std::vector<RunFile> report_files(const Arguments& arguments, std::vector<Warning>& absent) {
  std::vector<std::string> present;
  for (const std::string& path : arguments.operands) {
    if (is_folder(path) ? !list_files(path, Depth::recursive).empty()
                        : path == "-" || disk().has(path)) {
      present.push_back(path);
    } else {
      absent.push_back({"there is no report here", {path}});
    }
  }
  std::vector<RunFile> files = run_files(present);
  std::erase_if(files, [&](const RunFile& file) {
    return !file.folder.empty() &&
           (!file.path.ends_with(".json") || is_report_target(arguments, file.path));
  });
  return files;
}

std::vector<Shard> read_shards(const std::vector<RunFile>& files) {
  std::vector<Shard> shards;
  std::map<std::uint64_t, std::string> seen;
  for (const RunFile& file : files) {
    const std::string path = display_name(file.path);
    try {
      const std::string content = read_file(file.path, max_json_mib);
      std::optional<Report> report = parse_report(content, path);
      // A folder of artifacts also holds other JSON, and perhaps an earlier merge.
      if (!file.folder.empty() && (!report || report->shards)) continue;
      if (!report)
        throw Error({path}, "this is no report of tokgate", "write it with --report json=FILE");
      const auto [duplicate, fresh] = seen.emplace(digest(content), path);
      if (!fresh && !report->findings.empty()) {
        throw Error(
            fmt::format("this is the same report as {}, so it can't stand for another shard",
                        duplicate->second),
            "give each shard its own --where or --set");
      }
      shards.push_back({file.name, path, std::move(*report)});
    } catch (const Error& error) {
      shards.push_back({file.name,
                        path,
                        {.verdict = Verdict::error, .error = Error(error.what(), error.advice())}});
    }
  }
  return shards;
}

ExitCode report(const Arguments& arguments) {
  check_report_targets(arguments);
  const std::optional<std::uint64_t> expected = count_of(arguments, expect_option, 1);
  if (!expected)
    throw Error("without --expect, a dead shard would go unnoticed",
                "add --expect N, the number of shards; for a single report, --expect 1");
  std::vector<Warning> absent;
  Report merged = merge(read_shards(report_files(arguments, absent)), *expected);
  add_warnings(merged, absent);
  return publish(merged, arguments);
}

}  // namespace

Command report_command() {
  return {
      .name = "report",
      .operands = "REPORT...",
      .min_operands = 1,
      .max_operands = any_number,
      .summary = "Merge the JSON reports of several shards into one verdict",
      .description =
          "A REPORT is a file from --report json, or a folder that holds some. The worst "
          "verdict wins, and a shard that left no report is exit 2.",
      .options = with_verdict_options({expect_option, option::color}),
      .examples = {{"Make a page of a saved report",
                    "tokgate report gate.json --expect 1 --report html=gate.html"},
                   {"One verdict for a matrix of two jobs", "tokgate report reports --expect 2"}},
      .run = report};
}

}  // namespace tokgate
