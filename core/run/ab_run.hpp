// The rounds of `ab`: running, reading and judging until one of its ends is reached.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "gate/session.hpp"
#include "run/runner.hpp"

namespace tokgate {

/// One side. Its cells pair with those of the other by their order.
struct Variant {
  Cells cells;
  std::string directory{};
};

using StoppingRule = std::function<bool(const Report&, std::size_t rounds)>;

struct RoundOptions {
  std::size_t max_rounds = 0;
  std::uint64_t warmups = 0;
  std::uint64_t seed = 0;
  bool plots = false;
  // For one of several comparisons:
  std::string name{};
  const Policy* policy = nullptr;  ///< In place of the session's.
  StoppingRule is_decided{};       ///< In place of the usual one.
};

struct AbOutcome {
  Report report;
  bool is_cut_short = false;  ///< By Ctrl-C or the budget.
};

inline constexpr std::array side_names{"base", "new"};

/// Throws if a command fails.
AbOutcome run_rounds(Session& session, Runner& runner, const std::array<Variant, 2>& variants,
                     const RoundOptions& options);

}  // namespace tokgate
