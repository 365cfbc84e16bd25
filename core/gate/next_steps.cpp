#include "gate/next_steps.hpp"

#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "match/selectors.hpp"
#include "report/verdict/remarks.hpp"

namespace tokgate {
namespace {

// Each search looks at every case, and nobody reads advice on more than this many.
constexpr std::size_t max_advised = 200;

// Fewest differing dimensions; then values that start and end alike.
std::pair<std::size_t, std::size_t> distance(const Case& a, const Case& b) {
  std::size_t differing = 0;
  std::size_t characters = 0;
  for (const auto& [key, value] : a.dimensions) {
    const std::string_view other = field(b.dimensions, key);
    if (other == value) continue;
    ++differing;
    const auto head = std::mismatch(value.begin(), value.end(), other.begin(), other.end());
    const auto tail = std::mismatch(value.rbegin(), std::make_reverse_iterator(head.first),
                                    other.rbegin(), std::make_reverse_iterator(head.second));
    characters += static_cast<std::size_t>((tail.first.base() - head.first) +
                                           (tail.second.base() - head.second));
  }
  for (const auto& entry : b.dimensions) differing += a.dimensions.contains(entry.first) ? 0U : 1U;
  return {differing, characters};
}

bool is_paired(const Pairing& pair) { return pair.run != nullptr && !pair.history.empty(); }

const Pairing* nearest_to(const Finding& finding, const Matching& matching) {
  const bool is_missing = finding.status == Status::missing;
  const Pairing* nearest = nullptr;
  std::tuple<bool, std::pair<std::size_t, std::size_t>> least;
  for (const Pairing& pair : matching.pairs) {
    if (pair.id->format != finding.id.format ||
        (is_missing ? pair.run == nullptr : pair.history.empty()))
      continue;
    // A case that has no partner either is likelier to be this one under another name.
    const std::tuple score{is_paired(pair), distance(finding.id, *pair.id)};
    if (nearest != nullptr && score >= least) continue;
    nearest = &pair;
    least = score;
  }
  return nearest;
}

// Nothing where `rename` would take a star for a wildcard, or the policy made the dimension.
CommandWords renaming_command(CommandWords retiring, const Case& from, const Case& to,
                              const BaselineContext& context) {
  if (retiring.empty() || context.splits_dimensions) return {};
  retiring.at(2) = "rename";
  Fields both = from.dimensions;
  both.add_all(to.dimensions);
  for (const auto& entry : both) {
    const std::string_view value = field(to.dimensions, entry.first);
    if (value == field(from.dimensions, entry.first)) continue;
    if (sdk::contains(value, "*")) return {};
    retiring.insert(retiring.end(), {"--to", fmt::format("{}={}", entry.first, value)});
  }
  return retiring;
}

// What the run brings counts too: it may be recorded before the command is used.
std::vector<const Case*> known_cases(const Matching& matching, const History& recorded) {
  std::vector<const Case*> cases =
      mapped(recorded, [&](const auto& entry) { return &entry.first; });
  for (const Pairing& pair : matching.pairs) {
    if (pair.history.empty()) cases.push_back(pair.id);
  }
  return cases;
}

// Nothing where no flags can select that case alone.
CommandWords retiring_command(const Case& id, const Report& report, const Matching& matching,
                              const BaselineContext& context) {
  const History& recorded = *context.recorded;
  const auto selectors =
      selectors_for(id, report.keys.at(id).keys, known_cases(matching, recorded));
  if (!selectors) return {};
  CommandWords words{"tokgate", "baseline", "retire"};
  append_range(words, context.baseline_flags);
  for (const Selector& selector : *selectors)
    words.insert(words.end(), {"--where", selector.key + "=" + selector.globs.front()});
  if (context.names_machine) return words;
  // Another machine may still run the case.
  const auto pair =
      std::ranges::find_if(matching.pairs, [&](const Pairing& other) { return *other.id == id; });
  if (pair->history.size() == recorded.at(id).size()) return words;
  const std::string here = hardware_text(hardware_of(*pair->history.back()));
  if (here.empty()) return {};
  words.insert(words.end(), {"--hardware", here});
  return words;
}

CommandWords settling_command(const Finding& finding, const Report& report,
                              const Matching& matching, const BaselineContext& context) {
  const bool is_missing = finding.status == Status::missing;
  if (is_missing && is_whole_case(finding))
    return retiring_command(finding.id, report, matching, context);
  CommandWords words = context.recording;
  append_range(words, context.baseline_flags);
  append_range(words, context.reading_flags);
  if (is_missing) words.insert(words.end(), {"--accept", "REASON"});
  return words;
}

void advise(const Finding& finding, Unpaired& unpaired, const Report& report,
            const Matching& matching, const BaselineContext& context) {
  const bool has_records = context.recorded != nullptr;
  // A capacity isn't stored, so it goes wherever its sweep does.
  if (has_records && !finding.capacity)
    unpaired.command = settling_command(finding, report, matching, context);
  const Pairing* nearest = unpaired.whole_case ? nearest_to(finding, matching) : nullptr;
  if (nearest == nullptr) return;
  unpaired.nearest = *nearest->id;
  unpaired.may_be_renamed =
      finding.status == Status::missing && has_records && !is_paired(*nearest);
  if (unpaired.may_be_renamed)
    unpaired.renaming = renaming_command(unpaired.command, finding.id, *nearest->id, context);
}

// Where every recorded case with the old values is missing, those values alone select them, and
// one command serves all.
void widen_renaming(const Finding& example, Report& report, const BaselineContext& context) {
  const Unpaired advice = std::get<Unpaired>(example.reason);
  std::vector<Selector> old_values;
  for (const auto& [key, value] : example.id.dimensions) {
    if (advice.nearest && value != field(advice.nearest->dimensions, key))
      old_values.push_back({key, {value}});
  }
  std::vector<Finding*> moved;
  std::set<Case> missing;
  for (Finding& finding : report.findings) {
    if (finding.status != Status::missing || !is_whole_case(finding) ||
        !selects(old_values, finding.id))
      continue;
    moved.push_back(&finding);
    missing.insert(finding.id);
  }
  const auto stays = [&](const auto& entry) {
    return selects(old_values, entry.first) && !missing.contains(entry.first);
  };
  const auto moves_alike = [&](const Finding* finding) {
    const std::optional<Case>& nearest = std::get<Unpaired>(finding->reason).nearest;
    return !nearest || (advice.nearest && differences(*nearest, finding->id) ==
                                              differences(*advice.nearest, example.id));
  };
  if (old_values.empty() || missing.size() < 2 || std::ranges::any_of(*context.recorded, stays) ||
      !std::ranges::all_of(moved, moves_alike))
    return;
  const auto widened = [&](CommandWords words) {
    auto at = std::ranges::find(words, "--where");
    while (at != words.end() && *at == "--where") at = words.erase(at, at + 2);
    for (const Selector& selector : old_values)
      at = words.insert(at, {"--where", selector.key + "=" + selector.globs.front()}) + 2;
    return words;
  };
  for (Finding* finding : moved) {
    auto& unpaired = std::get<Unpaired>(finding->reason);
    unpaired.command = widened(advice.command);
    unpaired.renaming = widened(advice.renaming);
  }
}

}  // namespace

void add_advice(Report& report, const Matching& matching, const BaselineContext& context) {
  add_remarks(report, context.recording, context.naming);
  std::map<std::pair<Case, Status>, const Unpaired*> advised;
  for (Finding& finding : report.findings) {
    auto* unpaired = std::get_if<Unpaired>(&finding.reason);
    if (unpaired == nullptr) continue;
    if (const auto found = advised.find({finding.id, finding.status}); found != advised.end()) {
      unpaired->nearest = found->second->nearest;
      unpaired->may_be_renamed = found->second->may_be_renamed;
      unpaired->command = found->second->command;
      unpaired->renaming = found->second->renaming;
    } else if (advised.size() < max_advised) {
      advised.emplace(std::pair(finding.id, finding.status), unpaired);
      advise(finding, *unpaired, report, matching, context);
    }
  }
  std::set<std::vector<std::string>> changes;
  for (const Finding& finding : report.findings) {
    const auto* unpaired = reason_as<Unpaired>(finding);
    if (unpaired != nullptr && unpaired->nearest && !unpaired->renaming.empty() &&
        changes.insert(differences(*unpaired->nearest, finding.id)).second)
      widen_renaming(finding, report, context);
  }
}

}  // namespace tokgate
