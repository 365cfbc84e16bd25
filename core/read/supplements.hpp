#pragma once

#include <vector>

#include "model/result.hpp"

namespace tokgate {

/// Gives answers that were saved in a file of their own to the result that has their run's figures.
/// Those that fit none stay a case, unless the other results are all of other formats.
void join_supplements(std::vector<Result>& results);

}  // namespace tokgate
