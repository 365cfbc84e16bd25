#include "match/selectors.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/utf8.hpp"
#include "base/wording.hpp"

namespace tokgate {
namespace {

// A long value as a glob that fits a line and matches no other value: its start, and one more
// stretch that tells it apart.
std::string abbreviated(const Case& id, const std::string& key,
                        std::span<const Case* const> recorded) {
  constexpr std::size_t kept = 28;
  const std::string_view value = selected_value(id, key);
  const auto boundary = [&](std::size_t at) {
    while (at < value.size() && character_length(value.substr(at)) == 0) ++at;
    return std::min(at, value.size());
  };
  for (std::size_t end = value.size(); value.size() > 2 * kept + 10 && end >= 2 * kept;
       end -= kept / 4) {
    const std::size_t start = boundary(end - kept);
    std::string glob =
        fmt::format("{}*{}{}", value.substr(0, boundary(kept)),
                    value.substr(start, boundary(end) - start), end == value.size() ? "" : "*");
    const auto confused = [&](const Case* other) {
      return selected_value(*other, key) != value &&
             glob_matches(glob, selected_value(*other, key));
    };
    if (std::ranges::none_of(recorded, confused)) return glob;
  }
  return std::string(value);
}

}  // namespace

std::optional<std::vector<Selector>> selectors_for(const Case& id,
                                                   std::span<const std::string> keys,
                                                   std::span<const Case* const> recorded) {
  std::vector<Selector> selectors;
  for (const std::string& key : keys) selectors.push_back({key, {abbreviated(id, key, recorded)}});
  for (const Case* other : recorded) {
    if (*other == id || !selects(selectors, *other)) continue;
    std::vector<std::string> candidates = keys_of(id.dimensions);
    append_range(candidates, keys_of(other->dimensions));
    candidates.emplace_back("format");
    const auto key = std::ranges::find_if(candidates, [&](const std::string& name) {
      const Selector exact{name, {std::string(selected_value(id, name))}};
      return !selects({&exact, 1}, *other);
    });
    if (key == candidates.end()) return std::nullopt;
    std::erase_if(selectors, [&](const Selector& selector) { return selector.key == *key; });
    selectors.push_back({*key, {std::string(selected_value(id, *key))}});
  }
  return selectors;
}

}  // namespace tokgate
