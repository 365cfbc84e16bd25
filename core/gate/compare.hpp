#pragma once

#include "gate/session.hpp"

namespace tokgate {

struct CompareOptions {
  std::vector<std::string> runs;  ///< The base and the new one, or one run that holds both.
  std::vector<Selector> base_where{};
  std::vector<Selector> new_where{};
  bool plots = false;
};

Report compare(Session& session, const CompareOptions& options);

}  // namespace tokgate
