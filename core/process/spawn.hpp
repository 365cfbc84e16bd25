// Starting a child process, and learning how it ended.
#pragma once

#include <sys/types.h>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tokgate {

struct ProcessOptions {
  std::string directory{};                           ///< This process's own, if empty.
  std::map<std::string, std::string> environment{};  ///< Set on top of this process's own.
  std::vector<std::string> unset{};                  ///< Variables that it doesn't inherit.
};

/// A detached child leads a new session: it has no terminal, and all that it starts can be found.
enum class Attachment { attached, detached };

/// Starts a program from PATH, with these descriptors as its standard input, output and error.
pid_t spawn(std::vector<std::string> words, const ProcessOptions& options,
            const std::array<int, 3>& streams, Attachment attachment);

enum class Ending { exited, killed, timed_out, interrupted };

struct Exit {
  Ending ending = Ending::exited;
  int number = 0;  ///< Its exit code, or the signal that killed it.
};

/// How that child ended, if it has. `options` are those of waitpid.
std::optional<Exit> reaped(pid_t child, int options);

struct Captured {
  bool succeeded = false;
  std::string out{};
  std::string err{};
};

/// Runs a program from PATH, with no shell, to its end. Throws if it can't be started.
Captured capture(std::vector<std::string> words, std::string_view input = {},
                 const ProcessOptions& options = {});

}  // namespace tokgate
