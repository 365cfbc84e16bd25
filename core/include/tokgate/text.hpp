// Small tools for taking a line apart. Views point into the text that was passed in.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tokgate/plugin.h"
#include "tokgate/search.hpp"

namespace tokgate::sdk {

inline std::string_view view(tokgate_text text) {
  return text.data == nullptr ? std::string_view() : std::string_view(text.data, text.size);
}
inline tokgate_text borrow(std::string_view text) { return {text.data(), text.size()}; }

// <cctype> follows the locale, and results must not.
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alnum(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_id_character(char c) { return is_alnum(c) || c == '-' || c == '_' || c == '.'; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr bool contains(std::string_view text, std::string_view part) {
  return position_of(text, part) != std::string_view::npos;
}

inline bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (is_upper(c)) c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

/// What precedes the first `marker`, trimmed; everything if there is none.
constexpr std::string_view before(std::string_view text, std::string_view marker) {
  return trim(text.substr(0, position_of(text, marker)));
}

/// What follows the first `marker`, trimmed; nothing if there is none.
constexpr std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t at = position_of(text, marker);
  return at == std::string_view::npos ? std::string_view() : trim(text.substr(at + marker.size()));
}

/// The trimmed parts between separators, empty ones included.
inline std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(trim(text.substr(0, at)));
    text.remove_prefix(at + separator.size());
  }
  parts.push_back(trim(text));
  return parts;
}

template <typename Parts>
std::string join(const Parts& parts, std::string_view separator) {
  std::string text;
  std::string_view between;
  for (const auto& part : parts) {
    text.append(between).append(part);
    between = separator;
  }
  return text;
}

/// The last part of a POSIX or Windows path.
constexpr std::string_view file_name(std::string_view path) {
  while (path.size() > 1 && (path.back() == '/' || path.back() == '\\')) path.remove_suffix(1);
  return path.substr(path.find_last_of("/\\") + 1);
}

/// The length of the figure that `text` starts with: a number, or a word such as `inf`.
constexpr std::size_t figure_length(std::string_view text) {
  const auto digit_at = [&](std::size_t i) { return i < text.size() && is_digit(text[i]); };
  const std::size_t start = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  std::size_t end = start;
  if (!digit_at(start)) {
    while (end < text.size() && is_letter(text[end])) ++end;
    return end == start ? 0 : end;
  }
  while (digit_at(end) || (digit_at(end + 1) && (text[end] == '.' || text[end] == ','))) ++end;
  if (digit_at(end + 2) && (text[end] == 'e' || text[end] == 'E') &&
      (text[end + 1] == '+' || text[end + 1] == '-')) {
    for (end += 2; digit_at(end);) ++end;
  }
  return end;
}

namespace detail {

inline bool scan_here(std::string_view text, std::string_view pattern,
                      std::span<std::string_view> figures) {
  std::size_t found = 0;
  std::size_t at = 0;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == ' ') {
      while (at < text.size() && is_space(text[at])) ++at;
    } else if (pattern[i] == '{' && i + 1 < pattern.size() && pattern[i + 1] == '}') {
      const std::size_t length = figure_length(text.substr(at));
      if (length == 0 || found == figures.size()) return false;
      figures[found++] = text.substr(at, length);
      at += length;
      ++i;
    } else if (at == text.size() || text[at++] != pattern[i]) {
      return false;
    }
  }
  return found == figures.size();
}

/// What a pattern starts with, up to its first space or figure.
constexpr std::string_view first_word(std::string_view pattern) {
  std::size_t end = 0;
  while (end < pattern.size() && pattern[end] != ' ' && pattern[end] != '{') ++end;
  return pattern.substr(0, end);
}

// A pattern that starts with a figure can only start just before the word that follows it.
inline bool scan_from_figure(std::string_view text, std::string_view pattern,
                             std::span<std::string_view> figures) {
  const auto joins = [](char c) { return is_alnum(c) || c == '.' || c == ','; };
  const std::string_view word =
      pattern.starts_with("{}") ? first_word(trim(pattern.substr(2))) : "";
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = word.empty() ? text.size() : position_of(text, word, at + 1);
    if (end == std::string_view::npos) return false;
    std::size_t start = word.empty() ? at : end;
    while (start > at && is_space(text[start - 1])) --start;
    while (start > at &&
           (joins(text[start - 1]) || text[start - 1] == '-' || text[start - 1] == '+'))
      --start;
    for (at = start; at < end; ++at) {
      if (at > 0 && joins(text[at - 1])) continue;
      if (scan_here(text.substr(at), pattern, figures)) return true;
    }
  }
  return false;
}

}  // namespace detail

/// Finds `pattern` anywhere in `text` and returns its N figures. `{}` stands for a figure, and a
/// space for any amount of white space, none included. End a pattern with the unit: a figure with
/// nothing behind it may have been cut in half.
template <std::size_t N>
std::optional<std::array<std::string_view, N>> scan(std::string_view text,
                                                    std::string_view pattern) {
  const std::string_view lead = detail::first_word(pattern);
  std::array<std::string_view, N> figures;
  if (lead.empty()) {
    if (detail::scan_from_figure(text, pattern, figures)) return figures;
    return std::nullopt;
  }
  for (std::size_t at = position_of(text, lead); at < text.size();
       at = position_of(text, lead, at + 1)) {
    if (detail::scan_here(text.substr(at), pattern, figures)) return figures;
  }
  return std::nullopt;
}

}  // namespace tokgate::sdk
