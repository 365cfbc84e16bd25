#include "gate/shards.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/tree.hpp"
#include "gate/merge.hpp"
#include "gate/report_reader.hpp"
#include "input/limits.hpp"
#include "input/run_files.hpp"

namespace tokgate {
namespace {

// A shard that died leaves no file, or an empty folder. The others' findings still count.
std::vector<RunFile> report_files(const MergeOptions& options, std::vector<Warning>& absent) {
  std::vector<std::string> present;
  for (const std::string& path : options.reports) {
    if (is_folder(path) ? !list_files(path, Depth::recursive).empty()
                        : path == "-" || disk().has(path)) {
      present.push_back(path);
    } else {
      absent.push_back({"there is no report here", {path}});
    }
  }
  std::vector<RunFile> files = run_files(present);
  std::erase_if(files, [&](const RunFile& file) {
    const auto is_it = [&](const std::string& output) { return is_same_file(output, file.path); };
    return !file.folder.empty() &&
           (!file.path.ends_with(".json") || std::ranges::any_of(options.outputs, is_it));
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

}  // namespace

Report merge_reports(const MergeOptions& options) {
  std::vector<Warning> absent;
  Report merged = merge(read_shards(report_files(options, absent)), options.expected);
  add_warnings(merged, absent);
  return merged;
}

}  // namespace tokgate
