// A command line that a log shows above a run.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace tokgate {

struct CommandLine {
  /// The entry of `programs` that it runs; empty for a script with "bench" in its name.
  std::string program;
  std::string args;  ///< Without folders, addresses, output flags, seeds, secrets and prompts.
  std::string env;   ///< Variables set in front of it, cleaned likewise.
};

/// Nothing unless `text` runs one of `programs`, or such a script.
std::optional<CommandLine> parse_command(std::string_view text,
                                         std::span<const std::string> programs);

/// Whether the line ends with the continuation mark of sh, cmd or PowerShell.
inline bool is_continued(std::string_view text) {
  if (text.empty() || (text.back() != '^' && text.back() != '`')) return text.ends_with('\\');
  return text.size() > 1 && text[text.size() - 2] == ' ';
}

}  // namespace tokgate
