// Settings as programs echo them: Namespace(a=1, b='x'), a=1,b=x or {'a': 1}.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "tokgate/fields.hpp"

namespace tokgate::sdk {

/// The value of the first `key` in `text`, without its quotes or brackets; empty if there is none.
constexpr std::string_view setting_in(std::string_view text, std::string_view key) {
  for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
    if (at > 0 && (is_alnum(text[at - 1]) || text[at - 1] == '_')) continue;
    std::string_view rest = text.substr(at + key.size());
    if (rest.starts_with('\'') || rest.starts_with('"')) rest.remove_prefix(1);
    rest = trim(rest);
    if (!rest.starts_with('=') && !rest.starts_with(':')) continue;
    rest = trim(rest.substr(1));
    if (rest.starts_with('\'') || rest.starts_with('"'))
      return before(rest.substr(1), rest.substr(0, 1));
    if (rest.starts_with('[')) return before(rest.substr(1), "]");
    return rest.substr(0, rest.find_first_of(",)} "));
  }
  return {};
}

/// The word behind `flag` in the arguments of a command line; empty if there is none.
inline std::string_view flag_in(std::string_view arguments, std::string_view flag) {
  bool next = false;
  for (const std::string_view word : split(arguments, " ")) {
    if (next) return word;
    next = word == flag;
  }
  return {};
}

/// Such a line, kept until its results come. It may hold keys, so only look up what you name.
struct Settings {
  std::string_view operator[](std::string_view key) const { return setting_in(text, key); }

  std::string text{};
  std::uint64_t line = 0;
};

inline Cell cell(const Settings& source, std::string_view key) {
  return {source[key], source.line};
}

}  // namespace tokgate::sdk
