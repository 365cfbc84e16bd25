// A faulty plugin never turns the gate green, and never ends it without a word.
#include <fmt/format.h>

#include "disk/file.hpp"
#include "e2e/program.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::plugin_faults_test {
namespace {

class Faults : public ProgramTest {
 protected:
  Faults() {
    write("a.log", data("llama-bench.md") + "\n## Rogue\nrogue: 12.5\nrogue: 12.5\n");
    expect(0, "cp -R " + test_plugin("rogue") + " plugins");
  }

  static std::string gate(const std::string& order) {
    return fmt::format(
        "ulimit -c 0; ROGUE={} tokgate check a.log --no-baseline --plugin-dir plugins --report "
        "json=r.json",
        order);
  }

  /// The error as the report has it, which is on one line.
  std::string refused(const std::string& command,
                      const std::string& file = "plugins/rogue.so") const {
    write("r.json", R"({"verdict": "pass"})");
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.code, 2) << command << "\n" << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(file)) << command;
    EXPECT_THAT(outcome.out, Not(HasSubstr("PASS"))) << command;
    EXPECT_THAT(read("r.json"), HasSubstr(R"("verdict": "error")")) << command;
    return read("r.json");
  }

  /// Starts a gate that hangs, and waits until it does. $gate and $child are its two processes.
  static std::string hanging() {
    return R"(ROGUE=read:hang tokgate check a.log --no-baseline --plugin-dir plugins 2>err & gate=$!
until grep -qs hanging err; do sleep 0.02; done; child=$(cut -d' ' -f3 err)
)";
  }
};

TEST_F(Faults, TheRogueIsSoundUnlessItIsToldOtherwise) {
  EXPECT_THAT(expect(0, gate("")), testing::StartsWith("PASS"));
}

TEST_F(Faults, EveryEndInEveryCallNamesThePluginAndTheInput) {
  const std::vector<std::pair<std::string, std::string>> deeds{
      {"abort", "signal 6"},           {"segv", "signal 11"},
      {"term", "signal 15"},           {"kill", "killed"},
      {"exit", "exited with code 0"},  {"_Exit", "exited with code 0"},
      {"exit1", "exited with code 1"}, {"exec", "exited with code 0"},
      {"throw", "out of cheese"},      {"throw7", "exception"}};
  for (const std::string place : {"entry", "open", "read", "finish", "close", "derive"}) {
    for (const auto& [deed, words] : deeds) {
      EXPECT_THAT(refused(gate(fmt::format("{}:{}", place, deed))),
                  AllOf(HasSubstr(words), HasSubstr(place == "entry" ? "loaded" : "a.log")))
          << place;
    }
  }
  for (const std::string deed : {"abort", "exit", "_Exit"})
    EXPECT_THAT(refused(gate("load:" + deed)), HasSubstr("while it was loaded"));
  EXPECT_THAT(
      refused(gate("read:abort")),
      HasSubstr(fmt::format("a.log:{}:", sdk::split(data("llama-bench.md"), "\n").size() + 2)));
}

TEST_F(Faults, AHangEndsAtTheLimit) {
  for (const std::string place : {"load", "entry", "open", "read", "finish", "close", "derive"}) {
    EXPECT_THAT(refused("export TOKGATE_PLUGIN_TIMEOUT=1.5s; " + gate(place + ":hang")),
                HasSubstr("longer than the limit of 1.5s"));
  }
  EXPECT_THAT(expect(2, "TOKGATE_PLUGIN_TIMEOUT=soon tokgate show a.log"),
              HasSubstr("TOKGATE_PLUGIN_TIMEOUT can't be 'soon'"));
}

TEST_F(Faults, AnInterruptedAbDoesntWaitForAHungPlugin) {
  for (const auto& [name, code] : {std::pair("INT", 130), {"TERM", 143}}) {
    // Past the plugin's limit it would be exit code 2.
    expect(
        code,
        fmt::format(
            R"(rm -f err; TMPDIR=. ROGUE=read:hang tokgate ab --base 'cat a.log' --new 'cat a.log' --plugin-dir plugins 2>err & gate=$!
until grep -qs hanging err; do sleep 0.02; done; kill -{} $gate; wait $gate)",
            name));
  }
}

TEST_F(Faults, OnlySingleCallsAreTimed) {
  expect(0,
         "(sleep 3; cat a.log; yes 'rogue: 12.5' | head -60) | TOKGATE_PLUGIN_TIMEOUT=2s "
         "ROGUE=read:dawdle tokgate check - --no-baseline --plugin-dir plugins");
}

TEST_F(Faults, NonsenseNamesThePluginAndTheInput) {
  for (const std::string order :
       {"open:null", "read:fault", "read:negative", "read:handle", "read:handle0", "read:foreign",
        "read:line", "read:null", "read:size", "read:nothing", "read:unsized", "read:samples",
        "read:unit", "derive:index", "derive:unit", "derive:undeclared"})
    EXPECT_THAT(refused(gate(order)), HasSubstr("a.log")) << order;
  write("a.log", "rogue: 12.5\n");
  EXPECT_THAT(refused(gate("read:nan")), HasSubstr("no measured figure"));
}

TEST_F(Faults, WhatTheContractAllowsIsOnlyAWarning) {
  EXPECT_THAT(expect(3, gate("read:inf") + " --warn-exit-code 3"),
              HasSubstr("decode_tps can't be inf"));
  EXPECT_THAT(expect(3, gate("read:beyond") + " --warn-exit-code 3"),
              HasSubstr("a summary should follow"));
}

TEST_F(Faults, APluginCantLeadTheGateAwayFromItsPolicy) {
  EXPECT_THAT(refused(gate("load:chdir")), HasSubstr("working directory"));
}

TEST_F(Faults, ADescriptorThatMakesNoSenseIsRefused) {
  for (const auto& [deed, words] : {std::pair("null", "no descriptor"),
                                    {"unsized", "size"},
                                    {"minor", "needs plugin ABI 1.3"},
                                    {"id", "its id"},
                                    {"empty", "neither"},
                                    {"unreadable", "open or read"}})
    EXPECT_THAT(refused(gate(std::string("entry:") + deed)), HasSubstr(words));
}

TEST_F(Faults, AFileThatIsNoPluginIsRefused) {
  const std::string check = "tokgate check a.log --no-baseline --report json=r.json --plugin-dir ";
  EXPECT_THAT(refused(check + test_plugin("newer_abi"), "counter.so"), HasSubstr("ABI 2.0"));
  EXPECT_THAT(refused(check + test_plugin("no_entry"), "counter.so"),
              HasSubstr("tokgate_plugin_entry"));
  const std::string whole = read_file(path("plugins/rogue.so"), 100);
  for (const std::size_t size : {std::size_t{0}, std::size_t{3}, std::size_t{100},
                                 std::size_t{6000}, whole.size() / 2, whole.size() - 1}) {
    write("cut/rogue.so", whole.substr(0, size));
    refused(check + "cut", "cut/rogue.so");
  }
  write("text/notes.so", "no library");
  refused(check + "text", "text/notes.so");
  refused("mkdir links; ln -s gone links/lost.so; " + check + "links", "links/lost.so");
}

TEST_F(Faults, DestructorsCantChangeAVerdict) {
  for (const std::string deed : {"_Exit", "abort", "hang"}) {
    expect(1, "ROGUE=unload:" + deed + " tokgate check sglang-joined.txt --plugin-dir plugins");
    expect(0, gate("unload:" + deed));
  }
}

TEST_F(Faults, AnExitFromAnotherThreadIsNoPass) {
  // Opening the pipe returns once tokgate has opened it too, long after the plugin was loaded.
  EXPECT_THAT(
      refused("mkfifo run; ROGUE=entry:thread tokgate check run --no-baseline --plugin-dir plugins "
              "--report json=r.json & exec 3>run; touch go; wait $!"),
      HasSubstr("without a verdict"));
}

TEST_F(Faults, NoCommandSucceedsAndNothingIsRecorded) {
  expect(0, "tokgate record a.log --baseline b --plugin-dir plugins; ls b >before");
  for (const std::string command :
       {"show a.log", "record a.log --baseline b", "compare a.log a.log", "init a.log",
        "history --baseline b", "ab --base 'cat a.log' --new 'cat a.log' --keep logs",
        "plugin verify plugins/rogue.so"}) {
    EXPECT_THAT(expect(2, "ROGUE=derive:_Exit tokgate " + command + " --plugin-dir plugins"),
                HasSubstr("plugins/rogue.so"));
  }
  expect(0, "ls b | cmp - before && test ! -e tokgate.yaml");
  for (const std::string deed : {"_Exit", "fault", "handle"})
    expect(128, "ROGUE=read:" + deed +
                    " tokgate check a.log --baseline b --bisect --plugin-dir plugins");
  // A unit is what the log says, so another commit's log may be sound.
  expect(125, "ROGUE=read:unit tokgate check a.log --baseline b --bisect --plugin-dir plugins");
}

TEST_F(Faults, GitHubHearsOfACrash) {
  refused("export GITHUB_ACTIONS=true GITHUB_OUTPUT=outputs GITHUB_STEP_SUMMARY=summary; " +
          gate("read:segv"));
  EXPECT_THAT(read("outputs"), HasSubstr("verdict=error"));
  EXPECT_THAT(read("summary"), HasSubstr("rogue.so"));
}

TEST_F(Faults, ASignalToTheProgramEndsBothOfItsProcesses) {
  const std::string gone = R"(; wait $gate; code=$?
while ps -o stat= -p $child | grep -qv Z; do sleep 0.02; done; rm err; exit $code)";
  expect(128 + 15, hanging() + "kill $gate" + gone);
#ifdef __linux__
  expect(128 + 9, hanging() + "kill -9 $gate" + gone);
#endif
}

TEST_F(Faults, TheVerdictSurvivesAnIgnoredSigchld) {
  expect(1, "bash -c \"trap '' CHLD; exec tokgate check sglang-joined.txt\"");
}

}  // namespace
}  // namespace tokgate::test::plugin_faults_test
