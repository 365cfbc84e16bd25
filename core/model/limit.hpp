// One limit of a policy.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace tokgate {

enum class Severity { fail, warn, invalid, off };
enum class LimitKind { min, max, max_drop, max_rise, max_worse, max_drift };

struct Limit {
  LimitKind kind = LimitKind::min;
  double amount = 0;
  bool is_share = false;  ///< Of the baseline; otherwise in the metric's unit.
  bool is_drift = false;  ///< Measured from the last accepted level.
};

/// In the order of LimitKind.
inline constexpr std::array<std::string_view, 6> limit_names{"min",      "max",       "max_drop",
                                                             "max_rise", "max_worse", "max_drift"};

constexpr bool needs_baseline(LimitKind kind) {
  return kind != LimitKind::min && kind != LimitKind::max;
}

constexpr bool is_downward(const Limit& limit) {
  return limit.kind == LimitKind::min || limit.kind == LimitKind::max_drop;
}

/// As a policy would write it: "max_drop 5%".
std::string to_text(const Limit& limit);

}  // namespace tokgate
