// A command line that a log shows above a run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "context/tool_words.hpp"

namespace tokgate {

struct CommandLine {
  /// The declared program that it runs; empty for a script with "bench" in its name.
  std::string program;
  std::string args;  ///< Without folders, addresses, output flags, seeds, secrets and prompts.
  std::string env;   ///< Variables set in front of it, cleaned likewise.
};

/// Nothing unless `text` runs a declared program, or such a script.
std::optional<CommandLine> parse_command(std::string_view text, const ToolWords& tools);

/// Whether the line ends with the continuation mark of sh, cmd or PowerShell.
inline bool is_continued(std::string_view text) {
  if (text.empty() || (text.back() != '^' && text.back() != '`')) return text.ends_with('\\');
  return text.size() > 1 && text[text.size() - 2] == ' ';
}

}  // namespace tokgate
