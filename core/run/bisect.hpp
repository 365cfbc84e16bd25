// Finding the first bad commit, by paired rounds against the good end.
#pragma once

#include "run/ab_run.hpp"

namespace tokgate {

struct BisectOptions {
  std::string good;
  std::string bad;
  std::vector<std::string> metrics{};  ///< Globs. If empty, it looks for what fails the policy.
  bool any_change = false;             ///< In those metrics, a gain is looked for too.
  std::string command{};               ///< In place of the policy's benchmarks.
  RoundOptions rounds{};
};

/// The commits after GOOD, up to BAD. Throws unless GOOD is its ancestor.
std::vector<std::string> commits_between(const BisectOptions& options);

Report bisect(Session& session, const RunSettings& settings, const BisectOptions& options);

}  // namespace tokgate
