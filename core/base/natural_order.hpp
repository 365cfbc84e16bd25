#pragma once

#include <string_view>

namespace tokgate {

/// Natural sort order, in which "c2" comes before "c16", and "0.25" before "0.5". Only equal texts
/// tie.
bool naturally_less(std::string_view a, std::string_view b);

}  // namespace tokgate
