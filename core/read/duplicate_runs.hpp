#pragma once

#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// Makes one result of a run that its tool printed in several layouts. Such duplicates contradict
/// each other in no dimension, and their figures agree to the last printed digit. A dated run that
/// was saved in several files counts once too. Returns the places of those that went.
std::vector<Source> merge_duplicate_runs(std::vector<Result>& results);

}  // namespace tokgate
