#pragma once

#include <vector>

#include "cli/session.hpp"

namespace tokgate {

/// Turns repeated runs of one build into the records of a first baseline, oldest first. Only their
/// results are meant to be stored. It warns of a run that is far from the others.
std::vector<Record> records_of_repeats(const Run& run, Session& session,
                                       std::vector<Warning>& warnings);

}  // namespace tokgate
