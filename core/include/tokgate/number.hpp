// Numbers as programs and locales print them.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "tokgate/text.hpp"

namespace tokgate::sdk {

inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();

/// A finite decimal number in the C locale, with nothing around it.
inline std::optional<double> parse_plain(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  if (text.empty()) return std::nullopt;
  double value = 0;
#if defined(__cpp_lib_to_chars)
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  const bool whole = error == std::errc() && end == text.data() + text.size();
#else
  // Apple's library lacks from_chars for double. The host never leaves the C locale.
  const std::string copy(text);
  char* end = nullptr;
  value = std::strtod(copy.c_str(), &end);
  const bool whole = end == copy.c_str() + copy.size() &&
                     copy.find_first_not_of("0123456789+-.eE") == std::string::npos;
#endif
  return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

/// Whether `text` is digits in groups of three, such as 1,234,567.
constexpr bool is_grouped(std::string_view text, char separator) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != separator : !is_digit(text[i])) return false;
  }
  return true;
}

/// 1,234 is a thousand times more in London than in Paris.
constexpr bool is_ambiguous(std::string_view text) {
  return is_grouped(text, ',') && text.find(',') == text.rfind(',');
}

/// How many digits follow the last point or comma.
constexpr std::size_t decimals_of(std::string_view text) {
  const std::size_t mark = text.find_last_not_of("0123456789");
  const bool found = mark != std::string_view::npos && (text[mark] == '.' || text[mark] == ',');
  return found ? text.size() - mark - 1 : 0;
}

/// Reads decimal points, decimal commas and grouped thousands. Words such as `nan` give
/// not_measured; garbled or ambiguous text gives nothing.
inline std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (const auto plain = parse_plain(text)) return plain;
  const std::string word = lowercase(text.substr(text.starts_with('-') ? 1 : 0));
  for (const char* none : {"nan", "inf", "infinity", "null", "none", "n/a", "indeterminate"}) {
    if (word == none) return not_measured;
  }
  if (!contains(text, ",") || is_ambiguous(text)) return std::nullopt;
  const std::size_t mark = is_grouped(text, ',') ? text.size() : text.find_last_of(".,");
  const char separator = mark < text.size() && text[mark] == ',' ? '.' : ',';
  std::string digits(text.substr(0, mark));
  if (is_grouped(digits, separator)) std::erase(digits, separator);
  if (mark < text.size()) digits.append(".").append(text.substr(mark + 1));
  return parse_plain(digits);
}

/// Reads a whole number that isn't negative. A count has no decimals, so 1,234 is clear.
inline std::optional<double> parse_count(std::string_view text) {
  text = trim(text);
  std::optional<double> value;
  if (is_grouped(text, ',')) {
    std::string digits(text);
    std::erase(digits, ',');
    value = parse_plain(digits);
  } else {
    value = parse_number(text);
  }
  if (value && !std::isnan(*value) && (*value < 0 || *value != std::floor(*value))) value.reset();
  return value;
}

/// One spelling for a number that goes into a dimension or a message: 20.0 and 20 are both "20".
inline std::string spell(double value, int digits = 12) {
  std::array<char, 40> text{};
  const int length = std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return {text.data(), static_cast<std::size_t>(length)};
}

}  // namespace tokgate::sdk
