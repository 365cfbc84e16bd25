#pragma once

#include <sys/types.h>

#include <array>
#include <map>
#include <string>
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

}  // namespace tokgate
