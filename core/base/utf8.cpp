#include "base/utf8.hpp"

#include <algorithm>

#include <algorithm>

namespace tokgate {
namespace {

constexpr char32_t replacement = 0xFFFD;

char32_t byte_at(std::string_view text, std::size_t i) {
  return static_cast<unsigned char>(text[i]);
}

char32_t decode(std::string_view character) {
  char32_t code = byte_at(character, 0) & (0x7FU >> character.size());
  for (std::size_t i = 1; i < character.size(); ++i)
    code = code << 6 | (byte_at(character, i) & 0x3F);
  return code;
}

std::size_t encoded_length(char32_t code) {
  if (code < 0x80) return 1;
  if (code < 0x800) return 2;
  return code < 0x10000 ? 3 : 4;
}

}  // namespace

std::size_t character_length(std::string_view text) {
  if (text.empty()) return 0;
  const char32_t lead = byte_at(text, 0);
  if (lead < 0x80) return 1;
  if (lead < 0xC0 || lead > 0xF4) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (text.size() < length) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte_at(text, i) & 0xC0) != 0x80) return 0;
  }
  const char32_t code = decode(text.substr(0, length));
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return encoded_length(code) == length && !surrogate && code <= 0x10FFFF ? length : 0;
}

std::string_view first_character(std::string_view text) {
  return text.substr(0, std::max<std::size_t>(1, character_length(text)));
}

char32_t code_point(std::string_view character) {
  if (character.size() > 1) return decode(character);
  return byte_at(character, 0) < 0x80 ? byte_at(character, 0) : replacement;
}

bool is_within(char32_t code, std::initializer_list<std::pair<char32_t, char32_t>> ranges) {
  return std::any_of(ranges.begin(), ranges.end(), [&](const auto& range) {
    return code >= range.first && code <= range.second;
  });
}

void append_utf8(std::string& text, char32_t code) {
  const std::size_t length = encoded_length(code);
  const char32_t lead = length == 1 ? 0 : 0xF00U >> length;
  text += static_cast<char>(lead | code >> (6 * (length - 1)));
  for (std::size_t i = length - 1; i > 0; --i) {
    text += static_cast<char>(0x80 | (code >> (6 * (i - 1)) & 0x3F));
  }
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
