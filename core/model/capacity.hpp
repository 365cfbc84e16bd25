// The most that a sweep serves within its targets.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/fields.hpp"

namespace tokgate {

inline constexpr std::string_view capacity_key = "capacity";

/// A service level objective.
struct Objective {
  std::string metric;
  double bound = 0;
  std::string unit{};
};

/// One measured load.
struct LoadPoint {
  std::string load;
  double throughput = 0;
  std::vector<double> figures{};  ///< One for each target.
  Source source{};
  Fields dimensions{};  ///< Of its case.
};

struct Capacity {
  std::string over;  ///< The dimension that sets the load.
  std::vector<Objective> targets{};
  std::vector<LoadPoint> points{};  ///< The valid ones, lightest first.
  double throughput = 0;
  std::string unit{};
  std::optional<std::size_t> last_within{};  ///< In `points`; nothing if none meets the targets.
  std::optional<std::size_t> limited_by{};   ///< In `targets`; nothing if none was crossed.
};

/// "ttft_ms.p99 at 800 ms"; empty if no target was crossed.
std::string limit_text(const Capacity& capacity);
/// "concurrency=32"; empty if no point is within the targets.
std::string last_within_text(const Capacity& capacity);
/// Both, as sentences.
std::string to_text(const Capacity& capacity);

}  // namespace tokgate
