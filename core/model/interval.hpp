#pragma once

#include <cstddef>
#include <optional>

#include "base/wording.hpp"

namespace tokgate {

/// What the interval of a change rests on.
enum class Noise { none, deviation, samples, runs, history, rounds };

/// From this many records on, the history alone sets the noise.
inline constexpr std::size_t enough_records = 10;

struct Interval {
  double low = 0;
  double high = 0;
};

/// Two or three noisy figures give bounds that are too wide to be worth printing.
inline bool is_telling(const Interval& interval) { return interval.high < 10 || interval.low > 0; }

/// "-11.3% to -7.1%"; empty if there is no useful interval.
inline std::string interval_text(const std::optional<Interval>& interval) {
  if (!interval || !is_telling(*interval)) return {};
  return percent_text(interval->low) + " to " + percent_text(interval->high);
}

}  // namespace tokgate
