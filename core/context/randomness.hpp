// Tells what a random generator wrote from the names that people make up.
#pragma once

#include <string_view>

namespace tokgate {

/// Whether a word of letters, digits and `-_+/` has a stretch that reads as base 32, 36, 62 or 64.
bool looks_random(std::string_view word);

}  // namespace tokgate
