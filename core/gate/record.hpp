#pragma once

#include "gate/session.hpp"
#include "model/baseline_changes.hpp"

namespace tokgate {

struct RecordOptions {
  std::vector<std::string> runs;
  std::string commit{};
  std::string accept{};  ///< The reason, if the run starts a new level.
  bool skip_invalid = false;
  const Reading* measured = nullptr;  ///< Takes the place of `runs`.
  std::string date{};
};

/// Adds a run to the baseline, unless it has invalid results.
Recorded record_run(Session& session, const RecordOptions& options);

}  // namespace tokgate
