// What terminals, CI systems and mail programs put around a line.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/charset.hpp"

namespace tokgate {

/// Without colour codes and other control sequences. Tabs and CRs stay.
std::string without_escapes(std::string_view line);

/// Trimmed, and without quote marks and the prefixes of CI systems and container tools.
std::string_view without_prefixes(std::string_view line, bool may_have_tabs);

/// The tabs directly before `bare`, which is a part of `line`.
std::uint16_t tabs_before(std::string_view bare, std::string_view line);

inline bool may_name_side(std::string_view text) {
  static constexpr Charset first_letters("*ABMNOPTabno");
  return !text.empty() && first_letters.has(text.front());
}

/// The "Before:" or "**After**:" that it starts with; empty if there is none.
std::string_view side_in_front(std::string_view text);

/// Without GitLab's section_start or section_end, which it appends to output that has no line end.
std::string_view without_section_mark(std::string_view text);

/// A first look for 2026-01-02T03:04:05Z at the start, which rules out nearly every other line.
inline bool may_be_stamped(std::string_view text) { return text.size() > 19 && text[10] == 'T'; }

struct GitlabLine {
  std::string_view stream;
  bool continues = false;
  std::string_view text;
};

std::optional<GitlabLine> gitlab_line(std::string_view line);

}  // namespace tokgate
