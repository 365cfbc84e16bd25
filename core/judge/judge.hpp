#pragma once

#include "judge/limit_verdict.hpp"
#include "judge/rules.hpp"
#include "match/matching.hpp"

namespace tokgate {

enum class Mode {
  baseline,        ///< Against a stored baseline.
  sides,           ///< One run against another.
  no_baseline,     ///< Only the rules that need none, and the user knows.
  lacks_baseline,  ///< The same, but passing them is not enough.
};

struct Setting {
  Mode mode = Mode::baseline;
  /// How many independent chances to fail each comparison gets, where it is judged again and again.
  double looks = 1;
  Inherited inherited = Inherited::fails_as_drift;
  /// How often a benchmark can be started to confirm a suspect figure; 0 for logs.
  std::size_t max_runs = 0;
  bool may_start_history = false;  ///< The run will be recorded, so its cases may all be new.
};

/// Findings and a verdict for matched cases. The verdict is `error` if there is an obstacle.
Report judge(const Matching& matching, const Rules& rules, const Setting& setting);

}  // namespace tokgate
