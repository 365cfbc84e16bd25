#include "model/case_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "model/abridging.hpp"
#include "model/selector.hpp"

namespace tokgate {
namespace {

using Group = std::vector<const Case*>;

// A person's own title reads best, and a whole command line worst. Between those, the key that
// splits the group into most parts keeps names short.
std::string best_key(const Group& group) {
  std::set<std::string_view> keys{"format"};
  for (const Case* id : group) {
    for (const auto& dimension : id->dimensions) keys.insert(dimension.first);
  }
  std::string_view best;
  std::pair<int, std::size_t> best_score;
  for (const std::string_view key : keys) {
    std::set<std::string_view> values;
    for (const Case* id : group) values.insert(selected_value(*id, key));
    const int preference = key == "label" || key == capacity_key ? 4
                           : key == "format"                     ? 3
                           : key == "args" || key == "env"       ? 1
                                                                 : 2;
    const std::pair score{preference, values.size()};
    if (values.size() > 1 && score > best_score) {
      best = key;
      best_score = score;
    }
  }
  return std::string(best);
}

// A case that needs no telling apart, beyond its format, should still be recognisable.
std::vector<std::string> introduction(const Case& id, std::vector<std::string> used = {}) {
  if (!used.empty() && used != std::vector<std::string>{"format"}) return used;
  std::vector<std::string> keys = keys_of(id.dimensions);
  if (id.dimensions.contains("label")) keys = {"label"};
  if (keys.size() > 1) std::erase(keys, "env");
  if (keys.size() > 1) std::erase(keys, "args");
  // Longer values say more: a model's name against a flag.
  std::stable_sort(keys.begin(), keys.end(), [&](const std::string& a, const std::string& b) {
    return field(id.dimensions, a).size() > field(id.dimensions, b).size();
  });
  keys.resize(std::min<std::size_t>(keys.size(), 2));
  used.insert(used.end(), keys.begin(), keys.end());
  if (used.empty()) used.emplace_back("format");
  return used;
}

}  // namespace

CaseKeys telling_keys(std::vector<Case> cases) {
  CaseKeys keys;
  for (Case& id : cases) keys.try_emplace(std::move(id));
  std::vector<std::pair<Group, std::vector<std::string>>> open(1);
  for (const auto& entry : keys) open.back().first.push_back(&entry.first);
  std::vector<Fields> abridged = abridged_values(open.back().first);
  for (auto next = abridged.begin(); auto& entry : keys) entry.second.abridged = std::move(*next++);
  while (!open.empty()) {
    const auto [group, used] = std::move(open.back());
    open.pop_back();
    const std::string key = group.size() > 1 ? best_key(group) : "";
    if (key.empty()) {
      for (const Case* id : group) keys[*id].keys = introduction(*id, used);
      continue;
    }
    std::map<std::string_view, Group> parts;
    for (const Case* id : group) parts[selected_value(*id, key)].push_back(id);
    for (auto& [value, part] : parts) {
      open.emplace_back(std::move(part), used);
      if (!value.empty()) open.back().second.push_back(key);
    }
  }
  return keys;
}

std::string_view shown_value(const Case& id, const Telling& telling, std::string_view key) {
  const std::string_view abridged = field(telling.abridged, key);
  return abridged.empty() ? selected_value(id, key) : abridged;
}

std::string case_name(const Case& id, const CaseKeys& keys) {
  const auto found = keys.find(id);
  const Telling unknown{found == keys.end() ? introduction(id) : std::vector<std::string>()};
  const Telling& telling = found == keys.end() ? unknown : found->second;
  std::vector<std::string> parts;
  for (const std::string& key : telling.keys) {
    const std::string prefix = key == "label" || key == "format" ? "" : key + "=";
    parts.push_back(prefix + std::string(shown_value(id, telling, key)));
  }
  return sdk::join(parts, ", ");
}

std::vector<std::string> differences(const Case& id, const Case& other) {
  Fields both = id.dimensions;
  both.insert(other.dimensions.begin(), other.dimensions.end());
  both.try_emplace("format");
  std::vector<std::string> found;
  for (const auto& entry : both) {
    const std::string_view mine = selected_value(id, entry.first);
    const std::string_view theirs = selected_value(other, entry.first);
    if (mine == theirs) continue;
    const auto [there, here] = contrasted(mine, theirs);
    found.push_back(fmt::format("{} is {} instead of {}", entry.first, there, here));
  }
  return found;
}

}  // namespace tokgate
