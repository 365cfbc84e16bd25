#pragma once

#include <string>
#include <vector>

#include "match/matching.hpp"
#include "model/finding.hpp"

namespace tokgate {

/// What it takes to write commands for the baseline of a check.
struct BaselineContext {
  std::vector<std::string> baseline_flags{};  ///< Those that name this baseline and policy.
  std::vector<std::string> reading_flags{};   ///< Those that shaped the run.
  CommandWords recording{};  ///< The command that would record the run, without those flags.
  const History* recorded = nullptr;  ///< Every case, also those that this check leaves out.
  bool splits_dimensions = false;
  bool names_machine = false;  ///< Among `baseline_flags`.
  std::string naming{};        ///< How to name a baseline, for a check that has none.
};

/// Words what the judge has noted. Gives `new` and `missing` findings the nearest case of the other
/// side and, where there is a baseline, the command that would settle them.
void add_advice(Report& report, const Matching& matching, const BaselineContext& context = {});

}  // namespace tokgate
