#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// What tells a case from the others.
struct Telling {
  std::vector<std::string> keys{};  ///< The few that it takes. `format` may be among them.
  Fields abridged{};                ///< Shorter values to show for some dimensions.
};

using CaseKeys = std::map<Case, Telling>;

CaseKeys telling_keys(std::vector<Case> cases);

/// A dimension or the format, as a name or a table shows it.
std::string_view shown_value(const Case& id, const Telling& telling, std::string_view key);

/// Such as "Q4 cache, test=tg128".
std::string case_name(const Case& id, const CaseKeys& keys);

/// Such as "fa is '1' instead of '0'", for each dimension in which `id` differs from `other`.
std::vector<std::string> differences(const Case& id, const Case& other);

}  // namespace tokgate
