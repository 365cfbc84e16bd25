// No secret is kept, and no file or verdict is lost.
#include <fmt/format.h>

#include "e2e/program.hpp"
#include "support/keys.hpp"

namespace tokgate::test::keeping_test {
namespace {

class Keeping : public ProgramTest {
 protected:
  void write_log(const std::string& above, int speed) const {
    write("run.log",
          fmt::format("{}\n\n| model | test | t/s |\n|-|-|-|\n| m | tg8 | {}.00 ± 0.10 |\n", above,
                      speed));
  }

  /// As a release that kept more of the command line would have stored it.
  void write_record(int sequence, const std::string& kind, const std::string& args,
                    const std::string& more = "") const {
    write(fmt::format("b/{}.json", sequence),
          fmt::format(R"({{"schema": 1, "kind": "{}", "sequence": {}, "digest": "0", "{}": [{{{},
            "environment": {{}}, "metrics": {{"decode_tps": {{"value": 100}}}}{}}}]}})",
                      kind, sequence, kind == "run" ? "results" : "cases", case_with(args), more));
  }

  static std::string case_with(const std::string& args) {
    return fmt::format(
        R"("format": "llama-bench", "dimensions": {{"args": "{}", "model": "m", "test": "tg8"}})",
        args);
  }

  Keys keys{5};
  std::string key = keys.of(Keys::base62, 32);
};

TEST_F(Keeping, NoSecretReachesARecordAReportOrAnEcho) {
  write("run.json", fmt::format(R"({{"schema": 1, "results": [
    {{"dimensions": {{"label": "a", "via": "{0}"}}, "environment": {{"note": "as {0}"}},
      "metrics": {{"decode_tps": {{"value": 5}}}}}},
    {{"dimensions": {{"label": "b"}}, "invalid": "{0} was refused", "metrics": {{}}}}]}})",
                                key));
  write_log("took 5 ms with " + key + ".\n$ ./bench.sh -k " + key, 100);
  std::string all = expect(1, "tokgate record run.json run.log --baseline b --skip-invalid");
  all += expect(1, "tokgate check run.json run.log --baseline b --json") +
         expect(0, "cat b/*; tokgate show run.log --explain") +
         expect(2, "tokgate ab --base 'cat run.log; exit 1' --new 'cat run.log; exit 1'");
  EXPECT_THAT(all, AllOf(Not(HasSubstr(key.substr(0, 10))), HasSubstr("*** was refused")));
}

TEST_F(Keeping, AnOlderRecordLosesItsSecretAndItsSeedAndStillMatches) {
  write_record(1, "run", "-k " + key + " --seed 1 -t 4");
  write_log("$ ./bench.sh -k " + keys.of(Keys::base62, 32) + " --seed 2 -t 4", 50);
  const std::string all = expect(1, "tokgate check run.log --baseline b --json") +
                          expect(0, "tokgate history --baseline b --json") +
                          expect(0, "tokgate baseline show --baseline b --json");
  EXPECT_THAT(all, AllOf(Not(HasSubstr(key)), HasSubstr(R"("status": "fail")")));
}

TEST_F(Keeping, OlderDecisionsHoldUnderTheCleanNames) {
  write_record(1, "run", "-t 4 --seed 1");
  write_record(2, "run", "-t 4 --seed 2");
  write_record(3, "retire", "-t 4 --seed 1");
  write_record(4, "run", "-t 8 -k " + key);
  write_record(5, "retire", "-t 8 -k " + key);
  write_record(6, "rename", "-t 4 --seed 2", ", \"to\": {" + case_with("-t 5 --seed 2") + "}");
  write_log("$ ./bench.sh -t 5 --seed 3", 100);
  expect(0, "tokgate check run.log --baseline b");
  write_log("$ ./bench.sh -t 5 --seed 3", 50);
  EXPECT_THAT(expect(1, "tokgate check run.log --baseline b"), HasSubstr("-50"));
}

TEST_F(Keeping, APolicyThatSplitsOffTheSeedStillWorks) {
  write("tokgate.yaml", R"(version: 1
extends: default
baseline: b
dimensions: {split: {args: '(?P<args>.*) --seed (?P<seed>\d+)$'}, drop: [seed]})");
  write_record(1, "run", "-t 4 --seed 1");
  write_log("$ ./bench.sh -t 4 --seed 2", 100);
  expect(0, "tokgate check run.log");
  write_log("$ ./bench.sh -t 4 --seed 2", 50);
  EXPECT_THAT(expect(1, "tokgate check run.log"), HasSubstr("-50"));
}

TEST_F(Keeping, AReportReplacesNoInputInAFolderButAnEarlierReport) {
  expect(0,
         "mkdir runs && ./bench.sh 100 >runs/a.json && ./bench.sh 100 >far.json && "
         "ln -s ../far.json runs/b.json && tokgate record runs --baseline b");
  const std::string before = read("runs/a.json");
  for (const std::string command :
       {"check runs --baseline b", "check runs --misspelt", "show runs", "compare runs runs"}) {
    for (const char* file : {"runs/a.json", "far.json"}) {
      expect(2, fmt::format("tokgate {} --report json={}", command, file));
      EXPECT_EQ(read(file), before) << command;
    }
  }
  std::string reports;
  for (const char* kind : {"text", "json", "markdown", "junit", "codequality", "csv", "html"})
    reports += fmt::format(" --report {0}=runs/gate.{0}", kind);
  for (const char* baseline : {"b", "b", "absent", "b"})
    expect(baseline == std::string("b") ? 0 : 2,
           fmt::format("tokgate check runs --baseline {}{}", baseline, reports));
  for (int i = 0; i < 2; ++i)
    expect(0, "tokgate show runs --report text=runs/list.txt --report html=runs/list.html");
}

TEST_F(Keeping, AMergeReplacesAnEarlierMergeButNoShard) {
  expect(0, "./bench.sh 100 | tokgate check - --no-baseline --report json=shards/1.json");
  expect(2, "tokgate report shards --expect 1 --report json=shards/1.json");
  for (int i = 0; i < 2; ++i)
    expect(0, "tokgate report shards --expect 1 --report json=shards/all.json");
}

TEST_F(Keeping, ReportsSayErrorUntilTheVerdictButPipesGetOnlyThat) {
  const std::string check = "tokgate check - --no-baseline --report json=";
  expect(0, "./bench.sh 100 | " + check + "r.json");
  const std::string copy =
      "for i in $(seq 200); do grep -q stopped r.json && break; sleep 0.05; done; cp r.json "
      "early.json";
  expect(0, "{ " + copy + "; ./bench.sh 100; } | " + check + "r.json");
  expect(2, "tokgate report early.json --expect 1");
  expect(0, "tokgate report r.json --expect 1");
  EXPECT_THAT(expect(0, "./bench.sh 100 | " + check + "/dev/stdout | cat"),
              Not(HasSubstr("stopped")));
  expect(2,
         "tokgate ab --base 'cp r.json early.json; exit 1' --new 'cp r.json early.json; exit 1' "
         "--report json=r.json");
  EXPECT_THAT(read("early.json"), HasSubstr("stopped"));
}

}  // namespace
}  // namespace tokgate::test::keeping_test
