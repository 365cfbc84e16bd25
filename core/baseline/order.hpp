#pragma once

#include <vector>

#include "baseline/record.hpp"

namespace tokgate {

/// Oldest first: by sequence number, then by content. But a decision that was made on a branch
/// takes effect where the branch was merged: after the records that were made without it.
void put_in_order(std::vector<Record>& records);

}  // namespace tokgate
