#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// Only `*` and `?` are special.
bool glob_matches(std::string_view glob, std::string_view text);

bool matches_any(std::span<const std::string> globs, std::string_view text);

/// What each wildcard matched, if the glob matches. Earlier stars take as little as they can.
std::optional<std::vector<std::string>> glob_captures(std::string_view glob, std::string_view text);

/// Holds for a case whose dimension `key` matches any of the globs.
struct Selector {
  std::string key;
  std::vector<std::string> globs;

  friend bool operator==(const Selector&, const Selector&) = default;
};

/// A dimension, or the format under the key `format`.
std::string_view selected_value(const Case& id, std::string_view key);

/// Whether all selectors hold. Only the empty glob matches a dimension that the case lacks.
bool selects(std::span<const Selector> selectors, const Case& id);

std::string to_text(std::span<const Selector> selectors);

}  // namespace tokgate
