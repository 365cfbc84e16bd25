#pragma once

#include <cstddef>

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

}  // namespace tokgate
