// Older records may hold secrets, and seeds or ports in the names of their cases.
#pragma once

#include <vector>

#include "baseline/record.hpp"

namespace tokgate {

/// Gives records, oldest first, the fields that their logs would be read with today.
void clean_records(std::vector<Record>& records);

/// Whether it retires a name that cleaning changes. What that means depends on all records before
/// it.
bool retires_outdated(const Record& record);

}  // namespace tokgate
