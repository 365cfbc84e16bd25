#include "policy/capacity.hpp"

#include <fmt/format.h>

#include <set>

namespace tokgate {
namespace {

constexpr const char* example = "{name: chat, over: concurrency, within: {ttft_ms.p99: 800}}";

CapacityGoal goal_of(const Yaml& node, const NodeReader& reader) {
  reader.require_map(node, example);
  reader.allow_keys(node, {"name", "over", "within", "where"});
  CapacityGoal goal{.name = reader.text(reader.required(node, "name", example)),
                    .over = reader.text(reader.required(node, "over", example)),
                    .source = reader.at(node)};
  const Yaml& within = reader.required(node, "within", example);
  reader.require_map(within, "{ttft_ms.p99: 800}");
  for (const Yaml& target : within.members)
    goal.within.emplace_back(MetricGlob{target.key, reader.at(target)}, reader.number(target));
  if (goal.name.empty() || goal.within.empty())
    reader.fail(node, "a capacity needs a name and a target",
                fmt::format("write it like {}", example));
  if (const Yaml* where = NodeReader::find(node, "where")) goal.where = reader.selectors(*where);
  return goal;
}

}  // namespace

std::vector<CapacityGoal> parse_capacity(const Yaml& list, const NodeReader& reader) {
  if (list.kind != Yaml::Kind::list && list.kind != Yaml::Kind::null)
    reader.fail(list, "'capacity' must be a list", "start each with '- name: ...'");
  std::vector<CapacityGoal> goals;
  std::set<std::string> names;
  for (const Yaml& node : list.members) {
    const std::string& name = goals.emplace_back(goal_of(node, reader)).name;
    if (!names.insert(name).second)
      reader.fail(node, fmt::format("two capacities are named '{}'", name), "rename one");
  }
  return goals;
}

}  // namespace tokgate
