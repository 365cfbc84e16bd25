// Seeded property tests. RapidCheck stays behind this header, since it is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace tokgate::test {

/// Tries `property`, which returns what is wrong or nothing, on many draws. Returns a report on
/// the smallest draw that fails, or nothing. RC_PARAMS="seed=N max_success=N" tries others.
std::string counterexample(const std::function<std::string()>& property);

/// Inside a property: a number from `low` to `high`, both included.
std::int64_t draw(std::int64_t low, std::int64_t high);

}  // namespace tokgate::test
