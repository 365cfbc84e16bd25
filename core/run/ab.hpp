// `ab`, of two commands or of two revisions.
#pragma once

#include "run/ab_run.hpp"

namespace tokgate {

Report compare_commands(Session& session, const RunSettings& settings, const std::string& base,
                        const std::string& current, const RoundOptions& rounds);

struct RevisionOptions {
  std::string base;
  std::string current{};  ///< The work tree, if empty.
  std::string command{};  ///< In place of the policy's benchmarks.
  RoundOptions rounds{};
};

Report compare_revisions(Session& session, const RunSettings& settings,
                         const RevisionOptions& options);

/// Where the benchmarks of the tree at `top` run. A --command was typed in some folder of the
/// user's checkout, and runs in that folder of each tree.
std::string directory_in(const std::string& top, const RunSettings& settings,
                         const std::string& command);

}  // namespace tokgate
