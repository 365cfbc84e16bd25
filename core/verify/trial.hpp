// One reading of one input, in any of the ways that the contract allows the host.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "read/dispatcher.hpp"
#include "verify/verify.hpp"

namespace tokgate {

struct TrialOptions {
  std::size_t block_size = std::string::npos;
  /// Catches a plugin that expects a NUL or keeps a pointer: digits follow each text that it is
  /// given, and the text is overwritten when the call returns.
  bool overwrites_pieces = false;
  /// Runs many times while the input is read.
  std::function<void()> between_blocks{};
};

struct Trial {
  Reading reading;  ///< With derived metrics.
  std::optional<Error> refusal;
};

/// Throws only PluginFault.
Trial run_trial(const Sample& sample, const TrialOptions& options, const Formats& formats,
                const Plugins& plugins);

/// The first thing in which they differ, in words; empty if there is none.
std::string difference(const Trial& first, const Trial& second);

}  // namespace tokgate
