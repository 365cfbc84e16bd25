#include "model/case_names.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "model/abridging.hpp"
#include "model/selector.hpp"

namespace tokgate {
namespace {

using Group = std::vector<CaseKeys::value_type*>;

// The members that have one key, by its value.
using Parts = std::map<std::string_view, std::vector<std::size_t>>;

// The keys that split the group, best first. A person's own title reads best, and a whole command
// line worst. Between those, the key that gives most parts keeps names short.
std::vector<std::pair<std::string_view, Parts>> splitting_keys(const Group& group) {
  std::map<std::string_view, Parts> by_key;
  for (std::size_t i = 0; i < group.size(); ++i) {
    by_key["format"][selected_value(group[i]->first, "format")].push_back(i);
    for (const auto& [key, value] : group[i]->first.dimensions) {
      if (!value.empty() && key != "format") by_key[key][value].push_back(i);
    }
  }
  std::multimap<std::pair<int, std::size_t>, std::string_view, std::greater<>> ranked;
  for (const auto& [key, parts] : by_key) {
    std::size_t members = 0;
    for (const auto& part : parts) members += part.second.size();
    const std::size_t count = parts.size() + (members < group.size() ? 1 : 0);
    const int preference = key == "label" || key == capacity_key ? 4
                           : key == "format"                     ? 3
                           : key == "args" || key == "env"       ? 1
                                                                 : 2;
    if (count > 1) ranked.emplace(std::pair(preference, count), key);
  }
  std::vector<std::pair<std::string_view, Parts>> keys;
  keys.reserve(ranked.size());
  for (const auto& entry : ranked) keys.emplace_back(entry.second, std::move(by_key[entry.second]));
  return keys;
}

// Groups that are still to be told apart, with the keys that their names have so far.
using Open = std::vector<std::pair<Group, std::vector<std::string>>>;

// Returns false if no key splits it.
bool split(Group group, const std::vector<std::string>& used, Open& open) {
  constexpr std::size_t few = 50;
  const std::size_t size = group.size();
  std::size_t left = size;
  for (const auto& [key, parts] : splitting_keys(group)) {
    for (const auto& [value, members] : parts) {
      Group part;
      for (const std::size_t i : members) {
        if (group[i] != nullptr) part.push_back(std::exchange(group[i], nullptr));
      }
      left -= part.size();
      if (part.empty()) continue;
      open.emplace_back(std::move(part), used);
      if (!value.empty()) open.back().second.emplace_back(key);
    }
    // Ranking the keys anew for each that only a few cases have would take quadratic time.
    if (left <= std::max(few, size / 2)) break;
  }
  std::erase(group, nullptr);
  if (left > 0 && left < size) open.emplace_back(std::move(group), used);
  return left < size;
}

// A case that needs no telling apart, beyond its format, should still be recognisable.
std::vector<std::string> introduction(const Case& id, std::vector<std::string> used = {}) {
  if (!used.empty() && used != std::vector<std::string>{"format"}) return used;
  std::vector<std::string> keys = keys_of(id.dimensions);
  if (id.dimensions.contains("label")) keys = {"label"};
  if (keys.size() > 1) std::erase(keys, "env");
  if (keys.size() > 1) std::erase(keys, "args");
  // Longer values say more: a model's name against a flag.
  std::ranges::stable_sort(keys, [&](const std::string& a, const std::string& b) {
    return field(id.dimensions, a).size() > field(id.dimensions, b).size();
  });
  keys.resize(std::min<std::size_t>(keys.size(), 2));
  append_range(used, keys);
  if (used.empty()) used.emplace_back("format");
  return used;
}

}  // namespace

CaseKeys telling_keys(std::vector<Case> cases) {
  CaseKeys keys;
  // They mostly come in order.
  for (Case& id : cases) keys.try_emplace(keys.end(), std::move(id));
  Open open(1);
  for (auto& entry : keys) open.back().first.push_back(&entry);
  std::vector<Fields> abridged =
      abridged_values(mapped(keys, [](const auto& entry) { return &entry.first; }));
  for (auto next = abridged.begin(); auto& entry : keys) entry.second.abridged = std::move(*next++);
  while (!open.empty()) {
    const auto [group, used] = std::move(open.back());
    open.pop_back();
    if (group.size() > 1 && split(group, used, open)) continue;
    for (auto* entry : group) entry->second.keys = introduction(entry->first, used);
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
  both.add_all(other.dimensions);
  both.add("format", "");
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
