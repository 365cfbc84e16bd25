// What the real program does to files and streams.
#include "e2e/program.hpp"

#include "base/wording.hpp"
#include "report/common/page.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::program_test {
namespace {

class Program : public ProgramTest {
 protected:
  void write_run(const std::string& name, const std::vector<std::string>& labels, int speed) const {
    std::vector<std::string> results;
    results.reserve(labels.size());
    for (const std::string& label : labels) {
      results.push_back(R"({"dimensions": {"label": ")" + label +
                        R"("}, "metrics": {"decode_tps": {"value": )" + std::to_string(speed) +
                        "}}}");
    }
    write(name, R"({"schema": 1, "results": [)" + sdk::join(results, ",") + "]}");
  }

  static std::string suggested_command(const std::string& report) {
    const std::string start = "tokgate baseline retire ";
    return start + std::string(sdk::before(sdk::after(report, start), " b/0000"));
  }
};

TEST_F(Program, PathFileNamesOnlyANewRecord) {
  const std::string record = "tokgate record tabbyapi.txt --baseline b --commit 1 --path-file path";
  expect(0, record);
  EXPECT_EQ(read("path"), expect(0, "ls b/*.json"));
  expect(0, record);
  EXPECT_EQ(read("path"), "");
}

TEST_F(Program, AnOptionOfOtherCommandsNamesThem) {
  EXPECT_THAT(unwrapped(expect(2, "tokgate check tabbyapi.txt --accept why")),
              HasSubstr("These commands have it: record, run"));
}

TEST_F(Program, EveryCommandHasHelpWhoseExamplesRun) {
  write("bench.log", replaced(data("tuning.txt"), "moe 30B", "llama 7B"));
  write("notes.md",
        replaced(replaced(data("tabbyapi.txt"), "FP16 cache", "main"), "Q8 cache", "PR"));
  expect(0,
         "for i in 1 2 3; do cp bench.log v$i.log; done; for c in v1.0 v1.1; do tokgate record "
         "bench.log --baseline baselines/releases --commit $c; done");
  expect(0, "cp bench.log before.log; cp bench.log after.log; mkdir my-plugins");
  expect(0,
         "printf '#!/bin/sh\\ncat bench.log' >bench.sh; mkdir main mine; cp bench.sh "
         "main/llama-bench; cp bench.sh mine/llama-bench");
  expect(0,
         "for i in 1 2 3 4 5; do cp bench.log run-$i.log; done; tokgate check bench.log "
         "--no-baseline --report json=gate.json");
  expect(0,
         "for i in 1 2; do tokgate check bench.log --no-baseline --set shard=$i --report "
         "json=reports/$i.json; done");
  for (const std::string command : {"init",
                                    "report",
                                    "generate",
                                    "show",
                                    "record",
                                    "check",
                                    "ci",
                                    "compare",
                                    "run",
                                    "ab",
                                    "bisect",
                                    "cache clear",
                                    "history",
                                    "policy suggest",
                                    "policy check",
                                    "policy explain",
                                    "baseline list",
                                    "baseline show",
                                    "baseline prune",
                                    "baseline retire",
                                    "record",
                                    "baseline rename",
                                    "plugin list",
                                    "plugin new",
                                    "plugin verify"}) {
    EXPECT_THAT(expect(0, "tokgate --help"), HasSubstr("  " + command + " "));
    const std::string help = expect(0, "tokgate " + command + " --help");
    int examples = 0;
    for (const std::string_view line : sdk::split(sdk::after(help, "Examples:"), "\n")) {
      if (line.starts_with('#')) continue;
      expect(0, std::string(line));
      ++examples;
    }
    EXPECT_GT(examples, 0) << command;
    if (command == "init")
      expect(
          0,
          R"(echo 'benchmarks: [{name: all, run: ./bench.sh}]' >>tokgate.yaml; git init -q && git add . &&
        git commit -qm Gate && git tag v1.0 && git commit -q --allow-empty -m Later)");
  }
  EXPECT_THAT(expect(0, "tokgate --version"),
              testing::MatchesRegex("tokgate [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Program, AnInstallationCanBeMovedAndLinkedTo) {
  expect(0, shell_quoted(CMAKE_PROGRAM) + " --install " + shell_quoted(BINARY_DIR) +
                " --prefix first && mv first 'new place' && ln -s 'new place/bin/tokgate' link");
  EXPECT_THAT(expect(0, "./link plugin list --json"),
              HasSubstr("new place/lib/tokgate/plugins/sglang.so"));
  expect(0, "./link check tabbyapi.txt --no-baseline --policy quiet-gpu");
  expect(2,
         "mv 'new place/lib/tokgate/plugins/tabbyapi.so' . && TOKGATE_PLUGIN_PATH=: ./link show "
         "tabbyapi.txt");
  expect(0, "TOKGATE_PLUGIN_PATH=. ./link show tabbyapi.txt");
}

TEST_F(Program, AnyErrorOverwritesTheReports) {
  for (const std::string fault :
       {"absent.log", "tabbyapi.txt --baseline absent", "tabbyapi.txt --policy absent",
        "tabbyapi.txt --basline b", "tabbyapi.txt"}) {
    write("r.json", R"({"verdict": "pass"})");
    write("r.txt", "PASS");
    expect(2, "tokgate check " + fault + " --report json=r.json --report=text=r.txt");
    EXPECT_THAT(read("r.json"), HasSubstr(R"("verdict": "error")")) << fault;
    EXPECT_THAT(read("r.txt"), AllOf(HasSubstr("error: "), Not(HasSubstr("PASS")))) << fault;
  }
}

TEST_F(Program, AReportNeverSpoilsAnInputOrABaseline) {
  for (const std::string target : {"json=./tabbyapi.txt", "text=by-seed.yaml"}) {
    expect(2, "tokgate check tabbyapi.txt --no-baseline --policy by-seed.yaml --report " + target);
  }
  expect(2,
         "tokgate record tabbyapi.txt --baseline b; tokgate check tabbyapi.txt --baseline b "
         "--report json=b/r.json");
  expect(0, "tokgate check tabbyapi.txt --baseline b");
  EXPECT_EQ(read("tabbyapi.txt"), data("tabbyapi.txt"));
  EXPECT_EQ(read("by-seed.yaml"), data("by-seed.yaml"));
}

TEST_F(Program, ColoursOnlyWhenAskedOrOnATerminal) {
  EXPECT_THAT(expect(1, "tokgate check sglang-joined.txt"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(
      expect(1, "NO_COLOR=1 tokgate check sglang-joined.txt --color always --report text=r.txt"),
      HasSubstr("\x1b[1;31mFAIL"));
  EXPECT_THAT(read("r.txt"), Not(HasSubstr("\x1b")));
}

const std::vector<std::string> awkward{"::error::forged",
                                       "x ##[error]forged",
                                       R"(bell\u0007 \u001b[31m red)",
                                       R"(two\n::lines)",
                                       "it's $(touch hacked) `x`",
                                       std::string(150, 'w'),
                                       std::string(120, ':'),
                                       replaced(std::string(30, 'x'), "x", "模型")};

TEST_F(Program, TextFromALogStaysTextAndFitsThePage) {
  write_run("a.json", awkward, 100);
  write_run("b.json", awkward, 50);
  write_run("c.json", {"other"}, 50);
  expect(0, "tokgate record a.json --baseline b");
  const std::string text = expect(1, "tokgate check b.json --baseline b") +
                           expect(1, "tokgate check c.json --baseline b") +
                           expect(0, "tokgate show a.json --verbose") +
                           expect(0, "tokgate show a.json --rank decode_tps");
  for (const std::string_view line : sdk::split(text, "\n")) {
    EXPECT_LE(width_of(line), page_width) << line;
    EXPECT_FALSE(line.starts_with("::")) << line;
  }
  EXPECT_EQ(text.find_first_of("\a\x1b"), std::string::npos);
  EXPECT_THAT(text + expect(1, "tokgate check b.json --baseline b --report json"),
              Not(HasSubstr("##[")));
}

TEST_F(Program, TheSuggestedCommandRetiresExactlyTheMissingCase) {
  std::vector<std::string> labels = awkward;
  labels.insert(labels.end(), {"a*", "ab", std::string(70, 'w') + "x" + std::string(79, 'w')});
  for (const std::string& gone : labels) {
    if (gone == "a*") continue;
    std::vector<std::string> rest = labels;
    std::erase(rest, gone);
    write_run("all.json", labels, 9);
    write_run("rest.json", rest, 9);
    const std::string report = expect(
        1,
        "rm -rf b; tokgate record all.json --baseline b && tokgate check rest.json --baseline b");
    EXPECT_THAT(expect(0, suggested_command(report)), HasSubstr("Retired 1 case ")) << gone;
    EXPECT_THAT(expect(0, "tokgate check rest.json --baseline b"), testing::StartsWith("PASS"));
  }
  expect(1, "test -e hacked");
}

TEST_F(Program, RetiringOnOneMachineSparesTheOthersAndWhatWasJustAdded) {
  const auto log = [](const std::string& gpu, const std::string& more) {
    return "Device 0: " + gpu +
           ", VMM: yes\n| model | test | t/s |\n|-|-|-|\n| m | pp8 | 9.00 |\n" + more;
  };
  write("small", log("L4", "| m | tg8 | 9.00 |\n"));
  write("large", log("H100", "| m | tg8 | 9.00 |\n"));
  write("swept", log("L4",
                     "| model | fa | test | t/s |\n|-|-|-|-|\n| m | 0 | tg8 | 9.00 |\n| m | 1 | "
                     "tg8 | 9.00 |\n"));
  const std::string report = expect(1,
                                    "tokgate record small --baseline b && tokgate record large "
                                    "--baseline b && tokgate check swept --baseline b");
  expect(0, "tokgate record swept --baseline b && " + suggested_command(report));
  for (const std::string run : {"swept", "large"}) {
    EXPECT_THAT(expect(0, "tokgate check " + run + " --baseline b"), testing::StartsWith("PASS"));
  }
}

TEST_F(Program, AMetricThatOnlyTheBaselineDeclaresIsKnown) {
  write("tokgate.yaml",
        "version: 1\nextends: default\nbaseline: b\nrules: [{metric: joules, max_worse: 5%}]");
  write(
      "power.json",
      R"({"schema": 1, "results": [{"dimensions": {}, "metrics": {"joules": {"value": 5, "better": "lower"}}}]})");
  expect(2, "tokgate record tabbyapi.txt");
  expect(0, "tokgate record power.json && tokgate record tabbyapi.txt");
  expect(0, "tokgate check tabbyapi.txt --where format=tabbyapi");
  expect(1, "sed s/5/6/ power.json | tokgate check - tabbyapi.txt");
}

TEST_F(Program, SecretsStayOutOfBaselines) {
  write("run.log", replaced(data("tuning.txt"), "-ngl 99 -ot exps=CPU",
                            "--api-key hunter2 -ngl 99 --rpc https://me:hunter2@host"));
  const std::string stored = expect(0, "tokgate record run.log --baseline b && cat b/*");
  EXPECT_THAT(stored, AllOf(HasSubstr("-ngl 99"), Not(HasSubstr("hunter2")),
                            Not(HasSubstr("paging")), Not(HasSubstr(folder()))));
}

TEST_F(Program, TheOrderOfFilesChangesNoFigure) {
  for (const int speed : {97, 100, 104}) write_run(std::to_string(speed), {"a"}, speed);
  const auto interval = [&](const std::string& files) {
    const std::string report =
        expect(0, "rm -rf b; tokgate record " + files +
                      " --baseline b && tokgate check 100 97 --baseline b --report json");
    return std::string(sdk::before(sdk::after(report, "\"findings\""), "\"source\""));
  };
  EXPECT_THAT(interval("97 100 104"), HasSubstr("\"noise\": \"runs\""));
  EXPECT_EQ(interval("97 100 104"), interval("104 97 100 97"));
}

}  // namespace
}  // namespace tokgate::test::program_test
