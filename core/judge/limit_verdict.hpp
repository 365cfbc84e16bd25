// The status of one figure under one limit.
#pragma once

#include <optional>
#include <vector>

#include "judge/level.hpp"
#include "judge/paired.hpp"
#include "judge/rules.hpp"

namespace tokgate {

/// What is known of one metric of one case.
struct Evidence {
  Estimate current;
  Trend trend{};
  std::vector<RoundFigures> rounds{};
  std::optional<Level> level{};      ///< Nothing without a trend.
  std::vector<Estimate> attempts{};  ///< Of each start of its benchmark, if `run` made them.
};

/// What becomes of a regression that the baseline has already, and that nobody accepted.
enum class Inherited {
  warns,           ///< The run is a change, which isn't blamed for what its target had.
  fails_as_drift,  ///< It fails where it is beyond the limit on drift.
  fails,           ///< For bisection.
};

/// What a status rests on, where that isn't the plain case.
enum class Ground {
  plain,
  lone_record,  ///< Beyond the limit only from a newest record that may have been luck.
  inherited,    ///< The baseline had it already.
  adds,         ///< The baseline had drifted too far, and the run is worse still.
};

struct LimitVerdict {
  Status status = Status::pass;
  Contrast contrast{};
  Ground ground = Ground::plain;
  const Figure* since = nullptr;  ///< The record that brought an inherited regression, if known.
};

struct Terms {
  const StepLimits& steps;
  bool may_improve = false;  ///< The limit guards against the worse direction.
  Inherited inherited = Inherited::fails_as_drift;
};

LimitVerdict judge_limit(const AppliedLimit& applied, const Evidence& evidence, const Terms& terms);

}  // namespace tokgate
