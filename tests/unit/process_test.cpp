#include "process/shell_command.hpp"
#include "process/signals.hpp"
#include "process/spawn.hpp"
#include "unit/common.hpp"

namespace tokgate::test::process_test {
namespace {

TEST(Process, StartsInItsDirectoryWithItsEnvironment) {
  const Scratch scratch;
  scratch.write("inner/note", "here ");
  const ProcessOptions options{scratch.path("inner"), {{"HOME", "replaced"}, {"ADDED", "a=b"}}};
  const std::string script = "cat note; env | grep -E '^(HOME|ADDED)=' | sort";
  const std::string expected = "here ADDED=a=b\nHOME=replaced\n";
  EXPECT_EQ(capture({"sh", "-c", script}, {}, options).out, expected);
  const Signals signals;
  for (ShellCommand command(script, scratch.path("log"), options); !command.exit();)
    signals.wait_until(Clock::time_point::max());
  EXPECT_EQ(scratch.read("log"), expected);
  EXPECT_THAT(error_of([&] { capture({"true"}, {}, {scratch.path("gone")}); }),
              HasSubstr("gone: can't start true"));
}

}  // namespace
}  // namespace tokgate::test::process_test
