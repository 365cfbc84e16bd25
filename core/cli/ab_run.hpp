// The rounds of `ab`: running, reading and judging until one of its ends is reached.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cli/session.hpp"
#include "cli/variant.hpp"

namespace tokgate {

struct AbPlan {
  std::array<Variant, 2> variants;  ///< The base, and the new one.
  std::size_t max_rounds = 0;
  std::uint64_t warmups = 0;
  std::uint64_t seed = 0;
  Clock::time_point budget_end{};
  bool draws = false;
};

/// Shows its progress on standard error. Throws if a command fails.
Report run_ab(const AbPlan& plan, Session& session, Runner& runner);

}  // namespace tokgate
