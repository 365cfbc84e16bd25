// A baseline's upkeep. Retiring and renaming apply to the cases that the session selects.
#pragma once

#include "gate/session.hpp"
#include "model/baseline_changes.hpp"

namespace tokgate {

Retired retire_cases(Session& session);

/// Each of `targets` gives a dimension its new value.
Renamed rename_cases(Session& session, std::span<const Selector> targets);

/// Deletes the records that no verdict rests on, but for each case's last `keep`.
Pruned prune(Session& session, std::size_t keep, bool dry_run);

}  // namespace tokgate
