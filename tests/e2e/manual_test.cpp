// The manual's examples work as they are printed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "disk/file.hpp"
#include "model/wording.hpp"
#include "support/shell.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test {
namespace {

std::vector<std::string> blocks(const std::string& page, const std::string& language) {
  const std::string text = read_file(SOURCE_DIR "/docs/" + page, 1);
  std::vector<std::string> found;
  for (const std::string_view part : sdk::split(text, "```")) {
    if (part.starts_with(language + "\n")) found.emplace_back(part.substr(language.size() + 1));
  }
  EXPECT_FALSE(found.empty()) << page;
  return found;
}

TEST(Manual, ItsPoliciesWork) {
  for (const std::string& policy : blocks("policies.md", "yaml")) {
    const Shell shell;
    shell.write("tokgate.yaml", policy);
    const Outcome outcome = shell.run(
        "tokgate record tabbyapi.txt --baseline b && tokgate check tabbyapi.txt --baseline b");
    EXPECT_EQ(outcome.code, 0) << policy << outcome.err;
  }
}

TEST(Manual, ItsResultsAreRead) {
  for (const char* page : {"formats.md", "commands.md"}) {
    const Shell shell;
    shell.write("run.json", blocks(page, "json").at(0));
    EXPECT_THAT(shell.run("tokgate show run.json").out, testing::HasSubstr("decode_tps")) << page;
  }
}

TEST(Manual, ItsPluginBuildsAndReads) {
  const Shell shell;
  shell.write("acme.cpp", blocks("plugins.md", "cpp").at(0));
  const Outcome outcome = shell.run("TOKGATE_SOURCE=" + shell_quoted(SOURCE_DIR) + "\n" +
                                    blocks("plugins.md", "sh").at(0));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("decode_tps +41.5")) << outcome.err;
}

}  // namespace
}  // namespace tokgate::test
