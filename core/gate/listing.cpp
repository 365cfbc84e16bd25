#include "gate/listing.hpp"

#include "judge/validity.hpp"

namespace tokgate {

Listing listing_of(const Session& session, const Run& run) {
  const Rules rules = session.rules();
  Listing listing{run.results, session.warnings(), rules.metrics};
  for (const Result& result : run.results) {
    std::vector<Finding> invalid = invalid_findings({{&result}}, {}, rules);
    if (!invalid.empty()) listing.invalid.emplace(&result, std::move(invalid.front()));
  }
  return listing;
}

}  // namespace tokgate
