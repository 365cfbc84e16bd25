// Pieces of shell commands for the tests that run other programs.
#pragma once

#include <string>

#include "base/wording.hpp"

namespace tokgate::test {

/// The path of the package with that ending, as a shell word.
inline std::string package(const std::string& ending) {
  return "\"$(echo " + shell_quoted(BINARY_DIR "/packages") + "/tokgate[-_]" VERSION "[-_]*" +
         ending + ")\"";
}

/// Runs `command` beside the mock of forge.py, whose state is in the file `state`.
inline std::string with_forge(const std::string& state, const std::string& command) {
  return "python3 " + shell_quoted(SOURCE_DIR "/tests/real/forge.py") + " " + state + " " +
         shell_quoted(command);
}

/// Makes `source.git`, with this source tree as it is now under the tag v1.
inline std::string publish_source() {
  return "git init -q --bare source.git && export GIT_DIR=$PWD/source.git && cd " +
         shell_quoted(SOURCE_DIR) +
         " && git --work-tree=. add CMakeLists.txt README.md ci core docs plugins policies && "
         "git --work-tree=. commit -qm Source && git tag v1";
}

}  // namespace tokgate::test
