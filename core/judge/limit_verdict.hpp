// The status of one figure under one limit.
#pragma once

#include <optional>

#include "judge/level.hpp"
#include "judge/rules.hpp"

namespace tokgate {

/// What is known of one metric of one case. `level` points into `trend`, so this is only moved.
struct Evidence {
  Estimate current;
  Trend trend{};
  std::optional<Level> level{};

  explicit Evidence(const Estimate& now) : current(now) {}
  Evidence(Evidence&&) = default;
};

/// A figure held against an earlier one.
struct Contrast {
  const Figure* from = nullptr;
  Change change{};
  double excess = 0;  ///< Positive beyond the limit.
};

/// What a status rests on, where that isn't the plain case.
enum class Ground {
  plain,
  lone_record,  ///< Beyond the limit only from a newest record that may have been luck.
  lone_run,   ///< Beyond the limit on drift, but the base isn't near it, and this may be bad luck.
  inherited,  ///< The baseline had it already.
  adds,       ///< The baseline had drifted too far, and the run is worse still.
};

struct LimitVerdict {
  Status status = Status::pass;
  Contrast contrast{};
  Ground ground = Ground::plain;
  const Figure* since = nullptr;  ///< The record that brought an inherited regression, if known.
};

struct Terms {
  double risk = lone_risk;
  bool may_improve = false;  ///< The limit guards against the worse direction.
  bool blames_inherited = false;
};

LimitVerdict judge_limit(const AppliedLimit& applied, const Evidence& evidence, const Terms& terms);

}  // namespace tokgate
