// Makes a regular expression mean the same to every version of RE2.
#pragma once

#include <string>
#include <string_view>

#include "tokgate/text.hpp"

namespace tokgate::sdk {

/// Respells each group (?<name>...) as (?P<name>...), the only form that RE2 took before 2023.
/// The same characters open no group behind a backslash, in \Q...\E or in a class.
inline std::string with_portable_groups(std::string_view pattern) {
  std::string portable;
  bool in_class = false;
  while (!pattern.empty()) {
    const auto through = [&](std::string_view end) {
      return std::min(pattern.find(end, 2), pattern.size()) + end.size();
    };
    std::size_t length = 1;
    if (pattern.front() == '\\') {
      length = pattern.starts_with("\\Q") ? through("\\E") : 2;
    } else if (in_class && pattern.starts_with("[:") && contains(pattern, ":]")) {
      length = through(":]");
    } else if (in_class) {
      in_class = pattern.front() != ']';
    } else if (pattern.front() == '[') {
      in_class = true;
      // A bracket that comes first is a member.
      length = pattern.starts_with("[^]") ? 3 : pattern.starts_with("[]") ? 2 : 1;
    } else if (pattern.starts_with("(?<") && pattern.find_first_of("=!", 3) != 3) {
      portable += "(?P";
      pattern.remove_prefix(2);
    }
    portable += pattern.substr(0, length);
    pattern.remove_prefix(std::min(length, pattern.size()));
  }
  return portable;
}

}  // namespace tokgate::sdk
