// Whatever happens to a command, nothing is lost and no part of a file is left.
#include <fmt/format.h>
#include <unistd.h>

#include "e2e/program.hpp"

namespace tokgate::test::faults_test {
namespace {

class Mishaps : public ProgramTest {
 protected:
  void write_run(const std::string& name, int first, int cases) const {
    std::string results;
    for (int i = first; i < first + cases; ++i)
      results += fmt::format(
          R"({}{{"dimensions": {{"n": {}}}, "metrics": {{"decode_tps": {{"value": 9}}}}}})",
          i == first ? "" : ",\n", i);
    write(name, R"({"schema": 1, "results": [)" + results + "]}");
  }
};

TEST_F(Mishaps, ThirtyTwoParallelRecordsAllLand) {
  for (int i = 0; i < 32; ++i) write_run(fmt::format("runs/{}.json", i), i, 1);
  expect(0, "for run in runs/*; do tokgate record $run --baseline b & done; wait");
  EXPECT_THAT(expect(0, "tokgate check runs --baseline b"), HasSubstr("32 passed"));
}

TEST_F(Mishaps, AFullDiskLeavesNoPartOfAnyFile) {
  expect(0,
         "tokgate record tuning.txt --baseline b && tokgate check tuning.txt --baseline b --report "
         "json=out/r.json && "
         "ln -s r.json out/link.json && cp -R b b-before && cp -R out out-before");
  for (const char* command :
       {"record tuning.txt --baseline b", "baseline retire --baseline b --where 'label=*'",
        "check tuning.txt --baseline b --report json=out/r.json",
        "check tuning.txt --baseline b --report json=out/link.json",
        "check tuning.txt --baseline b --report html=out/new.html",
        "init tuning.txt --baseline out/b"}) {
    EXPECT_THAT(
        expect(0, fmt::format("(ulimit -f 0; tokgate {}; echo \"exit $?\") 2>&1 | cat", command)),
        AllOf(HasSubstr("free some space"), HasSubstr("exit 2")))
        << command;
    expect(0, "diff -r b b-before && diff -r out out-before && test ! -e tokgate.yaml");
  }
}

TEST_F(Mishaps, AKilledRecordLeavesOnlyWholeRecords) {
  write_run("run.json", 0, 300);
  expect(0, "tokgate record run.json --baseline b");
  expect(0, R"(for wait in 0 0.002 0.004 0.008 0.012 0.016 0.02 0.03 0.05 0.1 0.2 0.4; do
    tokgate record run.json --baseline b & sleep $wait; kill -9 $!; wait; done; true)");
  EXPECT_THAT(expect(0, "tokgate check run.json --baseline b"), HasSubstr("300 passed"));
  EXPECT_EQ(expect(0, "find b -type f ! -name '0*.json'"), "");
}

TEST_F(Mishaps, AReadOnlyFolderIsNamedAndCanStillBeCheckedAgainst) {
  // Permissions don't hold for root until it gives up the right to override them.
  const std::string tokgate =
      geteuid() == 0 ? "setpriv --bounding-set -dac_override tokgate" : "tokgate";
  if (run(tokgate + " --version").code != 0) GTEST_SKIP() << "root can't give up that right here";
  expect(0, "tokgate record tabbyapi.txt --baseline b && cp -R b before && chmod a-w b");
  for (const char* command :
       {" record tuning.txt --baseline b", " record tuning.txt --baseline b/new",
        " check tabbyapi.txt --baseline b --report html=b/r.html"}) {
    EXPECT_THAT(unwrapped(expect(2, tokgate + command)),
                AllOf(HasSubstr("error: b/"), HasSubstr("Permission denied")));
  }
  // A file that may be written can still be reached through a link.
  expect(0, "mkdir ro && : >ro/r.json && chmod a-w ro && ln -s ro/r.json r.json && " + tokgate +
                " check tabbyapi.txt --baseline b --report json=r.json && test -s ro/r.json && "
                "chmod u+w ro");
  expect(0, tokgate + " check tabbyapi.txt --baseline b && diff -r b before && chmod u+w b");
}

TEST_F(Mishaps, AClosedPipeCostsNoFileAndIsNoPass) {
  const auto into_closed_pipe = [&](const std::string& command) {
    // The left side goes on only once the right side has closed its end.
    return expect(0, "rm -f closed; mkfifo closed; { read _ <closed; " + command +
                         "; echo \"exit $?\" >&2; } | { exec <&-; echo >closed; }");
  };
  EXPECT_THAT(into_closed_pipe("tokgate record tabbyapi.txt --baseline b"),
              AllOf(HasSubstr("Broken pipe"), HasSubstr("exit 2")));
  EXPECT_THAT(into_closed_pipe("tokgate check tabbyapi.txt --baseline b --report json=r.json"),
              HasSubstr("exit 2"));
  EXPECT_THAT(read("r.json"), AllOf(HasSubstr(R"("verdict": "error")"), testing::EndsWith("}\n")));
  expect(0, "tokgate check tabbyapi.txt --baseline b");
}

TEST_F(Mishaps, AReportThatCantBeWrittenIsAnError) {
  for (const char* place : {"--report json=tabbyapi.txt/r.json", "--report json=.", ">&-"})
    expect(2, std::string("tokgate check tabbyapi.txt --no-baseline ") + place);
}

TEST_F(Mishaps, AReportGoesThroughALinkAndToAnOpenFile) {
  expect(0,
         "mkdir real && ln -s real/r.json link.json && tokgate check tabbyapi.txt --no-baseline "
         "--report json=link.json && test -L link.json");
  EXPECT_THAT(read("real/r.json"), HasSubstr(R"("verdict": "pass")"));
  EXPECT_THAT(expect(0,
                     "chmod 600 real/r.json; tokgate check tabbyapi.txt --no-baseline --report "
                     "json=link.json; ls -l real"),
              HasSubstr("-rw-------"));
  EXPECT_THAT(run("tokgate check tabbyapi.txt --no-baseline --report csv=/dev/stderr").err,
              HasSubstr("verdict,status"));
}

TEST_F(Mishaps, ABaselineIsNeverPooledWithTheRun) {
  expect(0, "tokgate record tabbyapi.txt --baseline b");
  for (const char* command :
       {"check tabbyapi.txt b", "check b/* tabbyapi.txt", "record ./b/ tabbyapi.txt"})
    EXPECT_THAT(expect(2, fmt::format("tokgate {} --baseline b", command)),
                HasSubstr("a record of the baseline"));
  expect(0, "tokgate check b/* --baseline b");
}

TEST_F(Mishaps, ABaselineOfALongLogStaysSmall) {
  const std::string server = data("llama-server.log");
  const std::size_t first_request = server.rfind('\n', server.find("slot get_availabl")) + 1;
  std::string one_server = server.substr(0, first_request);
  std::string many_runs;
  for (int i = 0; i < 1500; ++i) {
    one_server += server.substr(first_request);
    for (const char* rate : {"40", "60"})
      many_runs += fmt::format(
          "llama_perf_context_print: eval time = 100.00 ms / 5 runs (20.00 ms per token, {}.00 "
          "tokens per second)\n",
          rate);
  }
  write("server.log", one_server);
  write("runs.log", many_runs);
  expect(0, "tokgate record server.log --baseline b && tokgate check server.log --baseline b");
  EXPECT_THAT(
      expect(0, "tokgate record runs.log --baseline c && tokgate check runs.log --baseline c"),
      HasSubstr("Recorded 1000 results"));
  EXPECT_LT(expect(0, "cat b/*").size(), 40'000U);
  EXPECT_LT(expect(0, "cat c/*").size(), 300'000U);
}

}  // namespace
}  // namespace tokgate::test::faults_test
