#pragma once

#include <string>
#include <vector>

#include "model/catalog.hpp"
#include "model/history_summary.hpp"

namespace tokgate {

/// Keeps the metrics that the globs match, or without any, those that can fail the gate. Throws if
/// a glob matches none.
void keep_metrics(HistorySummary& summary, const std::vector<std::string>& globs);

/// The change points within its period, gathered by record, oldest first. They point into
/// `summary`.
std::vector<Event> events_in(const HistorySummary& summary, const Catalog& metrics);

}  // namespace tokgate
