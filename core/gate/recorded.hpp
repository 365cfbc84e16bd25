// A baseline, for the commands that take no run.
#pragma once

#include "analysis/history_summary.hpp"
#include "gate/session.hpp"

namespace tokgate {

/// These are of the cases that --where and --hardware select, and throw if they select none.
/// `history` adds change points and events, and `inventory` the records.
HistorySummary levels(Session& session);
HistorySummary history(Session& session, const std::vector<std::string>& metrics,
                       const Period& period);
HistorySummary inventory(Session& session);

/// Every recorded result on the hardware that --hardware selects. `orders` gets the position
/// of each one's record. Throws if there is none.
Run recorded_results(Session& session, std::vector<std::size_t>& orders);

/// What was recorded for that commit, or for the one hash that starts so. Throws if nothing was.
Reading recorded_commit(const Session& session, const std::string& commit);

/// How a record that retires or renames lists a result's case. It is as it was read, so that no
/// later edit of the policy undoes that. A workload that only its counts tell apart is listed with
/// them.
Result entry_for(const Result& as_read, const Case& seen, const Session& session);

/// Equal for equal entries.
inline std::string key_of(const Result& entry) {
  return content_digest({.results = {entry}}) + entry.file_name;
}

}  // namespace tokgate
