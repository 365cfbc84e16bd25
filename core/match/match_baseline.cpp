#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/wording.hpp"
#include "match/engine_settings.hpp"
#include "match/loose_matching.hpp"
#include "match/matching.hpp"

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
  return mapped(named, [&](const auto& entry) { return entry.second; });
}

bool is_older(const Pairing& a, const Pairing& b) {
  return a.history.back()->order < b.history.front()->order;
}

std::set<std::size_t> records_of(const Pairing& pair) {
  std::set<std::size_t> records;
  for (const Point* point : pair.history) records.insert(point->order);
  return records;
}

// Whether the layout or the build explains, for every two records, why one has this form of a case
// and the other that. People may go back and forth between layouts, and between builds.
bool take_turns(const Pairing& a, const Pairing& b) {
  const std::set<std::size_t> records = records_of(a);
  // Two values of one setting that come in turns are swept, though each night has another build.
  if (!agree(*a.id, *b.id) && alternate(records, records_of(b))) return false;
  std::map<std::string_view, std::set<std::string_view>> builds_by_layout;
  for (const Point* point : a.history) {
    builds_by_layout[point->runs.front()->layout].insert(
        field(point->runs.front()->environment, "build"));
  }
  return std::ranges::none_of(b.history, [&](const Point* point) {
    const Result& run = *point->runs.front();
    const std::string_view build = field(run.environment, "build");
    const auto may_be_alike = [&](const auto& entry) {
      return (entry.first.empty() || run.layout.empty() || entry.first == run.layout) &&
             (build.empty() || entry.second.contains("") || entry.second.contains(build));
    };
    return records.contains(point->order) || std::ranges::any_of(builds_by_layout, may_be_alike);
  });
}

// Shards record one commit in several records.
bool share_a_commit(const Pairing& a, const Pairing& b) {
  std::set<std::string_view> commits;
  for (const Point* point : a.history) {
    if (point->origin != nullptr && !point->origin->commit.empty())
      commits.insert(point->origin->commit);
  }
  return std::ranges::any_of(b.history, [&](const Point* point) {
    return point->origin != nullptr && commits.contains(point->origin->commit);
  });
}

// Names that one case had over time are never recorded together, and never contradict each other.
// `names` are what the pairs are compared by.
bool are_generations(std::vector<std::size_t>& positions, const std::vector<Pairing*>& pairs,
                     const std::vector<Case>& names) {
  std::ranges::sort(positions, [&](std::size_t a, std::size_t b) {
    return pairs[a]->history.front()->order < pairs[b]->history.front()->order;
  });
  for (std::size_t i = 1; i < positions.size(); ++i) {
    for (const std::size_t earlier : std::span(positions).first(i)) {
      const std::size_t later = positions[i];
      if (!agree(names[earlier], names[later])) return false;
      if (!is_older(*pairs[earlier], *pairs[later]) && !take_turns(*pairs[earlier], *pairs[later]))
        return false;
    }
  }
  return true;
}

// The headings above a title are a dimension only in a log that needs them, so where one side has
// it, the other's is taken from the environment.
std::vector<Case> comparable(const std::vector<Pairing*>& pairs, bool with_section,
                             const SettingsFilter* filter) {
  std::vector<Case> cases;
  for (const Pairing* pair : pairs) {
    const Point& point = pair->run != nullptr ? *pair->run : *pair->history.back();
    const std::string_view section = field(point.runs.front()->environment, "section");
    cases.push_back(filter == nullptr ? *pair->id : (*filter)(*pair->id));
    if (with_section && !section.empty()) cases.back().dimensions.add("section", section);
  }
  return cases;
}

// One build prints one set of columns, so two forms of a case from it may be two benchmarks, of
// which one has vanished. A form that has lost a setting needs another build to explain it.
bool may_absorb(const Pairing& heir, const Pairing& older, Matching& matching) {
  if (heir.history.empty() || take_turns(heir, older)) return true;

  const Result& last = *older.history.back()->runs.front();
  const std::string_view before = field(last.environment, "build");
  const std::string_view after = field(heir.history.front()->runs.front()->environment, "build");
  const bool builds_known = !before.empty() && !after.empty();
  if (builds_known && before != after) return true;
  const Fields& own = heir.id->dimensions;
  const Fields& former = older.id->dimensions;
  if (!std::includes(own.begin(), own.end(), former.begin(), former.end())) return false;
  if (!builds_known) return true;
  matching.warnings.push_back(
      {fmt::format(
           "this case is taken for an older form of the one at {}, although one build printed "
           "both. If it is a benchmark of its own, it is missing; if not, retire it",
           to_text(heir.run->runs.front()->source)),
       last.source});
  return true;
}

// How cases were paired with their older forms, for the notes.
struct Joins {
  std::size_t loose = 0;
  std::set<std::string> unshared_keys;
  std::set<std::string> moves;
};

void note_moves(const Case& before, const Case& now, Joins& joins) {
  for (const auto& [key, value] : now.dimensions) {
    const std::string_view former = field(before.dimensions, key);
    if (!former.empty() && former != value) joins.moves.insert(transition_text(key, former, value));
  }
}

// Gives the history of each missing case to the one among `heirs` that agrees with it. With a
// filter, they may differ in engine settings.
void inherit(Matching& matching, const std::vector<Pairing*>& heirs, Joins& joins,
             const SettingsFilter* filter = nullptr) {
  std::vector<Pairing*> missing;
  bool with_section = false;
  for (Pairing& pair : matching.pairs) {
    if (pair.run == nullptr && !pair.history.empty()) missing.push_back(&pair);
    with_section = with_section || pair.id->dimensions.contains("section");
  }
  if (missing.empty()) return;
  const std::vector<Case> names = comparable(missing, with_section, filter);
  for (auto& [index, sources] : loose_matches(comparable(heirs, with_section, filter), names)) {
    Pairing& heir = *heirs[index];
    if (!are_generations(sources, missing, names)) continue;
    std::vector<Pairing*> older =
        mapped(sources, [&](const std::size_t source) { return missing[source]; });
    const auto precedes_heir = [&](const Pairing* pair) {
      return heir.history.empty() || is_older(*pair, heir) || take_turns(heir, *pair);
    };
    const auto is_rival = [&](const Pairing* pair) {
      return agree(*pair->id, *heir.id)
                 ? !may_absorb(heir, *pair, matching)
                 : share_a_commit(*pair, heir) ||
                       (pair != older.back() && share_a_commit(*pair, *older.back()));
    };
    const auto suspects = std::span(older).last(filter == nullptr ? 1 : older.size());
    if (!std::ranges::all_of(older, precedes_heir) || std::ranges::any_of(suspects, is_rival))
      continue;
    if (filter == nullptr) ++joins.loose;
    if (filter != nullptr && heir.history.empty()) note_moves(*older.back()->id, *heir.id, joins);
    std::vector<const Point*> history;
    for (Pairing* pair : older) {
      append_range(history, pair->history);
      pair->history.clear();
      if (filter == nullptr) unshared_keys(*pair->id, *heir.id, joins.unshared_keys);
    }
    heir.history.insert(heir.history.begin(), history.begin(), history.end());
    std::ranges::stable_sort(heir.history, {}, &Point::order);
  }
}

void join_generations(Matching& matching, const Points& run, const EngineSettings& settings) {
  if (matching.pairs.size() == run.size()) return;
  std::vector<Pairing*> fresh;
  std::vector<Pairing*> paired;
  std::vector<Pairing*> all;
  for (Pairing& pair : std::span(matching.pairs).first(run.size())) {
    (pair.history.empty() ? fresh : paired).push_back(&pair);
    all.push_back(&pair);
  }
  Joins joins;
  inherit(matching, fresh, joins);
  inherit(matching, paired, joins);
  const SettingsFilter filter(settings, cases_of(run));
  inherit(matching, all, joins, &filter);
  if (joins.loose > 0) matching.notes.push_back(loose_note(joins.loose, joins.unshared_keys));
  if (!joins.moves.empty()) {
    matching.notes.push_back(
        "Compared across a change of engine settings: " + some_of(joins.moves, 6) + ".");
  }
}

void find_recorded_elsewhere(Matching& matching, const std::set<Case>& foreign) {
  std::vector<Case> cases;
  std::vector<const Point*> runs;
  for (const Pairing& pair : matching.pairs) {
    if (!pair.history.empty()) continue;
    cases.push_back(*pair.id);
    runs.push_back(pair.run);
  }
  const auto forms = loose_matches(cases, std::vector(foreign.begin(), foreign.end()));
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (foreign.contains(cases[i]) || forms.contains(i))
      matching.recorded_elsewhere.push_back(runs[i]);
  }
}

}  // namespace

Matching match_baseline(const Points& run, const History& baseline,
                        const EngineSettings& settings) {
  Matching matching;
  std::map<Case, std::size_t> position;
  for (const auto& [id, point] : run) {
    position.emplace(id, matching.pairs.size());
    matching.pairs.push_back({&id, &point});
  }
  const std::vector<const Fields*> machines = machines_of(run);
  std::set<std::string> elsewhere;
  std::set<Case> foreign_cases;
  const auto is_foreign = [&](const Point* point, std::span<const Fields* const> here) {
    const Fields& recorded = hardware_of(*point);
    const bool foreign = here.empty() ? !same_hardware({}, recorded)
                                      : std::ranges::none_of(here, [&](const Fields* machine) {
                                          return same_hardware(*machine, recorded);
                                        });
    if (foreign) elsewhere.insert(hardware_name(recorded));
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
    if (pair.history.empty()) foreign_cases.insert(id);
  }
  join_generations(matching, run, settings);

  for (Pairing& pair : matching.pairs) {
    if (pair.run == nullptr || pair.history.empty()) continue;
    const Fields* machine = &hardware_of(*pair.run);
    std::erase_if(pair.history, [&](const Point* point) {
      return is_foreign(point, {&machine, 1});
    });
    if (pair.history.empty()) foreign_cases.insert(*pair.id);
  }
  std::erase_if(matching.pairs,
                [](const Pairing& pair) { return pair.run == nullptr && pair.history.empty(); });
  if (!foreign_cases.empty() && !elsewhere.empty()) {
    find_recorded_elsewhere(matching, foreign_cases);
    matching.notes.push_back(fmt::format(
        "Cases from other hardware are neither used nor missed. This run is from {}; "
        "the baseline has {}.",
        hardware_name(machines.empty() ? Fields() : *machines.front()), some_of(elsewhere, 3)));
  }
  return matching;
}

}  // namespace tokgate
