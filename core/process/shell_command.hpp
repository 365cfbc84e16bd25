#pragma once

#include <string>

#include "process/exit.hpp"
#include "process/signals.hpp"
#include "process/spawn.hpp"

namespace tokgate {

/// Runs `command` with /bin/sh, with no input and no terminal, and both of its streams in the file
/// `log`. Whatever it started is ended before this returns.
Exit run_shell_command(const std::string& command, const std::string& log,
                       Clock::time_point deadline, const Signals& signals,
                       const ProcessOptions& options = {});

}  // namespace tokgate
