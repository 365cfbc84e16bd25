#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace tokgate::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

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
