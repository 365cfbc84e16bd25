// What changes where a person is watching. `script` gives the program a terminal.
#include "e2e/program.hpp"
#include "report/common/page.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::terminal_test {
namespace {

class Terminal : public ProgramTest {
 protected:
  void SetUp() override {
    if (run("script -qec true /dev/null").code != 0)
      GTEST_SKIP() << "this needs util-linux's script";
  }

  std::string seen(int code, const std::string& command) const {
    return expect(code,
                  "TERM=xterm SHELL=/bin/sh script -qec " + shell_quoted(command) + " /dev/null");
  }
};

TEST_F(Terminal, ALongReadShowsItsProgressAndWipesIt) {
  write("filler", std::string(1'200'000, '.') + "\n");
  // The first part fills the pipe, so the pause begins only when reading has.
  const std::string slowly = "{ cat filler; sleep 0.7; cat filler tabbyapi.txt; } | tokgate show -";
  EXPECT_THAT(seen(0, slowly),
              testing::ContainsRegex("MiB of <stdin> read\r\x1b.K(\x1b.1m)?tabbyapi: 3 cases"));
  EXPECT_EQ(run(slowly).err, "");
  EXPECT_THAT(seen(0, "tokgate show tabbyapi.txt"), Not(HasSubstr(" read")));
}

TEST_F(Terminal, TextFitsANarrowOneAndFilesDontCare) {
  for (const char* command : {"show tuning.txt", "check --help",
                              "check sglang-joined.txt --report text=r.txt", "show absent"}) {
    const std::string text =
        seen(0, std::string("stty cols 70; NO_COLOR=1 tokgate ") + command + "; true");
    for (const std::string_view line : sdk::split(text, "\n"))
      EXPECT_LE(width_of(line), 70U) << line;
  }
  EXPECT_EQ(read("r.txt"), expect(1, "tokgate check sglang-joined.txt"));
}

}  // namespace
}  // namespace tokgate::test::terminal_test
