#include "model/abridging.hpp"

#include <map>
#include <set>

#include "base/text.hpp"

namespace tokgate {
namespace {

// A flag with its values, or a variable.
std::vector<std::string> settings_in(std::string_view line) {
  std::vector<std::string> settings;
  for (const std::string_view word : sdk::split(line, " ")) {
    const bool is_value = !settings.empty() && settings.back().starts_with('-') &&
                          (!word.starts_with('-') || sdk::parse_plain(word));
    if (is_value) {
      settings.back().append(" ").append(word);
    } else {
      settings.emplace_back(word);
    }
  }
  return settings;
}

using Shortened = std::map<std::string_view, std::string>;

// Each line without what all of them have. They stay whole where two would then look the same.
Shortened without_common(const std::set<std::string_view>& lines) {
  std::map<std::string, std::size_t> counts;
  for (const std::string_view line : lines) {
    const std::vector<std::string> settings = settings_in(line);
    for (const std::string& setting : std::set(settings.begin(), settings.end())) ++counts[setting];
  }
  Shortened rests;
  std::set<std::string> seen;
  for (const std::string_view line : lines) {
    std::vector<std::string> own = settings_in(line);
    std::erase_if(own, [&](const std::string& setting) { return counts[setting] == lines.size(); });
    seen.insert(rests[line] = sdk::join(own, " "));
  }
  for (auto& [line, rest] : rests) {
    if (seen.size() < rests.size()) rest = line;
  }
  return rests;
}

// The "#4." of "#4. Test".
std::string_view ordinal_of(std::string_view label) {
  const std::string_view word = sdk::before(label, " ");
  const bool is_ordinal = word.find_first_not_of("#0123456789.):") == npos &&
                          (word.starts_with('#') || word.find_first_of(".):") + 1 == word.size());
  return is_ordinal ? word : std::string_view();
}

}  // namespace

std::vector<Fields> abridged_values(std::span<const Case* const> cases) {
  using Members = std::vector<std::size_t>;
  const auto shortened = [&](const Members& members, std::string_view key) {
    std::set<std::string_view> lines;
    for (const std::size_t i : members) lines.insert(field(cases[i]->dimensions, key));
    return without_common(lines);
  };
  std::map<std::string_view, Members> formats;
  std::map<std::pair<std::string_view, std::string_view>, Members> titles;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Fields& dimensions = cases[i]->dimensions;
    if (!dimensions.contains("args") && !dimensions.contains("env")) continue;
    formats[cases[i]->format].push_back(i);
    const std::string_view label = field(dimensions, "label");
    if (const std::string_view ordinal = ordinal_of(label); !ordinal.empty())
      titles[{cases[i]->format, label.substr(ordinal.size())}].push_back(i);
  }

  std::vector<Fields> values(cases.size());
  for (const char* key : {"env", "args"}) {
    for (const auto& [format, members] : formats) {
      const Shortened rests = shortened(members, key);
      for (const std::size_t i : members) {
        const std::string_view line = field(cases[i]->dimensions, key);
        if (rests.size() > 1 && !line.empty())
          values[i].add(key, rests.at(line).empty() ? "(no more)" : rests.at(line));
      }
    }
    for (const auto& [title, members] : titles) {
      const Shortened rests = shortened(members, key);
      for (const std::size_t i : members) {
        const Fields& dimensions = cases[i]->dimensions;
        if (const std::string& rest = rests.at(field(dimensions, key)); !rest.empty())
          values[i].add("label", ordinal_of(field(dimensions, "label"))) += " " + rest;
      }
    }
  }
  return values;
}

}  // namespace tokgate
