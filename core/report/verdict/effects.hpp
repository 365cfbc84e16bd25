// What makes a report lead with its point: a grid of all changes, and each effect told once.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/grid.hpp"
#include "report/verdict/phrases.hpp"

namespace tokgate {

/// From this many cases on, a report opens with the grid.
inline constexpr std::size_t min_cases_in_grid = 3;

enum class Figures { changes, values_too };

/// Cases by metrics, with `overall` as its last row. Of more cases than `max_cases` it keeps the
/// worst. Nothing if fewer than `min_cases` have a figure.
std::optional<Grid> changes_grid(const Report& report, Figures figures, std::size_t min_cases,
                                 std::size_t max_cases);

/// Equal for findings whose explanations differ only in their figures. Empty for one that must be
/// told by itself.
std::string explanation_key(const Finding& finding);

/// Gathers the findings of one case that have one explanation. The worst of each comes first.
std::vector<Findings> effects_of(const Findings& findings);

/// "Also: total_tps -9.1%, tpot_ms.mean +10.2%."; empty for a single finding.
std::string also_text(const Findings& effect);

}  // namespace tokgate
