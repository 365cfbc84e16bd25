#include "match/loose_matching.hpp"

#include <fmt/format.h>

#include <iterator>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

using Keys = std::vector<std::string>;
using Positions = std::vector<std::size_t>;

// Few sets of keys occur, so looking up by set avoids comparing every case with every other.
std::map<Keys, Positions> by_keys(std::span<const Case> cases) {
  std::map<Keys, Positions> groups;
  for (std::size_t i = 0; i < cases.size(); ++i) groups[keys_of(cases[i].dimensions)].push_back(i);
  return groups;
}

std::vector<std::string_view> values_of(const Case& id, const Keys& keys) {
  std::vector<std::string_view> values{id.format};
  for (const std::string& key : keys) values.push_back(field(id.dimensions, key));
  return values;
}

std::size_t shared_keys(const Case& a, const Case& b) {
  return static_cast<std::size_t>(std::ranges::count_if(
      a.dimensions, [&](const auto& entry) { return b.dimensions.contains(entry.first); }));
}

// A table that omits a setting agrees with every value of it. Beside one that names a value, it
// stands for the others, so a pair gives way to one that shares more with either of its cases.
void prefer_closest(std::vector<Positions>& candidates, std::span<const Case> targets,
                    std::span<const Case> sources) {
  std::vector<std::size_t> best_of_target(targets.size());
  std::vector<std::size_t> best_of_source(sources.size());
  for (std::size_t source = 0; source < sources.size(); ++source) {
    for (const std::size_t target : candidates[source]) {
      const std::size_t shared = shared_keys(sources[source], targets[target]);
      best_of_target[target] = std::max(best_of_target[target], shared);
      best_of_source[source] = std::max(best_of_source[source], shared);
    }
  }
  for (std::size_t source = 0; source < sources.size(); ++source) {
    if (candidates[source].size() < 2) continue;
    Positions closest = candidates[source];
    std::erase_if(closest, [&](std::size_t target) {
      return shared_keys(sources[source], targets[target]) <
             std::max(best_of_target[target], best_of_source[source]);
    });
    if (closest.size() == 1) candidates[source] = closest;
  }
}

}  // namespace

bool agree(const Case& a, const Case& b) {
  bool shared = false;
  for (const auto& [key, value] : a.dimensions) {
    const std::string* other = b.dimensions.find(key);
    if (other != nullptr && *other != value) return false;
    shared = shared || other != nullptr;
  }
  return shared && a.format == b.format;
}

std::map<std::size_t, Positions> loose_matches(std::span<const Case> targets,
                                               std::span<const Case> sources) {
  if (sources.empty()) return {};
  std::vector<Positions> candidates(sources.size());
  const std::map<Keys, Positions> source_groups = by_keys(sources);
  for (const auto& [target_keys, target_group] : by_keys(targets)) {
    for (const auto& [source_keys, source_group] : source_groups) {
      Keys shared;
      std::set_intersection(target_keys.begin(), target_keys.end(), source_keys.begin(),
                            source_keys.end(), std::back_inserter(shared));
      if (shared.empty()) continue;
      std::map<std::vector<std::string_view>, Positions> index;
      for (const std::size_t target : target_group)
        index[values_of(targets[target], shared)].push_back(target);
      for (const std::size_t source : source_group) {
        const auto found = index.find(values_of(sources[source], shared));
        if (found != index.end()) append_range(candidates[source], found->second);
      }
    }
  }
  prefer_closest(candidates, targets, sources);
  std::map<std::size_t, Positions> matches;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    if (candidates[source].size() == 1) matches[candidates[source].front()].push_back(source);
  }
  for (const Positions& contested : candidates) {
    if (contested.size() == 1) continue;
    for (const std::size_t target : contested) matches.erase(target);
  }
  return matches;
}

void unshared_keys(const Case& a, const Case& b, std::set<std::string>& keys) {
  const Keys of_a = keys_of(a.dimensions);
  const Keys of_b = keys_of(b.dimensions);
  std::set_symmetric_difference(of_a.begin(), of_a.end(), of_b.begin(), of_b.end(),
                                std::inserter(keys, keys.end()));
}

std::string loose_note(std::size_t cases, const std::set<std::string>& keys) {
  return fmt::format("Paired {} on the dimensions that both sides have; only one has {}.",
                     counted(cases, "case"), sdk::join(keys, ", "));
}

}  // namespace tokgate
