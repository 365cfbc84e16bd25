// Bounds on input, far above real use. Past one, reading stops with an error that names it.
#pragma once

#include <cstddef>

namespace tokgate {

inline constexpr std::size_t most_line_mib = 64;
inline constexpr std::size_t most_json_mib = 128;
inline constexpr std::size_t most_json_depth = 100;
inline constexpr std::size_t most_json_values = 10'000'000;

}  // namespace tokgate
