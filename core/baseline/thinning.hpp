#pragma once

#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// Keeps a record small, however long its log was, and changes no case's mean. The runs that one
/// file has of one case share a bounded number of samples, and past `max_runs_kept`, neighbours
/// are averaged. Leaving runs out would be simpler, but a log that loops over prompts would then
/// lose a part of its workload.
void thin_out(std::vector<Result>& results);

}  // namespace tokgate
