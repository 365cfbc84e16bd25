#pragma once

#include <string_view>

namespace tokgate {

/// If a CI system says in this line that its log is incomplete, the reason in words; else empty.
std::string_view incompleteness(std::string_view line);

}  // namespace tokgate
