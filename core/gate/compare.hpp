#pragma once

#include "gate/session.hpp"
#include "report/listing/listing.hpp"

namespace tokgate {

struct CompareOptions {
  std::vector<std::string> runs;  ///< The base and the new one, or one run that holds both.
  std::vector<Selector> base_where{};
  std::vector<Selector> new_where{};
  bool plots = false;
};

/// A side is a run, or with a baseline, a commit that it has recorded.
Report compare(Session& session, const CompareOptions& options);

/// Any number of sides as the columns of tables. `globs` choose the metrics.
Listing compare_many(Session& session, const std::vector<std::string>& sides,
                     const std::vector<std::string>& globs);

}  // namespace tokgate
