#pragma once

#include "gate/session.hpp"
#include "report/listing/listing.hpp"

namespace tokgate {

struct ShowOptions {
  std::vector<std::string> runs;
  std::string rank{};                  ///< The metric to rank by.
  std::string columns{};               ///< The dimension whose values stand side by side.
  std::vector<std::string> metrics{};  ///< Globs.
  bool plots = false;
};

/// The listing keeps its results alive, and points into the session.
Listing show(Session& session, const ShowOptions& options);

}  // namespace tokgate
