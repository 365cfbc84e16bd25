#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace tokgate {

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
std::size_t character_length(std::string_view text);

/// That character, or else one byte. `text` must not be empty.
std::string_view first_character(std::string_view text);

/// The code point of what first_character returned; U+FFFD for a stray byte.
char32_t code_point(std::string_view character);

bool is_within(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges);

void append_utf8(std::string& text, char32_t code);

/// `text` with U+FFFD in place of each stray byte.
std::string well_formed(std::string_view text);

}  // namespace tokgate
