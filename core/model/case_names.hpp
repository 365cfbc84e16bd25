#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// For each case, the few keys that tell it from the others. `format` may be among them.
using CaseKeys = std::map<Case, std::vector<std::string>>;

CaseKeys telling_keys(std::vector<Case> cases);

/// Such as "Q4 cache, test=tg128".
std::string case_name(const Case& id, const CaseKeys& keys);

/// Such as "fa is '1' instead of '0'", for each dimension in which `id` differs from `other`.
std::vector<std::string> differences(const Case& id, const Case& other);

}  // namespace tokgate
