#pragma once

#include <bit>
#include <string_view>

#include "tokgate/search.hpp"

namespace tokgate {

/// The length of the JSON string that `text` starts with, quotes included; npos if it doesn't end.
inline std::size_t string_length(std::string_view text) {
  using namespace sdk::detail;
  std::size_t i = 1;
  while (i + lanes <= text.size()) {
    const Lanes bytes = lanes_at(text.data() + i);
    const unsigned stops = bits_of((bytes == '"') | (bytes == '\\'));
    i += stops == 0 ? lanes : static_cast<std::size_t>(std::countr_zero(stops));
    if (stops == 0) continue;
    if (text[i] == '"') return i + 1;
    i += 2;
  }
  for (; i < text.size(); ++i) {
    if (text[i] == '"') return i + 1;
    if (text[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

}  // namespace tokgate
