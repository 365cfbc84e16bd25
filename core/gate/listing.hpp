#pragma once

#include "gate/session.hpp"
#include "report/listing/listing.hpp"

namespace tokgate {

/// What was read, and which of its results are invalid. It points into both arguments.
Listing listing_of(const Session& session, const Run& run);

}  // namespace tokgate
