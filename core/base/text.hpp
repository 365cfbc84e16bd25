// Searching and splitting text, and reading numbers. The core does it exactly as plugins do.
#pragma once

#include "tokgate/number.hpp"
#include "tokgate/text.hpp"

namespace tokgate {
inline constexpr std::size_t npos = std::string_view::npos;
}
