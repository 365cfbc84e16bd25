#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judge/loose_matching.hpp"
#include "judge/matching.hpp"
#include "model/wording.hpp"

namespace tokgate {
namespace {

// The machines that a run names. One that names none may have been made on any.
std::vector<const Fields*> machines_of(const Points& run) {
  std::map<std::string, const Fields*> named;
  for (const auto& entry : run) {
    const Fields& environment = hardware_of(entry.second);
    if (const std::string text = hardware_text(environment); !text.empty())
      named.emplace(text, &environment);
  }
  std::vector<const Fields*> machines;
  machines.reserve(named.size());
  for (const auto& entry : named) machines.push_back(entry.second);
  return machines;
}

bool is_older(const Pairing& a, const Pairing& b) {
  return a.history.back()->order < b.history.front()->order;
}

// Names that a producer gave one case over time never overlap, and never contradict each other.
bool are_generations(std::vector<Pairing*>& cases) {
  std::sort(cases.begin(), cases.end(), [](const Pairing* a, const Pairing* b) {
    return a->history.front()->order < b->history.front()->order;
  });
  for (std::size_t i = 1; i < cases.size(); ++i) {
    if (!is_older(*cases[i - 1], *cases[i])) return false;
    for (std::size_t j = 0; j < i; ++j) {
      if (!agree(*cases[j]->id, *cases[i]->id)) return false;
    }
  }
  return true;
}

// Gives the history of each missing case to the one among `heirs` that agrees with it.
void inherit(Matching& matching, const std::vector<Pairing*>& heirs, std::set<std::string>& keys,
             std::size_t& joined) {
  std::vector<Pairing*> missing;
  for (Pairing& pair : matching.pairs) {
    if (pair.run == nullptr && !pair.history.empty()) missing.push_back(&pair);
  }
  const auto ids = [](const std::vector<Pairing*>& pairs) {
    std::vector<const Case*> cases;
    cases.reserve(pairs.size());
    for (const Pairing* pair : pairs) cases.push_back(pair->id);
    return cases;
  };
  for (const auto& [index, sources] : loose_matches(ids(heirs), ids(missing))) {
    Pairing& heir = *heirs[index];
    std::vector<Pairing*> older;
    for (const std::size_t source : sources) older.push_back(missing[source]);
    if (!are_generations(older) || (!heir.history.empty() && !is_older(*older.back(), heir)))
      continue;
    std::vector<const Point*> history;
    for (Pairing* pair : older) {
      history.insert(history.end(), pair->history.begin(), pair->history.end());
      pair->history.clear();
      unshared_keys(*pair->id, *heir.id, keys);
    }
    heir.history.insert(heir.history.begin(), history.begin(), history.end());
    ++joined;
  }
}

void join_generations(Matching& matching) {
  std::vector<Pairing*> fresh;
  std::vector<Pairing*> paired;
  for (Pairing& pair : matching.pairs) {
    if (pair.run != nullptr) (pair.history.empty() ? fresh : paired).push_back(&pair);
  }
  std::set<std::string> keys;
  std::size_t joined = 0;
  inherit(matching, fresh, keys, joined);
  inherit(matching, paired, keys, joined);
  if (joined > 0) matching.notes.push_back(loose_note(joined, keys));
}

}  // namespace

Matching match_baseline(const Points& run, const History& baseline) {
  Matching matching;
  std::map<Case, std::size_t> position;
  for (const auto& [id, point] : run) {
    position.emplace(id, matching.pairs.size());
    matching.pairs.push_back({&id, &point});
  }
  const std::vector<const Fields*> machines = machines_of(run);
  std::set<std::string> elsewhere;
  const auto is_foreign = [&](const Point* point, std::span<const Fields* const> here) {
    const Fields& recorded = hardware_of(*point);
    const bool foreign =
        !here.empty() && std::none_of(here.begin(), here.end(), [&](const Fields* machine) {
          return same_hardware(*machine, recorded);
        });
    if (foreign) elsewhere.insert(hardware_text(recorded));
    return foreign;
  };
  for (const auto& [id, series] : baseline) {
    const auto found = position.find(id);
    Pairing& pair = found == position.end() ? matching.pairs.emplace_back(Pairing{&id})
                                            : matching.pairs[found->second];
    // A case whose log doesn't name the hardware still has its own history, wherever that is from.
    const bool anywhere = pair.run != nullptr && hardware_text(hardware_of(*pair.run)).empty();
    for (const Point& point : series) {
      if (anywhere || !is_foreign(&point, machines)) pair.history.push_back(&point);
    }
  }
  join_generations(matching);

  bool left_without = false;
  for (Pairing& pair : matching.pairs) {
    if (pair.run == nullptr) continue;
    const Fields* machine = &hardware_of(*pair.run);
    std::erase_if(pair.history, [&](const Point* point) {
      return is_foreign(point, {&machine, 1});
    });
    left_without = left_without || pair.history.empty();
  }
  std::erase_if(matching.pairs,
                [](const Pairing& pair) { return pair.run == nullptr && pair.history.empty(); });
  if (left_without && !elsewhere.empty()) {
    const std::vector<std::string> others(elsewhere.begin(), elsewhere.end());
    matching.notes.push_back(fmt::format(
        "Runs from other hardware were not used. This run is from {}; the baseline has {}.",
        hardware_text(*machines.front()), some_of(others, 3)));
  }
  return matching;
}

}  // namespace tokgate
