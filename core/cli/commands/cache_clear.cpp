#include <fmt/format.h>

#include "base/wording.hpp"
#include "cli/options.hpp"
#include "report/common/escapes.hpp"
#include "run/builds.hpp"

namespace tokgate {
namespace {

ExitCode run_cache_clear(const Arguments& /*arguments*/) {
  const ClearedBuilds cleared = clear_builds();
  const std::string left = fmt::format("Left {} that another job is using.\n", cleared.in_use);
  return print(fmt::format("Removed {} from {}.\n{}", counted(cleared.removed, "build"),
                           one_line(cleared.folder), cleared.in_use > 0 ? left : ""));
}

}  // namespace

Command cache_clear_command() {
  return {
      .name = "cache clear",
      .summary = "Remove the builds that ab and bisect have kept",
      .description =
          "They are under $XDG_CACHE_HOME/tokgate, or ~/.cache/tokgate. One that is in use stays.",
      .examples = {{"After changing the compiler", "tokgate cache clear"}},
      .run = run_cache_clear};
}

}  // namespace tokgate
