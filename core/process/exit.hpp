#pragma once

#include <sys/types.h>
#include <sys/wait.h>

#include <optional>

namespace tokgate {

enum class Ending { exited, killed, timed_out, interrupted };

struct Exit {
  Ending ending = Ending::exited;
  int number = 0;  ///< Its exit code, or the signal that killed it.
};

/// How that child ended, if it has. `options` are those of waitpid.
inline std::optional<Exit> reaped(pid_t child, int options) {
  int status = 0;
  if (::waitpid(child, &status, options) != child) return std::nullopt;
  return WIFEXITED(status) ? Exit{Ending::exited, WEXITSTATUS(status)}
                           : Exit{Ending::killed, WTERMSIG(status)};
}

}  // namespace tokgate
