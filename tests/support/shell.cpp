#include "support/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "base/wording.hpp"

namespace tokgate::test {

Shell::Shell() {
  std::filesystem::copy(SOURCE_DIR "/tests/data", folder(),
                        std::filesystem::copy_options::recursive);
}

Outcome Shell::run(const std::string& command) const {
  // A sanitizer's own exit code is 1, which is also a verdict.
  const std::string script =
      "cd " + shell_quoted(folder()) +
      " && unset TOKGATE_PLUGIN_PATH TOKGATE_PLUGIN_TIMEOUT NO_COLOR $(env | grep -oE "
      "'^(GITHUB|GITLAB|CI|GIT|RUNNER)_[A-Z_]+') && " +
      "export TMPDIR=" + shell_quoted(home_.folder()) +
      " XDG_CACHE_HOME=" + shell_quoted(home_.folder()) +
      " GIT_CONFIG_GLOBAL=\"$PWD/gitconfig\" GIT_CONFIG_NOSYSTEM=1 "
      "ASAN_OPTIONS=exitcode=99:handle_segv=0 UBSAN_OPTIONS=exitcode=99 PATH=" +
      shell_quoted(BINARY_DIR "/bin") + ":\"$PATH\" && {\n" + command +
      "\n} </dev/null >.out 2>.err";
  // NOLINTNEXTLINE(bugprone-command-processor): the tests are shell commands.
  const int status = std::system(script.c_str());
  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -1, read(".out"), read(".err")};
  // The program reports a crash with exit code 2, which a test may expect for another reason.
  for (const char* sign : {"Sanitizer", "runtime error: ", "report it, with the command"}) {
    if (outcome.err.find(sign) != std::string::npos) outcome.code = 99;
  }
  return outcome;
}

}  // namespace tokgate::test
