// Replays transcripts: each `$ command` must print what follows it. TOKGATE_UPDATE_GOLDEN=1 writes
// the files in tests/golden anew; read the diff before you commit it.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "e2e/nightly.hpp"
#include "report/common/page.hpp"
#include "support/shell.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::golden_test {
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
    // The nightly records have dates of their own.
    if (!sdk::contains(line, "nightly"))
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

void expect_transcripts(const std::string& page, const Shell& shell) {
  const std::string path = SOURCE_DIR "/docs/" + page;
  const std::string wanted = read_file(path, 1);
  const std::string opening = "```console\n";
  std::string got = wanted;
  for (std::size_t at = 0; (at = got.find(opening, at)) != std::string::npos;) {
    at += opening.size();
    const std::size_t length = got.find("```", at) - at;
    got.replace(at, length, replay(got.substr(at, length), shell));
  }
  if (std::getenv("TOKGATE_UPDATE_GOLDEN") != nullptr) replace_file(path, got);
  EXPECT_EQ(got, wanted);
}

TEST(Manual, GettingStartedShowsWhatItsCommandsPrint) {
  const Shell shell;
  const std::vector<std::array<std::string, 3>> logs{
      {"run-1", "1204.6", "130.2"}, {"run-2", "1198.1", "129.5"}, {"run-3", "1211.9", "131.1"},
      {"run-4", "1201.4", "130.6"}, {"run-5", "1193.7", "129.9"}, {"fine", "1207.3", "129.1"},
      {"slow", "1199.8", "113.4"}};
  for (const auto& [name, prefill, decode] : logs) {
    shell.write(name + ".log", fmt::format(R"(| model | test | t/s |
| --- | --- | --- |
| llama 8B Q4_0 | pp512 | {} ± 6.2 |
| llama 8B Q4_0 | tg128 | {} ± 0.4 |
)",
                                           prefill, decode));
  }
  expect_transcripts("getting-started.md", shell);
}

TEST(Manual, TablesShowsWhatItsCommandsPrint) { expect_transcripts("tables.md", Shell()); }

TEST(Manual, CapacityShowsWhatItsCommandsPrint) {
  const Shell shell;
  shell.run("./sweep.sh 20 >before.json; ./sweep.sh 45 >after.json");
  expect_transcripts("capacity.md", shell);
}

TEST(Manual, HistoryShowsWhatItsCommandsPrint) {
  const Shell shell;
  shell.run(nightly_records);
  expect_transcripts("history.md", shell);
}

}  // namespace
}  // namespace tokgate::test::golden_test
