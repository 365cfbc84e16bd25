#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace tokgate {

/// Some bytes, for code that sees every line: find_first_of searches its list for each character.
class Charset {
 public:
  constexpr explicit Charset(std::string_view members) {
    for (const char c : members) has_[static_cast<unsigned char>(c)] = true;
  }

  constexpr Charset with_letters_and_digits() const {
    Charset wider = *this;
    for (std::size_t c = 'a'; c <= 'z'; ++c) wider.has_[c] = wider.has_[c - 'a' + 'A'] = true;
    for (std::size_t c = '0'; c <= '9'; ++c) wider.has_[c] = true;
    return wider;
  }

  constexpr bool has(char c) const { return has_[static_cast<unsigned char>(c)]; }
  /// How many members `text` starts with.
  constexpr std::size_t run_in(std::string_view text) const {
    std::size_t length = 0;
    while (length < text.size() && has(text[length])) ++length;
    return length;
  }
  constexpr bool covers(std::string_view text) const { return run_in(text) == text.size(); }

 private:
  std::array<bool, 256> has_{};
};

}  // namespace tokgate
