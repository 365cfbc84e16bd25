#include "run/dry_run.hpp"

#include <fmt/format.h>

#include "base/duration.hpp"
#include "base/text.hpp"
#include "context/secrets.hpp"
#include "git/commits.hpp"
#include "git/revision.hpp"
#include "run/builds.hpp"

namespace tokgate {

std::vector<std::string> dry_run_lines(const std::string& build,
                                       std::span<const std::string> revisions, const Cells& cells,
                                       const std::string& root) {
  std::vector<std::string> lines;
  const auto add = [&](const std::string& comment, const std::string& command) {
    lines.push_back("# " + comment);
    for (const std::string_view line : sdk::split(command, "\n")) {
      if (!line.empty()) lines.push_back(without_secrets(line));
    }
  };
  for (const std::string& revision : revisions) {
    if (revision.empty()) {
      if (!build.empty()) add("Build the work tree, in " + root, build);
    } else if (const std::string commit = Revision(revision).commit();
               is_built(commit, build, root)) {
      add("Use the cached build of " + commit_title(commit), "");
    } else {
      add(fmt::format("Check out {}{}", build.empty() ? "" : "and build ", commit_title(commit)),
          build);
    }
  }
  for (const std::span<const MatrixCell> group : server_groups(cells)) {
    if (const std::optional<Server>& server = group.front().server) {
      add("Start the server of " + title_of({.command = "",
                                             .benchmark = group.front().benchmark,
                                             .variables = group.front().server_variables}),
          server->start);
      add(fmt::format("Wait up to {} until this succeeds", duration_text(server->timeout)),
          server->ready);
    }
    for (const MatrixCell& cell : group)
      add(cell.benchmark.empty() ? "Run" : "Run " + title_of(cell), cell.command);
  }
  return lines;
}

}  // namespace tokgate
