#include "base/utf8.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace tokgate {
namespace {

struct Character {
  char32_t code;
  std::size_t length;
};

Character decode(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  if (bytes[0] < 0x80) return {bytes[0], 1};
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(bytes, std::ssize(text), &code);
  if (length < 0) return {0xFFFD, 0};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(length)};
}

}  // namespace

std::size_t character_length(std::string_view text) {
  return text.empty() ? 0 : decode(text).length;
}

std::string_view first_character(std::string_view text) {
  return text.substr(0, std::max<std::size_t>(1, character_length(text)));
}

char32_t code_point(std::string_view character) { return decode(character).code; }

// Not wcwidth, which needs a UTF-8 locale that a CI runner may not have.
std::size_t columns_of(char32_t code) {
  return code < 0x80
             ? 1
             : static_cast<std::size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(code)));
}

bool is_within(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::ranges::any_of(
      ranges, [&](const auto& range) { return code >= range.first && code <= range.second; });
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.data(), bytes.data() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code),
                                                                bytes.data()));
}

bool is_utf8(std::string_view text) {
  for (;;) {
    text.remove_prefix(plain_length(text));
    const std::size_t length = character_length(text);
    if (length == 0) return text.empty();
    text.remove_prefix(length);
  }
}

std::string well_formed(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  std::string clean;
  while (!text.empty()) {
    const std::string_view character = first_character(text);
    append_utf8(clean, code_point(character));
    text.remove_prefix(character.size());
  }
  return clean;
}

}  // namespace tokgate
