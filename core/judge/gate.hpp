#pragma once

#include <string>
#include <vector>

#include "judge/limit_verdict.hpp"
#include "judge/matching.hpp"
#include "judge/rules.hpp"

namespace tokgate {

enum class Mode {
  baseline,        ///< Against a stored baseline.
  sides,           ///< One run against another.
  no_baseline,     ///< Only the rules that need none, and the user knows.
  lacks_baseline,  ///< The same, but passing them is not enough.
};

struct Setting {
  Mode mode = Mode::baseline;
  /// For the commands that findings suggest: the flags that name this baseline and policy, those
  /// that shaped the run, and every case of the baseline, also those that this check leaves out.
  std::vector<std::string> baseline_flags{};
  std::vector<std::string> reading_flags{};
  const History* recorded = nullptr;
  bool splits_dimensions = false;
  /// How many independent chances to fail each comparison gets, where it is judged again and again.
  double looks = 1;
  Inherited inherited = Inherited::fails_as_drift;
  bool draws = false;  ///< The report gets its sweeps and its chronicle.
};

/// Findings and a verdict for matched cases. The verdict is `error` if nothing was compared.
Report judge(const Matching& matching, const Rules& rules, const Setting& setting);

}  // namespace tokgate
