#include "match/engine_settings.hpp"

#include <map>

#include "base/text.hpp"
#include "model/selector.hpp"

namespace tokgate {

SettingsFilter::SettingsFilter(const EngineSettings& settings, std::span<const Case> run)
    : settings_(settings) {
  std::map<Case, Fields> first_settings;
  for (const Case& id : run) {
    const Parts parts = parts_of(id);
    const Fields& first = first_settings.emplace(parts.work, parts.settings).first->second;
    for (const Fields* side : {&first, &parts.settings}) {
      for (const auto& entry : *side) {
        if (field(first, entry.first) != field(parts.settings, entry.first))
          swept_.emplace(id.format, entry.first);
      }
    }
  }
}

Case SettingsFilter::operator()(const Case& id) const {
  Parts parts = parts_of(id);
  for (const auto& [name, value] : parts.settings) {
    if (swept_.contains({id.format, name})) parts.work.dimensions.add(name, value);
  }
  return parts.work;
}

// Each variable becomes a dimension of its own, so that one which only one side has is no obstacle.
SettingsFilter::Parts SettingsFilter::parts_of(const Case& id) const {
  const auto declared = settings_.find(id.format);
  const auto is_setting = [&](std::string_view name) {
    return declared != settings_.end() && matches_any(declared->second, name);
  };
  Parts parts{{id.format}};
  const auto place_for = [&](std::string_view name) -> std::string& {
    return (is_setting(name) ? parts.settings : parts.work.dimensions)[name];
  };
  for (const auto& [key, value] : id.dimensions) {
    if (key == "env") {
      for (const std::string_view word : sdk::split(value, " "))
        place_for(sdk::before(word, "=")) = word;
    } else if (key == "args") {
      std::string& rest = parts.work.dimensions[key];
      std::string* place = &rest;
      for (const std::string_view word : sdk::split(value, " ")) {
        if (word.starts_with('-') && !sdk::parse_plain(word))
          place = is_setting(word) ? &place_for(word) : &rest;
        place->append(word).append(" ");
      }
    } else {
      place_for(key) = value;
    }
  }
  return parts;
}

}  // namespace tokgate
