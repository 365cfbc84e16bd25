// `run`: building, measuring and checking, and measuring again what is in doubt.
#pragma once

#include "gate/check.hpp"
#include "gate/record.hpp"
#include "run/runner.hpp"

namespace tokgate {

struct RunOptions {
  std::string command{};  ///< In place of the policy's benchmarks.
  std::size_t max_runs = 0;
  CheckOptions check{};
  std::optional<RecordOptions> record{};
  CommandWords recording{};  ///< The command line that would record this, without options.
};

struct Ran {
  Report report{};
  std::optional<Recorded> recorded{};
};

Ran run_and_check(Session& session, const RunSettings& settings, const RunOptions& options);

/// Builds, and gives that many separate runs of a benchmark, for a first baseline.
std::vector<Reading> measure_repeats(Session& session, const RunSettings& settings,
                                     const Policy& policy, std::size_t count);

}  // namespace tokgate
