#include "judge/unpaired.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "judge/selectors.hpp"
#include "model/wording.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
namespace {

using Words = std::vector<std::string>;

// Each search looks at every case, and nobody reads advice on more than this many.
constexpr std::size_t most_advised = 200;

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

std::string nearest_text(const Finding& finding, const Matching& matching, bool has_records) {
  const bool is_missing = finding.status == Status::missing;
  const Case* nearest = nullptr;
  std::tuple<bool, std::pair<std::size_t, std::size_t>> least;
  for (const Pairing& pair : matching.pairs) {
    if (pair.id->format != finding.id.format ||
        (is_missing ? pair.run == nullptr : pair.history.empty()))
      continue;
    // A case that has no partner either is likelier to be this one under another name.
    const std::tuple score{pair.run != nullptr && !pair.history.empty(),
                           distance(finding.id, *pair.id)};
    if (nearest != nullptr && score >= least) continue;
    nearest = pair.id;
    least = score;
  }
  if (nearest == nullptr) return {};
  const bool may_be_renamed = is_missing && has_records && !std::get<0>(least);
  return fmt::format("In the nearest case of the {}, {}.{}", is_missing ? "run" : "baseline",
                     some_of(differences(*nearest, finding.id), 2),
                     may_be_renamed
                         ? " If that is its new name, `tokgate baseline rename` keeps its history."
                         : "");
}

// What the run brings counts too: it may be recorded before the command is used.
std::vector<const Case*> known_cases(const Matching& matching, const History& recorded) {
  std::vector<const Case*> cases;
  for (const auto& entry : recorded) cases.push_back(&entry.first);
  for (const Pairing& pair : matching.pairs) {
    if (pair.history.empty()) cases.push_back(pair.id);
  }
  return cases;
}

// Another machine may still run the case.
Words hardware_flag(const Case& id, const Matching& matching, const History& recorded) {
  const auto pair = std::find_if(matching.pairs.begin(), matching.pairs.end(),
                                 [&](const Pairing& other) { return *other.id == id; });
  if (pair->history.size() == recorded.at(id).size()) return {};
  const std::string here = hardware_text(hardware_of(*pair->history.back()));
  return here.empty() ? Words() : Words{"--hardware", here};
}

Words settling_command(const Finding& finding, const Report& report, const Matching& matching,
                       const Setting& setting) {
  const bool retires = finding.status == Status::missing && finding.whole_case;
  Words words =
      retires ? Words{"tokgate", "baseline", "retire"} : Words{"tokgate", "record", "RUN"};
  words.insert(words.end(), setting.baseline_flags.begin(), setting.baseline_flags.end());
  if (!retires) {
    words.insert(words.end(), setting.reading_flags.begin(), setting.reading_flags.end());
    return words;
  }
  const auto selectors = selectors_for(finding.id, report.keys.at(finding.id),
                                       known_cases(matching, *setting.recorded));
  if (!selectors) return {};
  for (const Selector& selector : *selectors)
    words.insert(words.end(), {"--where", selector.key + "=" + selector.globs.front()});
  const Words hardware = hardware_flag(finding.id, matching, *setting.recorded);
  words.insert(words.end(), hardware.begin(), hardware.end());
  return words;
}

}  // namespace

void advise_on_unpaired(Report& report, const Matching& matching, const Setting& setting) {
  std::map<std::pair<Case, Status>, const Finding*> advised;
  for (Finding& finding : report.findings) {
    if (finding.status != Status::missing && finding.status != Status::new_) continue;
    if (const auto found = advised.find({finding.id, finding.status}); found != advised.end()) {
      finding.advice = found->second->advice;
      finding.command = found->second->command;
    } else if (advised.size() < most_advised) {
      advised.emplace(std::pair(finding.id, finding.status), &finding);
      if (finding.whole_case)
        finding.advice = nearest_text(finding, matching, setting.mode == Mode::baseline);
      if (setting.mode == Mode::baseline && setting.recorded != nullptr) {
        finding.command = settling_command(finding, report, matching, setting);
      }
    }
  }
}

}  // namespace tokgate
