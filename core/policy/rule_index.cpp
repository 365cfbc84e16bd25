#include "policy/rule_index.hpp"

#include <algorithm>

namespace tokgate {

RuleIndex::RuleIndex(const std::vector<const Rule*>& rules) {
  for (const Rule* rule : rules) {
    can_invalidate_ = can_invalidate_ || rule->severity == Severity::invalid;
    Words keys;
    Words values;
    for (const Selector& selector : rule->where) {
      if (selector.globs.size() != 1 ||
          selector.globs.front().find_first_of("*?") != std::string::npos)
        continue;
      keys.emplace_back(selector.key);
      values.emplace_back(selector.globs.front());
    }
    rules_[keys][values].push_back(rule);
  }
}

std::vector<const Rule*> RuleIndex::selecting(const Case& id) const {
  std::vector<const Rule*> found;
  Words values;
  for (const auto& [keys, by_values] : rules_) {
    values.clear();
    for (const std::string_view key : keys) values.push_back(selected_value(id, key));
    const auto entry = by_values.find(values);
    if (entry == by_values.end()) continue;
    for (const Rule* rule : entry->second) {
      if (selects(rule->where, id)) found.push_back(rule);
    }
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace tokgate
