#include <fmt/format.h>

#include "base/wording.hpp"
#include "cli/command.hpp"
#include "disk/file.hpp"
#include "report/common/escapes.hpp"
#include "run/builds.hpp"

namespace tokgate {
namespace {

ExitCode run(const Arguments& /*arguments*/) {
  const ClearedBuilds cleared = clear_builds();
  write_standard_output(fmt::format("Removed {} from {}.\n", counted(cleared.removed, "build"),
                                    one_line(cleared.folder)));
  if (cleared.in_use > 0)
    write_standard_output(fmt::format("Left {} that another job is using.\n", cleared.in_use));
  return exit_passed;
}

}  // namespace

Command cache_clear_command() {
  return {
      .name = "cache clear",
      .operands = "",
      .min_operands = 0,
      .max_operands = 0,
      .summary = "Remove the builds that ab and bisect have kept",
      .description =
          "They are under $XDG_CACHE_HOME/tokgate, or ~/.cache/tokgate. One that is in use stays.",
      .options = {},
      .examples = {{"After changing the compiler", "tokgate cache clear"}},
      .run = run};
}

}  // namespace tokgate
