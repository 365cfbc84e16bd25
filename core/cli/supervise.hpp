#pragma once

#include <functional>

#include "cli/command.hpp"

namespace tokgate {

/// Runs a command in a child process, and returns its exit code. Throws if the child never got as
/// far as giving one, and names the plugin that it was in.
ExitCode supervise(const std::function<ExitCode()>& command);

}  // namespace tokgate
