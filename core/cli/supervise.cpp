#include "cli/supervise.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "base/duration.hpp"
#include "cli/options.hpp"
#include "host/fault.hpp"
#include "process/watch.hpp"

namespace tokgate {
namespace {

constexpr const char* limit_variable = "TOKGATE_PLUGIN_TIMEOUT";
constexpr std::string_view default_limit = "20s";

std::string ending_of(const Exit& exit) {
  if (exit.ending == Ending::exited) return fmt::format("it exited with code {}", exit.number);
  if (exit.number == SIGKILL) return "it was killed, perhaps for want of memory";
  return fmt::format("it crashed with signal {} ({})", exit.number, ::strsignal(exit.number));
}

}  // namespace

ExitCode supervise(const std::function<ExitCode()>& command) {
  const std::string_view limit =
      variable(limit_variable).empty() ? default_limit : variable(limit_variable);
  const Watched run = run_watched(command, duration_from(limit, limit_variable));
  if (run.code) return static_cast<ExitCode>(*run.code);
  if (run.exit.ending == Ending::timed_out && !run.library.empty()) {
    throw PluginFault(run.library, run.input,
                      fmt::format("one call took longer than the limit of {}", limit),
                      fmt::format("report it to the plugin's authors. If it is only slow, raise {}",
                                  limit_variable));
  }
  if (!run.library.empty()) throw PluginFault(run.library, run.input, ending_of(run.exit));
  const std::string cause =
      "tokgate ended without a verdict, outside any plugin's call: " + ending_of(run.exit);
  if (run.suspects.empty()) throw Error(cause, "report it, with the command and its input");
  throw Error(cause,
              fmt::format("a plugin's thread or stray write may be the cause, so run it without {}",
                          run.suspects));
}

}  // namespace tokgate
