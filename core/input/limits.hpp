// Bounds on input, far above real use. Past one, reading stops with an error that names it.
#pragma once

#include <cstddef>

namespace tokgate {

inline constexpr std::size_t max_line_mib = 64;
/// Of the JSON that is held in memory at once, and of one object with its long arrays.
inline constexpr std::size_t max_json_mib = 128;
inline constexpr std::size_t max_large_json_mib = 4096;
inline constexpr std::size_t max_json_depth = 100;
inline constexpr std::size_t max_json_values = 10'000'000;
inline constexpr std::size_t max_results = 1'000'000;
/// Of one result. Each is searched for among the others.
inline constexpr std::size_t max_sampled_metrics = 10'000;
inline constexpr std::size_t max_dimensions = 1000;
inline constexpr std::size_t max_curves = 1000;
/// A compressed file may unpack to this, or to so many times its size if that is more.
inline constexpr std::size_t max_unpacked_mib = 2048;
inline constexpr std::size_t max_expansion = 100;

}  // namespace tokgate
