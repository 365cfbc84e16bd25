// The rounds of `ab`: running, reading and judging until one of its ends is reached.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cli/contender.hpp"
#include "cli/session.hpp"

namespace tokgate {

struct DuelPlan {
  std::array<Contender, 2> contenders;  ///< The base, and the new one.
  std::size_t most_rounds = 0;
  std::uint64_t warmups = 0;
  std::uint64_t seed = 0;
  Clock::time_point budget_end{};
  bool draws = false;
};

/// Shows its progress on standard error. Throws if a command fails.
Report run_duel(const DuelPlan& plan, Session& session, Runner& runner);

}  // namespace tokgate
