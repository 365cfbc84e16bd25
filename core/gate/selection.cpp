#include "gate/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/wording.hpp"
#include "disk/folder.hpp"

namespace tokgate {
namespace {

Error nothing_selected(std::span<const Result> results, std::span<const Selector> where,
                       std::string_view flag) {
  const std::string cause = fmt::format("--{} {} matches no result", flag, to_text(where));
  for (const Selector& selector : where) {
    std::set<std::string> keys{"format"};
    std::set<std::string> values;
    bool matched = false;
    for (const Result& result : results) {
      for (const auto& entry : result.id.dimensions) keys.insert(entry.first);
      if (const std::string_view value = selected_value(result.id, selector.key); !value.empty())
        values.insert(fmt::format("'{}'", value));
      matched = matched || selects({&selector, 1}, result.id);
    }
    if (matched) continue;
    if (values.empty()) {
      return {fmt::format("{}: none has the dimension '{}'", cause, selector.key),
              suggest(selector.key, std::vector(keys.begin(), keys.end()))};
    }
    return {cause, fmt::format("match the whole value, using * for the rest. {} is {}",
                               selector.key, some_of(values, 4))};
  }
  return {cause,
          "all of them must hold for one case; `tokgate show --verbose` lists the dimensions"};
}

}  // namespace

void narrow(Run& run, std::span<const Selector> where, std::string_view flag) {
  if (where.empty() && !run.results.empty()) return;
  // A capacity is never stored, so a run that is to be recorded keeps the sweep behind it.
  std::set<Case> swept;
  for (const Result& result : run.results) {
    if (run.as_read.empty() || !result.capacity || !selects(where, result.id)) continue;
    for (const LoadPoint& point : result.capacity->points)
      swept.insert({result.id.format, point.dimensions});
  }
  const auto selected = [&](const Result& result) {
    return selects(where, result.id) || swept.contains(result.id);
  };
  if (std::ranges::none_of(run.results, selected)) throw nothing_selected(run.results, where, flag);
  std::erase_if(run.as_read, [&](const Result& result) {
    return !selected(run.results.begin()[&result - run.as_read.data()]);
  });
  std::erase_if(run.results, std::not_fn(selected));
}

void require_apart_from(const Run& run, const std::string& baseline) {
  std::set<std::string> files;
  for (const Result& result : run.results) files.insert(result.source.file);
  const auto is_record = [&](const std::string& file) {
    return file.ends_with(".json") &&
           is_same_file(std::filesystem::absolute(file).parent_path(), baseline);
  };
  const auto record = std::ranges::find_if(files, is_record);
  if (record == files.end() || std::ranges::all_of(files, is_record)) return;
  throw Error({*record}, "this is a record of the baseline, and would be pooled with the run",
              fmt::format("name only the benchmark's output, and the baseline as --baseline {}",
                          shell_quoted(baseline)));
}

}  // namespace tokgate
