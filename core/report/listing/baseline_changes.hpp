// What the commands that change a baseline print.
#pragma once

#include <string>

#include "model/baseline_changes.hpp"
#include "report/common/style.hpp"

namespace tokgate {

std::string recorded_text(const Recorded& done, const Style& style);
std::string initialised_text(const Initialised& done, const Style& style);
std::string retired_text(const Retired& done, const Style& style);
std::string renamed_text(const Renamed& done, const Style& style);
std::string pruned_text(const Pruned& done, std::size_t keep, bool dry_run, const Style& style);

}  // namespace tokgate
