// What terminals, CI systems and mail programs put around a line.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tokgate {

/// Without colour codes and other control sequences. Tabs and CRs stay.
std::string without_escapes(std::string_view line);

/// Trimmed, and without quote marks and the prefixes of GitHub, docker compose and kubectl.
std::string_view without_prefixes(std::string_view line);

/// GitLab puts its mark behind output that has no line end.
std::string_view without_section_mark(std::string_view text);

struct GitlabLine {
  std::string_view stream;
  bool continues = false;
  std::string_view text;
};

std::optional<GitlabLine> gitlab_line(std::string_view line);

}  // namespace tokgate
