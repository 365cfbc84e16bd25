// Replays transcripts: each `$ command` must print what follows it. TOKGATE_UPDATE_GOLDEN=1 writes
// the files in tests/golden anew; read the diff before you commit it.
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "report/page.hpp"
#include "support/shell.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test {
namespace {

std::string replay(const std::string& transcript, const Shell& shell) {
  std::string replayed;
  std::istringstream lines(transcript);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("$ ")) continue;
    Outcome outcome = shell.run(line.substr(2));
    std::string printed = outcome.out + outcome.err;
    for (const std::string_view shown : sdk::split(printed, "\n")) {
      if (!sdk::contains(line, "json")) {
        EXPECT_LE(width_of(shown), page_width) << line;
      }
    }
    RE2::GlobalReplace(&printed, R"(-[0-9a-z]{8}-[0-9a-f]{8}\.json)", "-xxxxxxxx-xxxxxxxx.json");
    RE2::GlobalReplace(&printed, R"(20\d\d-\d\d-\d\d)", "YYYY-MM-DD");
    RE2::GlobalReplace(&printed, R"(T\d\d:\d\d:\d\dZ)", "Thh:mm:ssZ");
    replayed.append(line).append("\n").append(printed);
    if (outcome.code != 0) replayed += "[exit " + std::to_string(outcome.code) + "]\n";
  }
  return replayed;
}

class Golden : public testing::TestWithParam<std::string> {};

TEST_P(Golden, Transcript) {
  const std::string wanted = read_file(GetParam(), 1);
  ASSERT_TRUE(wanted.starts_with("$ "));
  const std::string got = replay(wanted, Shell());
  if (std::getenv("TOKGATE_UPDATE_GOLDEN") != nullptr) replace_file(GetParam(), got);
  EXPECT_EQ(got, wanted);
}

INSTANTIATE_TEST_SUITE_P(Reports, Golden,
                         testing::ValuesIn(list_files(SOURCE_DIR "/tests/golden", Depth::flat)),
                         [](const auto& test) {
                           return std::filesystem::path(test.param).stem().string();
                         });

TEST(Readme, ShowsWhatItsExamplePrints) {
  const std::string readme =
      replaced(read_file(SOURCE_DIR "/README.md", 1), "$ ci/tokgate", "$ tokgate");
  const std::string shown =
      std::string(sdk::before(sdk::after(readme, "```console"), "```")) + "\n";
  const Shell shell;
  std::filesystem::copy(SOURCE_DIR "/baselines", shell.path("baselines"),
                        std::filesystem::copy_options::recursive);
  EXPECT_EQ(replay(shown, shell), shown + "[exit 1]\n");
}

}  // namespace
}  // namespace tokgate::test
