// The manual's examples work as they are printed.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <re2/re2.h>

#include <filesystem>

#include "base/wording.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "e2e/nightly.hpp"
#include "e2e/team.hpp"
#include "support/shell.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::manual_test {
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

TEST(Manual, ItsCommandsWork) {
  const Shell shell;
  const std::string speeds = "LABELS='load/fifo/a load/batch/a' ./bench.sh";
  shell.write(
      "old.json",
      R"({"schema": 1, "results": [{"dimensions": {"model": "llama 7B"}, "metrics": {"decode_tps": {"value": 9}}}]})");
  ASSERT_EQ(
      shell
          .run("set -e; for log in run-1.log run-2.log run-3.log run.log bench.log runs.txt; do " +
               speeds + R"( 50 50 >$log; done
    printf 'version: 1\nextends: default\nbaseline: baselines/main\n' >tokgate.yaml
    tokgate record old.json; git init -q; git add .; git commit -qm Start)")
          .code,
      0);
  shell.run(nightly_records);
  for (const char* page :
       {"baselines.md", "commands.md", "history.md", "policies.md", "reports.md"}) {
    for (const std::string& commands : blocks(page, "sh")) {
      // The tests of --bisect run that under git.
      if (commands.starts_with("git bisect")) continue;
      const Outcome outcome = shell.run("set -e\n" + commands);
      EXPECT_EQ(outcome.code, 0) << commands << outcome.out << outcome.err;
    }
    if (page == std::string_view("baselines.md"))
      shell.run("rm baselines/main/*; tokgate record bench.log");
  }
}

// Each call gives slightly other figures.
constexpr const char* llama_bench = R"(#!/bin/sh
echo >>"$CALLS"
printf '| model | test | t/s |\n|-|-|-|\n| m | tg128 | 100.%s |\n' $(($(wc -l <"$CALLS") % 9)))";

TEST(Manual, ItsCommandsThatRunBenchmarksWork) {
  const std::string lead = blocks("../README.md", "sh").at(0);
  ASSERT_TRUE(lead.starts_with("ci/install "));
  const Shell shell;
  shell.write("engine/llama-bench", llama_bench);
  shell.write("engine/Makefile", "all:\n\tmkdir -p build && cp llama-bench build\n");
  const Outcome outcome = shell.run(
      R"(set -e; export CALLS=$PWD/calls; cd engine; chmod +x llama-bench
    mkdir main mine; cp llama-bench main; cp llama-bench mine
    git init -qb main; git add .; git commit -qm Start; git tag v1.0; git commit -qm Next --allow-empty)" +
      lead.substr(lead.find('\n')) + "\n" + sdk::join(blocks("running.md", "sh"), "\n"));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

TEST(Manual, ItsRecipesAreValidPolicies) {
  for (const std::string& recipe : blocks("running.md", "yaml")) {
    const Shell shell;
    shell.write("tokgate.yaml", (recipe.starts_with("version") ? "" : "version: 1\n") + recipe);
    const Outcome outcome = shell.run("tokgate run --dry-run >plan.sh && sh -n plan.sh");
    EXPECT_EQ(outcome.code, 0) << recipe << outcome.err;
  }
}

TEST(Manual, TheReadmesCommandsForLogsWork) {
  const Shell shell;
  shell.write("llama-bench", llama_bench);
  const Outcome outcome =
      shell.run(
          R"(set -e; export CALLS=$PWD/calls; chmod +x llama-bench; PATH=$PWD:$PATH
    llama-bench >main.log; llama-bench >new.log; cp tabbyapi.txt notes.txt
    )" + blocks("../README.md", "sh").at(1));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
}

class ManualInCi : public TeamTest {};

TEST_F(ManualInCi, ItsCommandsWork) {
  work(0, "../bench.sh 101 50 >bench.log && git push -q origin HEAD:tokgate-data");
  for (const std::string& commands : blocks("ci.md", "sh")) work(0, commands);
  EXPECT_THAT(pushed("main"), HasSubstr("000002-"));
}

TEST(Manual, ItsLinksLeadSomewhere) {
  std::vector<std::string> pages = list_files(SOURCE_DIR "/docs", Depth::flat);
  pages.emplace_back(SOURCE_DIR "/README.md");
  const RE2 link(R"(\]\(([\w./-]*)(?:#([\w-]+))?\))");
  for (const std::string& page : pages) {
    const std::string text = read_file(page, 1);
    re2::StringPiece rest(text);
    for (std::string file, anchor; RE2::FindAndConsume(&rest, link, &file, &anchor);) {
      const std::string target =
          file.empty() ? page : (std::filesystem::path(page).parent_path() / file).string();
      ASSERT_TRUE(std::filesystem::is_regular_file(target)) << page << ": " << file;
      std::string headings = sdk::lowercase(read_file(target, 1));
      RE2::GlobalReplace(&headings, R"([^\w\n #-])", "");
      EXPECT_TRUE(anchor.empty() ||
                  sdk::contains(replaced(headings, " ", "-"), "#-" + anchor + "\n"))
          << page << ": " << file << "#" << anchor;
    }
  }
}

TEST(Manual, ItsResultsAreRead) {
  for (const char* page : {"formats.md", "commands.md"}) {
    const Shell shell;
    shell.write("run.json", blocks(page, "json").at(0));
    EXPECT_THAT(shell.run("tokgate show run.json").out, testing::HasSubstr("decode_tps")) << page;
  }
}

TEST(Manual, ItsMappingTutorialWorks) {
  const Shell shell;
  const std::vector<std::string> commands = blocks("plugins.md", "sh");
  const std::vector<std::string> files = blocks("plugins.md", "yaml");
  shell.write("results.csv", blocks("plugins.md", "text").at(0) + "\n");
  const Outcome outcome = shell.run("set -e\n" + commands.at(0) + "\n" + commands.at(1));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(shell.read("mine/mine.yaml"),
              HasSubstr(std::string(sdk::after(files.at(0), "id: mine"))));
  shell.write("cost.yaml", files.at(1));
  EXPECT_THAT(shell.run("tokgate show results.csv --plugin-dir cost.yaml").out,
              testing::ContainsRegex("dollars_per_million[^$]* 6.91 "));
}

TEST(Manual, ItsYamlTutorialWorks) {
  const Shell shell;
  const std::vector<std::string> commands = blocks("plugins.md", "sh");
  ASSERT_EQ(shell.run(commands.at(2)).code, 0);
  const std::string log = blocks("plugins.md", "text").at(1) + "\n";
  shell.write("go-bench/sample.log", log);
  shell.write("go-bench/go-bench.yaml", blocks("plugins.md", "yaml").at(2));
  const Outcome outcome = shell.run("set -e\n" + commands.at(3));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("real_time_ns +23500"));
  for (const std::string& worse :
       {replaced(log, "9981", "19981"), log + "--- FAIL: BenchmarkDecode-2\n"}) {
    shell.write("new.log", worse);
    EXPECT_EQ(shell.run("tokgate check new.log --baseline baselines/go --plugin-dir go-bench").code,
              1);
  }
}

TEST(Manual, ItsCompiledTutorialWorks) {
  const Shell shell;
  const std::vector<std::string> commands = blocks("plugins.md", "sh");
  ASSERT_EQ(commands.size(), 6U);
  Outcome outcome = shell.run("set -e\n" + commands.at(4));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("decode_tps +41.5")) << outcome.err;
  shell.write("acme/plugin.cpp", blocks("plugins.md", "cpp").at(0));
  outcome = shell.run("export PKG_CONFIG_PATH=" + shell_quoted(BINARY_DIR "/lib/pkgconfig") + "\n" +
                      commands.at(5));
  EXPECT_THAT(outcome.out, testing::ContainsRegex("joules +1500 +J.*ttft_ms.p50 +250"))
      << outcome.err;
}

TEST(Manual, ItsPolicyGatesAnotherGatesFile) {
  const Shell shell;
  shell.write("tokgate.yaml", blocks("formats.md", "yaml").at(0));
  const std::string run =
      R"([{"name": "a", "unit": "ns", "value": 100}, {"name": "b", "unit": "req/s", "value": 50}])";
  shell.write("base.json", run);
  shell.write("new.json", replaced(run, "50", "40"));
  EXPECT_EQ(shell.run("tokgate compare base.json base.json").code, 0);
  EXPECT_EQ(shell.run("tokgate compare base.json new.json").code, 1);
}

TEST(Manual, ListsEveryFormat) {
  const std::string page = read_file(SOURCE_DIR "/docs/formats.md", 1);
  for (const auto& folder : std::filesystem::directory_iterator(SOURCE_DIR "/plugins/formats"))
    EXPECT_THAT(page, testing::HasSubstr("| `" + folder.path().filename().string() + "` |"));
}

}  // namespace
}  // namespace tokgate::test::manual_test
