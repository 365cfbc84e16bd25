// Each kind of report, GitHub's files and commands, and merging shards.
#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "base/utf8.hpp"
#include "e2e/program.hpp"
#include "report/html/report_kinds.hpp"
#include "report/verdict/reports.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::reports_test {
namespace {

std::vector<std::string> matches(const std::string& text, const std::string& pattern) {
  const RE2 compiled("(?m)" + pattern);
  std::vector<std::string> found;
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, compiled, &match);) found.push_back(match);
  return found;
}

class Reports : public ProgramTest {
 protected:
  void write_many(const std::string& name, int cases, int speed) const {
    std::string rows;
    for (int i = 0; i < cases; ++i) {
      rows += fmt::format(
          R"({}{{"dimensions": {{"label": "{} {:x>200}"}}, "metrics": {{"decode_tps": {{"value": {}}}}}}})",
          i == 0 ? "" : ",\n", i, "é", speed);
    }
    write(name, R"({"schema": 1, "results": [)" + rows + "]}");
  }

  void shard(int code, const std::string& name, const std::string& speeds) const {
    expect(code, fmt::format("./bench.sh {} | tokgate check - --baseline b --where label={} "
                             "--report json=out/{}/report.json "
                             "--report codequality=out/{}/other.json",
                             speeds, name, name, name));
  }

  const std::string in_github =
      "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary GITHUB_OUTPUT=outputs ";
};

TEST_F(Reports, NoKindLetsALogCommandARunnerOrATerminal) {
  // As failures, and as cases that are missing, whose names also appear in advice and commands.
  expect(0,
         "tokgate record awkward.json --baseline b && sed s/100}/50}/ awkward.json >slow && sed "
         "'s/label\": \"/&new /' slow >other");
  for (const ReportKind& kind : report_kinds) {
    for (const std::string run : {"slow", "other"}) {
      const std::string text =
          expect(1, fmt::format("tokgate check {} --baseline b --report {}", run, kind.name));
      EXPECT_THAT(matches(text, R"((^\s*::|##\[|[\x00-\x09\x0b-\x1f]))"), testing::IsEmpty())
          << kind.name;
      EXPECT_THAT(text, HasSubstr("größe")) << kind.name;
      if (kind.name != "markdown") continue;
      EXPECT_THAT(matches(text, R"((^\s*/))"), testing::IsEmpty());
    }
  }
}

TEST_F(Reports, AnErrorReplacesAnOldPassInEveryKind) {
  for (const ReportKind& kind : report_kinds) {
    write("old", "pass");
    expect(2, fmt::format("tokgate check absent.log --report {}=old", kind.name));
    EXPECT_THAT(sdk::lowercase(read("old")), AllOf(HasSubstr("error"), HasSubstr("absent.log")))
        << kind.name;
  }
}

TEST_F(Reports, NoCellIsAFormulaAndFiguresStayNumbers) {
  const std::string csv =
      expect(1, "sed s/100}/50}/ awkward.json | tokgate compare awkward.json - --report csv");
  EXPECT_THAT(csv, AllOf(HasSubstr(R"('=SUM(A1);'+1,""2""")"), HasSubstr(",100,50,-0.5,")));
  EXPECT_EQ(matches(csv, "(^fail,fail,true,)").size(), 6);
}

TEST_F(Reports, TestNamesAndFingerprintsDependOnNeitherFiguresNorOtherCases) {
  expect(0, "./bench.sh 100 50 | tokgate record - --baseline b");
  for (const auto& [kind, pattern] :
       {std::pair("junit", R"re((classname="tokgate: a.*?name=".*?"))re"),
        std::pair("codequality", R"re(FAIL (?:label=)?a.*"fingerprint": "(\w+)")re")}) {
    const std::string check = fmt::format(" | tokgate check - --baseline b --report {}", kind);
    const std::vector<std::string> first = matches(expect(1, "./bench.sh 80 40" + check), pattern);
    EXPECT_EQ(first.size(), 1);
    EXPECT_EQ(first, matches(expect(1, "./bench.sh 70" + check + " --where label=a"), pattern));
  }
}

TEST_F(Reports, PathsForAPlatformStartAtTheTopOfTheRepository) {
  for (const std::string path : {"./sglang-joined.txt", "$PWD/sglang-joined.txt"}) {
    EXPECT_THAT(expect(1, "tokgate check " + path + " --no-baseline --report codequality"),
                HasSubstr(R"("path": "sglang-joined.txt", "lines": {"begin": 9})"));
  }
  expect(0, "git init -q && mkdir sub && cp sglang-joined.txt sub/a.log");
  EXPECT_THAT(expect(1, "cd sub && " + in_github +
                            "tokgate check a.log --no-baseline --report codequality"),
              AllOf(HasSubstr(R"("path": "sub/a.log")"), HasSubstr("file=sub/a.log,")));
}

TEST_F(Reports, ThousandsOfFailuresFitEachLimit) {
  write_many("base", 4000, 100);
  write_many("slow", 4000, 50);
  for (const std::size_t used : {0U, 1'040'000U, 1'048'500U, 1'048'576U}) {
    write("summary", std::string(used, 'x'));
    const Outcome outcome = run(in_github + "tokgate compare base slow --report markdown");
    EXPECT_LT(outcome.out.size(), 65'536);
    EXPECT_THAT(outcome.out,
                AllOf(testing::StartsWith("## ❌ tokgate: FAIL"), HasSubstr("more didn't fit")));
    EXPECT_EQ(matches(outcome.out, "(<details)").size(),
              matches(outcome.out, "(</details>)").size());
    EXPECT_EQ(matches(outcome.err, "(^::error )").size(), 10);
    EXPECT_THAT(outcome.err, testing::EndsWith("And 3991 more: see the job's summary.\n"));
    const std::string summary = read("summary");
    EXPECT_LE(summary.size(), 1U << 20);
    EXPECT_EQ(summary, well_formed(summary));
    EXPECT_EQ(sdk::contains(summary, "tokgate: FAIL"), used < 1U << 20);
  }
}

TEST_F(Reports, GithubGetsOutputsForEveryVerdictUnlessItIsTurnedOff) {
  expect(0, "./bench.sh 100 >base; ./bench.sh 80 >'a,b:c%'");
  expect(0, in_github + "tokgate compare base ./base --no-github");
  expect(2, in_github + "tokgate compare base absent --no-github");
  expect(0, in_github + "tokgate show base; test ! -e summary && test ! -e outputs");
  EXPECT_THAT(expect(1, in_github + "tokgate compare base 'a,b:c%'"),
              AllOf(HasSubstr("file=a%2Cb%3Ac%25,line=1::"), HasSubstr("(-20.0%25)")));
  EXPECT_THAT(expect(2, in_github + "tokgate compare base --bad-flag"),
              HasSubstr("::error title="));
  EXPECT_THAT(matches(read("outputs"), "^((?:verdict|fail)=.*)"),
              testing::ElementsAre("verdict=fail", "fail=1", "verdict=error", "fail=0"));
  EXPECT_THAT(expect(1, in_github + "GITHUB_OUTPUT=. tokgate compare base 'a,b:c%'"),
              HasSubstr("warning: .:"));
}

TEST_F(Reports, AnnotationsStayOutOfAReportOnStandardOutput) {
  const std::string command = "tokgate check sglang-joined.txt --no-baseline --report json";
  const std::string plain = run(command).out;
  EXPECT_EQ(run(in_github + command).out, plain);
  EXPECT_EQ(run(in_github + command + " 2>&1").out, plain);
}

TEST_F(Reports, OnlyAPassWithWarningsGetsTheWarnExitCode) {
  expect(0, "./bench.sh 100 | tokgate record - --baseline b");
  for (const auto& [speeds, code] : {std::pair("100", 0), {"100 50", 7}, {"80 50", 1}, {"", 2}})
    expect(code,
           fmt::format("./bench.sh {} | tokgate check - --baseline b --warn-exit-code 7", speeds));
  expect(2, "./bench.sh 100 | tokgate check - --baseline b --warn-exit-code 256");
}

TEST_F(Reports, CurvesAreFoundInTitlesInDimensionsAndInsideRuns) {
  std::string log;
  for (const auto& [load, text] : {std::pair(1, 900), {2, 900}, {4, 0}}) {
    log += fmt::format(
        "load/c{}: Successful requests: 9 |Total generated tokens: 900 |Total generated tokens "
        "(retokenized): {} |Output token throughput (tok/s): {}.00 |\n",
        load, text, 10 * load);
  }
  write("sweep.log", log);
  const std::string page = expect(0, "tokgate show sweep.log --report html");
  EXPECT_THAT(page, AllOf(HasSubstr("1 of 3 cases invalid"), HasSubstr("load/c*"),
                          HasSubstr("40 tok/s is invalid")));
  EXPECT_EQ(matches(page, "(class=\"cross\")").size(), 2);
  write("depth.md",
        "| model | fa | test | t/s |\n|-|-|-|-|\n| m | 0 | tg8 | 9 |\n| m | 1 | tg8 | 9 |\n| m | 1 "
        "| tg8 @ d512 | 8 |\n");
  EXPECT_THAT(matches(expect(0, "tokgate show depth.md --report html"), "<figcaption>(.*?)<"),
              testing::ElementsAre("llama-bench over depth"));
  write(
      "curve.json",
      R"({"schema": 1, "results": [{"dimensions": {"label": "a"}, "metrics": {"decode_tps": {"value": 8}},
      "curves": [{"metric": "decode_tps", "axis": "depth", "x": [1, 2, 3], "y": [9, 8, 7]}]}]})");
  EXPECT_THAT(expect(0, "tokgate show curve.json --report html"),
              HasSubstr("decode_tps (tok/s) over depth"));
  expect(2, "tokgate show curve.json --report junit");
}

TEST_F(Reports, WhatIsCutFromAPageIsNeverTheWorst) {
  for (const bool slow : {false, true}) {
    std::string table = "| model | test | t/s |\n|-|-|-|\n";
    for (int i = 100; i < 400; ++i)
      table += fmt::format("| m{0} | tg8 | 9 |\n| m{0} | tg8 @ d512 | {1} |\n", i,
                           slow && i == 399 ? 4 : 8);
    write(slow ? "slow" : "base", table);
  }
  EXPECT_THAT(std::string(sdk::before(
                  sdk::after(expect(1, "tokgate compare base slow --report html"), "<figure>"),
                  "</figure>")),
              AllOf(HasSubstr("m399"), HasSubstr("1 case failed")));
  expect(0,
         "for s in $(yes 100 | head -60) 103 103 103 50 50 50; do ./bench.sh $s | tokgate record - "
         "--baseline b; done");
  EXPECT_THAT(
      matches(expect(0, "tokgate history --baseline b --report html"), "class=\"flag.*?>(.*?)<"),
      testing::ElementsAre("-51.5%"));
}

TEST_F(Reports, HistoryIsDrawnWithItsNoiseAndItsChanges) {
  expect(0,
         "for s in 100 101 99 100 101 99 90 91 89 90; do ./bench.sh $s | tokgate record - "
         "--baseline b; done");
  for (const char* command : {"tokgate history", "./bench.sh 99 | tokgate check -"}) {
    const std::string page = expect(0, fmt::format("{} --baseline b --report html", command));
    EXPECT_EQ(matches(page, "(class=\"band\")").size(), 2) << command;
    EXPECT_THAT(page, AllOf(HasSubstr("class=\"shift bad\""), HasSubstr("at record 7"))) << command;
  }
}

TEST_F(Reports, ASavedReportGivesTheSameReportsAsItsRun) {
  expect(0, "tokgate record awkward.json tabbyapi.txt --baseline b");
  const std::string kinds =
      " --report junit=$1.xml --report codequality=$1.json --report csv=$1.csv";
  expect(1,
         "sed 's/100}/50}/; s/first/last/' awkward.json >slow; set -- run; tokgate check slow "
         "tabbyapi.txt sglang-joined.txt "
         "--baseline b --report json=saved" +
             kinds);
  expect(1, "set -- merged; tokgate report saved --expect 1" + kinds);
  for (const std::string suffix : {".xml", ".json", ".csv"}) {
    const auto lines = [&](const std::string& name) {
      std::string text = read(name + suffix);
      RE2::Replace(&text, "1 report, ", "");
      const std::vector<std::string> all = matches(text, "^(.+?),?$");
      return std::multiset(all.begin(), all.end());
    };
    EXPECT_EQ(lines("merged"), lines("run"));
  }
}

TEST_F(Reports, NothingStandsInForADeadShard) {
  expect(0, "./bench.sh 100 50 | tokgate record - --baseline b");
  shard(0, "a", "100");
  const std::string merge = "tokgate report --expect 2 --report json=out/merged.json ";
  for (const char* reports :
       {"out", "out out/a/report.json", "out/a out/b/report.json", "out/a out/a/other.json"})
    expect(2, merge + reports);
  EXPECT_THAT(expect(2, "cp out/a/report.json copy; " + merge + "out copy"),
              HasSubstr("the same report"));
  shard(0, "b", "100 50");
  expect(0, merge + "out");
  expect(2, "tokgate report out --expect 3");
  EXPECT_THAT(expect(0, "tokgate report out --expect 1"), HasSubstr("would go unnoticed"));
  expect(2, "tokgate report out");
  shard(1, "b", "100 40");
  expect(1, merge + "out");
  EXPECT_THAT(expect(2, "tokgate report out --expect 3"), HasSubstr("50 -> 40"));
  for (const char* damage : {"head -n 9", R"(sed 's/"verdict": "fail/"verdict": "pass/')",
                             R"(sed 's/"schema": 1/"schema": 2/')"})
    EXPECT_THAT(expect(2, fmt::format("{} out/b/report.json >bad; {} out/a bad", damage, merge)),
                HasSubstr("error: bad:"));
}

TEST_F(Reports, OneCaseOnTwoMachinesStaysTwo) {
  expect(0,
         "./bench.sh 100 >base; for s in 80 99; do ./bench.sh $s | tokgate compare base - --report "
         "json=$s/r.json; done");
  EXPECT_THAT(expect(1, "tokgate report 80 99 --expect 2"),
              AllOf(HasSubstr("1 failed, 1 passed"), HasSubstr("a, shard=80")));
}

}  // namespace
}  // namespace tokgate::test::reports_test
