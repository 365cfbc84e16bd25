// What --dry-run prints: commands, each below a comment.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "run/cells.hpp"

namespace tokgate {

/// `revisions` are as the user named them, and an empty one is the work tree.
std::vector<std::string> dry_run_lines(const std::string& build,
                                       std::span<const std::string> revisions, const Cells& cells,
                                       const std::string& root);

}  // namespace tokgate
