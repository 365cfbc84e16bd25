#pragma once

#include <functional>

#include "gate/session.hpp"
#include "model/baseline_changes.hpp"

namespace tokgate {

struct InitOptions {
  std::vector<std::string> runs;  ///< Repeats of one benchmark.
  std::string commit;
  /// The text of a policy that extends `parent`.
  std::function<std::string(std::string_view parent, std::string_view baseline)> policy_text;
  /// If set, it gives the repeats, in place of `runs`.
  std::function<std::vector<Reading>(Session&)> measure{};
};

/// Writes the local policy and a first baseline, unless a run is invalid. It overwrites nothing.
Initialised init(const SessionOptions& setup, const InitOptions& options);

}  // namespace tokgate
