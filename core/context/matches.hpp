#pragma once

#include <re2/re2.h>

#include <string_view>

namespace tokgate {

/// Whether `pattern` occurs in `text`. Not every build of RE2 takes a std::string_view itself.
inline bool matches(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

}  // namespace tokgate
