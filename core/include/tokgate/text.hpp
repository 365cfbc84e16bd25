// Small tools for taking a line apart. Views point into the text that was passed in.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tokgate/plugin.h"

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
  return text.find(part) != std::string_view::npos;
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
  return trim(text.substr(0, text.find(marker)));
}

/// What follows the first `marker`, trimmed; nothing if there is none.
constexpr std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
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

template <std::size_t N>
bool scan_here(std::string_view text, std::string_view pattern,
               std::array<std::string_view, N>& figures) {
  std::size_t found = 0;
  while (!pattern.empty()) {
    std::size_t used = 0;
    if (pattern.starts_with("{}")) {
      used = figure_length(text);
      if (used == 0 || found == N) return false;
      figures[found++] = text.substr(0, used);
      pattern.remove_prefix(1);
    } else if (pattern.front() == ' ') {
      while (used < text.size() && is_space(text[used])) ++used;
    } else if (text.starts_with(pattern.front())) {
      used = 1;
    } else {
      return false;
    }
    text.remove_prefix(used);
    pattern.remove_prefix(1);
  }
  return found == N;
}

}  // namespace detail

/// Finds `pattern` anywhere in `text` and returns its N figures. `{}` stands for a figure, and a
/// space for any amount of white space, none included. End a pattern with the unit: a figure with
/// nothing behind it may have been cut in half.
template <std::size_t N>
std::optional<std::array<std::string_view, N>> scan(std::string_view text,
                                                    std::string_view pattern) {
  const std::string_view lead = pattern.substr(0, pattern.find_first_of(" {"));
  std::array<std::string_view, N> figures;
  for (std::size_t at = text.find(lead); at < text.size(); at = text.find(lead, at + 1)) {
    const bool inside_figure =
        at > 0 && (is_alnum(text[at - 1]) || text[at - 1] == '.' || text[at - 1] == ',');
    if (lead.empty() && inside_figure) continue;
    if (detail::scan_here(text.substr(at), pattern, figures)) return figures;
  }
  return std::nullopt;
}

}  // namespace tokgate::sdk
