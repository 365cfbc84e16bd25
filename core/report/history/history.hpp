// What `history`, `baseline show` and `baseline list` print.
#pragma once

#include <string>

#include "model/grid.hpp"
#include "model/history_summary.hpp"
#include "report/common/page.hpp"

namespace tokgate {

/// A row for each event.
Grid events_grid(const HistorySummary& summary);
void write_events(Page& page, const HistorySummary& summary, bool verbose);

/// The events, and with `verbose`, every series.
std::string history_text(const HistorySummary& summary, const Style& style);
std::string levels_text(const HistorySummary& summary, const Style& style);
std::string inventory_text(const HistorySummary& summary, const Style& style);

enum class Detail { levels, points };

std::string history_json(const HistorySummary& summary, Detail detail);
std::string inventory_json(const HistorySummary& summary);

}  // namespace tokgate
