#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "match/loose_matching.hpp"
#include "match/matching.hpp"

namespace tokgate {
namespace {

using Values = std::set<std::string_view>;

// By dimension. An absent one counts as the empty value.
std::map<std::string_view, Values> values_in(const Points& side) {
  std::map<std::string_view, Values> values;
  std::map<std::string_view, std::size_t> counts;
  for (const auto& entry : side) {
    const auto add = [&](std::string_view key, std::string_view value) {
      values[key].insert(value);
      ++counts[key];
    };
    add("format", selected_value(entry.first, "format"));
    for (const auto& [key, value] : entry.first.dimensions) {
      if (key != "format") add(key, value);
    }
  }
  for (const auto& [key, count] : counts) {
    if (count < side.size()) values[key].insert("");
  }
  return values;
}

const Selector* selector_for(std::span<const Selector> where, std::string_view key) {
  const auto found = std::ranges::find(where, key, &Selector::key);
  return found == where.end() ? nullptr : &*found;
}

struct Selection {
  const Points& points;
  std::span<const Selector> where;
};

// What is left of a case to match on.
struct Reduction {
  std::set<std::string> ignored;
  std::set<std::string> by_wildcard;

  Case operator()(const Case& id, std::span<const Selector> where) const {
    Case key = id;
    const auto replace = [&](const std::string& name, const std::string& value) {
      if (name == "format" && !id.dimensions.contains(name)) {
        key.format = value;
      } else if (value.empty()) {
        key.dimensions.erase(name);
      } else {
        key.dimensions[name] = value;
      }
    };
    for (const std::string& name : ignored) replace(name, {});
    for (const std::string& name : by_wildcard) {
      const auto captures =
          glob_captures(selector_for(where, name)->globs.front(), selected_value(id, name));
      replace(name, "=" + sdk::join(captures.value_or(std::vector<std::string>()), "\n"));
    }
    return key;
  }
};

bool differ_in_layout(const Points& a, const Points& b) {
  if (a.empty() || b.empty()) return false;
  const std::string& ours = a.begin()->second.runs.front()->layout;
  const std::string& theirs = b.begin()->second.runs.front()->layout;
  return !ours.empty() && !theirs.empty() && ours != theirs;
}

Reduction find_change(const Selection& base, const Selection& current,
                      std::vector<std::string>& notes) {
  std::map<std::string_view, Values> old_values = values_in(base.points);
  std::map<std::string_view, Values> new_values = values_in(current.points);
  for (const auto& entry : new_values) old_values.try_emplace(entry.first, Values{""});
  Reduction reduction;
  std::vector<std::string> changes;
  std::vector<std::string> unprinted;
  const bool other_layout = differ_in_layout(base.points, current.points);
  for (const auto& [name, before] : old_values) {
    const std::string key(name);
    const Values& after = new_values.try_emplace(name, Values{""}).first->second;
    const Selector* from = selector_for(base.where, key);
    const Selector* to = selector_for(current.where, key);
    if (before.size() == 1 && after.size() == 1) {
      if (before == after) continue;
      reduction.ignored.insert(key);
      if (other_layout && (before.contains("") || after.contains(""))) {
        unprinted.push_back(key);
      } else {
        changes.push_back(transition_text(key, *before.begin(), *after.begin()));
      }
    } else if (from != nullptr && to != nullptr && from->globs != to->globs) {
      reduction.by_wildcard.insert(key);
      changes.push_back(transition_text(key, from->globs.front(), to->globs.front()));
    }
  }
  if (!changes.empty()) notes.push_back("Change under test: " + sdk::join(changes, "; ") + ".");
  if (!unprinted.empty())
    notes.push_back("The sides are in different layouts, and only one shows " +
                    some_of(unprinted, 4) + ".");
  return reduction;
}

void warn_of_hardware(Matching& matching) {
  for (const Pairing& pair : matching.pairs) {
    if (pair.run == nullptr || pair.history.empty()) continue;
    const Fields& before = hardware_of(*pair.history.back());
    const Fields& after = hardware_of(*pair.run);
    if (same_hardware(before, after)) continue;
    matching.warnings.push_back({fmt::format("the sides ran on different hardware: {} against {}",
                                             hardware_text(after), hardware_text(before)),
                                 pair.run->runs.front()->source});
    return;
  }
}

}  // namespace

Matching match_sides(const Points& base, const Points& current,
                     std::span<const Selector> base_where, std::span<const Selector> new_where) {
  Matching matching;
  const Reduction reduce = find_change({base, base_where}, {current, new_where}, matching.notes);
  std::map<Case, Pairing> unpaired;
  // Cases mostly keep their order, so each is first looked for at an end.
  for (const auto& [id, point] : base)
    unpaired.emplace_hint(unpaired.end(), reduce(id, base_where), Pairing{&id, nullptr, {&point}});

  std::map<Case, std::size_t> fresh;
  for (const auto& [id, point] : current) {
    Case key = reduce(id, new_where);
    Pairing& pair = matching.pairs.emplace_back(Pairing{&id, &point});
    const bool is_next = !unpaired.empty() && unpaired.begin()->first == key;
    if (auto partner = is_next ? unpaired.extract(unpaired.begin()) : unpaired.extract(key)) {
      pair.history = std::move(partner.mapped().history);
    } else {
      fresh.emplace(std::move(key), matching.pairs.size() - 1);
    }
  }

  const std::vector<Case> targets = cases_of(fresh);
  const std::vector<Case> sources = cases_of(unpaired);
  std::set<std::string> keys;
  std::size_t joined = 0;
  for (const auto& [target, partners] : loose_matches(targets, sources)) {
    if (partners.size() > 1) continue;
    const Case& partner = sources[partners.front()];
    matching.pairs[fresh.at(targets[target])].history.swap(unpaired.at(partner).history);
    unshared_keys(partner, targets[target], keys);
    ++joined;
  }
  if (joined > 0) matching.notes.push_back(loose_note(joined, keys));
  for (const auto& entry : unpaired) {
    if (!entry.second.history.empty()) matching.pairs.push_back(entry.second);
  }
  warn_of_hardware(matching);
  return matching;
}

}  // namespace tokgate
