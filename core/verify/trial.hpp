// One reading of one input, in any of the ways that the contract allows the host.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "read/dispatcher.hpp"
#include "verify/verify.hpp"

namespace tokgate {

struct Manner {
  std::size_t block_size = std::string::npos;
  /// Digits follow each text that a plugin borrows, and it is overwritten when the call returns.
  bool overwrites_pieces = false;
  /// Runs many times while the input is read.
  std::function<void()> interlude{};
};

struct Trial {
  Reading reading;  ///< With derived metrics.
  std::optional<Error> refusal;
};

/// Throws only PluginFault.
Trial run_trial(const Sample& sample, const Manner& manner, const Formats& formats,
                const Plugins& plugins);

/// The first thing in which they differ, in words; empty if there is none.
std::string difference(const Trial& first, const Trial& second);

}  // namespace tokgate
