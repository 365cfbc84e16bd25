// The rounds of `ab`: running, reading and judging until one of its ends is reached.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "gate/session.hpp"
#include "run/variant.hpp"

namespace tokgate {

struct AbOptions {
  std::array<Variant, 2> variants;  ///< The base, and the new one.
  std::size_t max_rounds = 0;
  std::uint64_t warmups = 0;
  std::uint64_t seed = 0;
  RunSettings settings{};
  bool plots = false;
  /// `is_step` if it is worth a line in a log, and not just on a terminal.
  std::function<void(const std::string& text, bool is_step)> progress = [](const std::string&,
                                                                           bool) {};
};

/// An error in the rounds, with the last lines that the last command printed.
struct AbError : Error {
  AbError(const Error& error, std::vector<std::string> lines)
      : Error(error), output(std::move(lines)) {}
  std::vector<std::string> output;
};

/// Throws if a command fails.
Report run_ab(Session& session, const AbOptions& options);

}  // namespace tokgate
