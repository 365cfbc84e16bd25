#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "tokgate/search.hpp"

namespace tokgate {

/// How many bytes at the start of `text` are ASCII, and no control character before the space.
inline std::size_t plain_length(std::string_view text) {
  using namespace sdk::detail;
  std::size_t at = 0;
  for (; at + lanes <= text.size(); at += lanes) {
    if (const unsigned odd = bits_of(lanes_at(text.data() + at) < ' '))
      return at + static_cast<std::size_t>(std::countr_zero(odd));
  }
  while (at < text.size() && static_cast<signed char>(text[at]) >= ' ') ++at;
  return at;
}

bool is_utf8(std::string_view text);

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
std::size_t character_length(std::string_view text);

/// That character, or else one byte. `text` must not be empty.
std::string_view first_character(std::string_view text);

/// The code point of what first_character returned; U+FFFD for a stray byte.
char32_t code_point(std::string_view character);

/// Its width in a terminal.
std::size_t columns_of(char32_t code);

bool is_within(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges);

void append_utf8(std::string& text, char32_t code);

/// `text` with U+FFFD in place of each stray byte.
std::string well_formed(std::string_view text);

}  // namespace tokgate
