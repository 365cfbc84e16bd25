#pragma once

#include "gate/options.hpp"
#include "model/baseline_changes.hpp"

namespace tokgate {

struct InitOptions {
  std::vector<std::string> runs;  ///< Repeats of one benchmark.
  std::string commit;
  /// The text of a policy that extends `parent`.
  std::string (*policy_text)(std::string_view parent, std::string_view baseline);
};

/// Writes the local policy and a first baseline, unless a run is invalid. It overwrites nothing.
Initialised init(const SessionOptions& setup, const InitOptions& options);

}  // namespace tokgate
