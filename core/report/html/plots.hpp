// The kinds of plot, and the sections that hold them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "model/finding.hpp"
#include "model/grid.hpp"

namespace tokgate::html {

/// A class of the style sheet: "bad", "doubt" or "good".
std::string_view tone_of(const Finding& finding);

/// The change and its interval, against the limit. Empty if the finding has no such figures.
std::string change_plot(const Finding& finding);

/// A section with a row for each timeline. Where `findings` are given, only the timelines that they
/// are about, in their order, each with the new run at its end.
std::string history_section(const HistorySummary& history_summary,
                            std::span<const Finding> findings, const CaseKeys& keys);

/// Unless `all` are asked for, it has the first few dozen.
std::string sweep_section(std::span<const Sweep> sweeps, bool all);

/// Throughput against each target's metric, with the target and the capacity marked.
std::string capacity_section(std::span<const CapacityPair> capacities, const CaseKeys& keys);

std::string grid_section(const Grid& grid);

}  // namespace tokgate::html
