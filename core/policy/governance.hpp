#pragma once

#include "policy/limits.hpp"

namespace tokgate {

/// Which rules govern one metric of a case.
struct Governance {
  std::string metric;
  std::vector<AppliedLimit> limits;
  std::vector<const Rule*> overruled{};  ///< They match, but none of their limits is left.
  const Rule* ended_by = nullptr;        ///< The last matching rule that is off.
};

using GovernedCases = std::map<Case, std::vector<Governance>>;

}  // namespace tokgate
