// Older records may hold secrets, and seeds or ports in the names of their cases.
#pragma once

#include <vector>

#include "baseline/record.hpp"

namespace tokgate {

/// Gives records, oldest first, the fields that their logs would be read with today.
void clean_records(std::vector<Record>& records);

}  // namespace tokgate
