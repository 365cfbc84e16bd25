#include "gate/options.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace tokgate {

std::vector<std::string> flags_of(const SessionOptions& options,
                                  std::initializer_list<std::string_view> names) {
  std::map<std::string_view, std::vector<std::string>> values{
      {"policy", {options.policy}},
      {"baseline", {options.baseline}},
      {"baseline-ref", {options.baseline_ref}},
      {"machine", {options.machine}},
      {"format", options.formats},
      {"plugin-dir", options.plugin_dirs}};
  if (options.files) values["files"] = {options.files == Files::cases ? "cases" : "repeats"};
  for (const Selector& entry : options.where) {
    // One with alternatives comes from no flag.
    if (entry.globs.size() == 1) values["where"].push_back(entry.key + "=" + entry.globs.front());
  }
  for (const Selector& entry : options.set)
    values["set"].push_back(entry.key + "=" + entry.globs.front());
  std::vector<std::string> words;
  for (const std::string_view name : names) {
    for (const std::string& value : values[name]) {
      if (!value.empty()) words.insert(words.end(), {fmt::format("--{}", name), value});
    }
  }
  return words;
}

std::string how_to_get_a_policy(std::string_view operands) {
  std::filesystem::path up = "..";
  std::error_code ignored;
  for (auto folder = std::filesystem::current_path(ignored);
       folder.has_relative_path() && !disk().has(folder / ".git");
       folder = folder.parent_path(), up /= "..") {
    if (disk().has(up / local_policy))
      return fmt::format("run this in {}, which has a {}", up.string(), local_policy);
  }
  return fmt::format("set up a gate here with `tokgate init {}`", operands);
}

std::string how_to_name_a_baseline(const SessionOptions& options) {
  if (!disk().has(local_policy)) return "add `--baseline DIR`, or " + how_to_get_a_policy("RUN...");
  if (options.policy.empty())
    return fmt::format("add `--baseline DIR`, or `baseline: DIR` to {}", local_policy);
  return fmt::format(
      "add `--baseline DIR`: --policy takes the place of {}, and of the baseline that it names",
      local_policy);
}

}  // namespace tokgate
