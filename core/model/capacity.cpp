#include "model/capacity.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"

namespace tokgate {

std::string limit_text(const Capacity& capacity) {
  if (!capacity.limited_by) return {};
  const Objective& target = capacity.targets.at(*capacity.limited_by);
  return fmt::format("{} at {}", target.metric, quantity_text(target.bound, target.unit));
}

std::string last_within_text(const Capacity& capacity) {
  if (!capacity.last_within) return {};
  return capacity.over + "=" + capacity.points.at(*capacity.last_within).load;
}

std::string to_text(const Capacity& capacity) {
  if (!capacity.last_within) {
    return fmt::format("No measured point meets the targets: even {}={} misses {}.", capacity.over,
                       capacity.points.at(0).load, limit_text(capacity));
  }
  if (!capacity.limited_by) {
    return fmt::format(
        "The sweep never reached a limit: {} is within all targets, so the true capacity may be "
        "higher.",
        last_within_text(capacity));
  }
  return fmt::format("It is limited by {}. The last measured point within all targets is {}.",
                     limit_text(capacity), last_within_text(capacity));
}

}  // namespace tokgate
