#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace tokgate {

/// Seconds, or a number with s, m or h. `name` and `source` are for errors.
std::chrono::nanoseconds duration_from(std::string_view given, std::string_view name,
                                       const Source& source = {});

/// "42s" or "3m07s".
std::string duration_text(std::chrono::nanoseconds duration);

}  // namespace tokgate
