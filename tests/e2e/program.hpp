#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/wording.hpp"
#include "support/shell.hpp"

namespace tokgate::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The folder of a plugin from tests/plugins, quoted for the shell.
inline std::string test_plugin(const std::string& name) {
  return shell_quoted(BINARY_DIR "/tests/plugins/" + name);
}

/// `text` with single spaces in place of its line breaks and indentation.
inline std::string unwrapped(const std::string& text) {
  std::string line;
  for (const char c : text) {
    if (c != ' ' && c != '\n')
      line += c;
    else if (!line.ends_with(' '))
      line += ' ';
  }
  return line;
}

/// For tests of the real program. Their commands can call `./bench.sh` from tests/data.
class ProgramTest : public testing::Test, protected Shell {
 protected:
  /// Standard output, then standard error.
  std::string expect(int code, const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.code, code) << command << "\n" << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }
};

}  // namespace tokgate::test
