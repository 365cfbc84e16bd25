// Tables, and reports that lead with the point.
#include <fmt/format.h>

#include "e2e/program.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::tables_test {
namespace {

using testing::ContainsRegex;

std::size_t occurrences(std::string_view text, std::string_view part) {
  return sdk::split(text, part).size() - 1;
}

class Tabulating : public ProgramTest {
 protected:
  static std::string bench(const std::string& title, const std::string& flags, double prefill,
                           double decode) {
    return fmt::format(
        "{}\nllama-bench -m m.gguf -ngl 99 {}\n| model | test | t/s |\n|-|-|-|\n| m | pp512 | {} ± "
        "1.0 |\n| m | tg128 | {} ± 0.2 |\n\n",
        title, flags, prefill, decode);
  }
};

TEST_F(Tabulating, CasesSortNaturallyInEveryView) {
  expect(0, "./sweep.sh 1 1 128 16 2 1 0.5 0.25 >run; tokgate record run --baseline b");
  for (const char* command : {"show run", "show run --report markdown", "show run --report csv",
                              "compare run run", "baseline list --baseline b"})
    EXPECT_THAT(
        unwrapped(expect(0, std::string("tokgate ") + command)),
        ContainsRegex("0\\.25.*0\\.5.*[ =`\"]1[ ,`\"].*[ =`\"]2[ ,`\"].*[ =`\"]16[ ,`\"].*128"))
        << command;
}

TEST_F(Tabulating, NumberedTitlesGiveWayToTheFlagsThatDiffer) {
  write("log", bench("#1. Test", "-t 8", 500, 30) + bench("#2. Test", "-t 8 -fa 1", 600, 33) +
                   bench("#3. Test", "-t 4", 300, 20));
  EXPECT_THAT(expect(0, "tokgate show log --report markdown"),
              HasSubstr("| `#2. -t 8 -fa 1` | 600.0 ± 1.0 | 33.00 ± 0.20 |"));
  EXPECT_THAT(expect(0, "tokgate compare log log --verbose"),
              AllOf(HasSubstr("#3. -t 4, test=tg128"), Not(HasSubstr("Test"))));
  EXPECT_EQ(occurrences(expect(0, "tokgate show log --report csv"), "\n"), 7U);
}

TEST_F(Tabulating, RankingKeepsUnlikeWorkApartAndShowsTheOtherMetric) {
  const std::string text = expect(0, "tokgate show tuning.txt --rank decode_tps");
  EXPECT_THAT(text,
              AllOf(HasSubstr("format=llama-bench, test=tg128"), HasSubstr("format=llama-timings"),
                    ContainsRegex("32.50 ± 0.10 [^\n]* 410.2")));
  EXPECT_EQ(occurrences(text, "\n1 "), occurrences(text, "best first"));
}

TEST_F(Tabulating, ARankingMixesNoSizesTestsOrInvalidFigures) {
  const auto ranked = [&](const std::vector<std::string>& results) {
    write("run", R"({"schema": 1, "results": [)" + sdk::join(results, ",\n") + "]}");
    return expect(0, "tokgate show run --rank decode_tps");
  };
  const auto result = [](const char* label, const char* test, const char* metric, int value,
                         const std::string& metrics = "", const char* keys = "") {
    return fmt::format(
        R"({{{}"dimensions": {{"label": "{}", "test": "{}"}}, "metrics": {{{}"{}": {{"value": {}}}}}}})",
        keys, label, test, metrics, metric, value);
  };
  const auto sized = [&](const char* label, int tokens) {
    return result(label, "tg", "decode_tps", 50,
                  fmt::format(R"("prompt_tokens_per_request": {{"value": {}}}, )", tokens));
  };
  EXPECT_EQ(occurrences(ranked({sized("a", 500), sized("b", 510), sized("c", 8000)}), "best first"),
            2U);
  EXPECT_THAT(
      ranked({result("a", "tg", "decode_tps", 50), result("b", "tg", "decode_tps", 60),
              result("a", "pp64", "prefill_tps", 444), result("a", "pp512", "prefill_tps", 777),
              result("b", "pp512", "prefill_tps", 999, "", R"("invalid": "no text", )")}),
      AllOf(HasSubstr("777"), Not(HasSubstr("444")), Not(HasSubstr("999"))));
}

TEST_F(Tabulating, ColumnsTellNoiseFromChangeAndLeaveInvalidRunsOut) {
  write("log", bench("old:", "", 500, 30) + bench("young:", "", 500.5, 36));
  const std::string text = expect(0, "tokgate show log --columns label");
  EXPECT_THAT(text, AllOf(ContainsRegex("~ \\+0.1% ± "), ContainsRegex("[^~] \\+20.0% ± ")));
  expect(
      0,
      R"(./sweep.sh 1 1 1 4 >a; MODEL=rock ./sweep.sh 1 2 1 4 | sed '3s/{"dim/{"invalid": "no text", "dim/' >b)");
  EXPECT_THAT(expect(0, "tokgate show a b --columns model --metric output_tps"),
              AllOf(ContainsRegex("geomean +100.0 +200.0 +\\+100.0%"), ContainsRegex("400 ✕ +rock"),
                    HasSubstr("of the 1 row")));
  EXPECT_THAT(expect(2, "tokgate show a --columns concurency"),
              HasSubstr("did you mean 'concurrency'"));
  EXPECT_THAT(expect(2, "tokgate show a --metric outpt_tps"),
              HasSubstr("did you mean 'output_tps'"));
}

TEST_F(Tabulating, ThreeRunsStandInTheOrderGivenAndGetNoVerdict) {
  expect(0, "./bench.sh 100 10 >z; ./bench.sh 50 5 >y; ./bench.sh 200 20 >x");
  EXPECT_THAT(expect(0, "tokgate compare z y x"),
              AllOf(ContainsRegex("geomean +31.62 +15.81 +-50.0% +63.25 +\\+100.0%"),
                    HasSubstr("no verdict")));
  EXPECT_THAT(expect(0, "tokgate compare z y x --report csv"),
              HasSubstr("\"a\",100,50,-0.5,200,1\n"));
  expect(2, "tokgate compare z y x --report junit");
  expect(2, "tokgate compare z y x --same-output");
}

TEST_F(Tabulating, CasesThatShareNoDimensionAreStillToldApart) {
  std::string results;
  for (int i = 0; i < 300; ++i)
    results += fmt::format(
        R"({}{{"dimensions": {{"knob{}": "on"}}, "metrics": {{"decode_tps": {{"value": {}}}}}}})",
        i == 0 ? "" : ",", i, 1000 + i);
  write("run", R"({"schema": 1, "results": [)" + results + "]}");
  const std::string text = unwrapped(expect(0, "tokgate show run"));
  for (int i = 0; i < 300; ++i)
    EXPECT_THAT(text, HasSubstr(fmt::format(" knob{}=on {}", i, 1000 + i)));
}

TEST_F(Tabulating, AWideTableLosesNoColumn) {
  const std::string text = expect(
      0, "./sweep.sh 1 1 $(seq 30) | tokgate show - --columns concurrency --metric ttft_ms.p99");
  EXPECT_THAT(text, AllOf(HasSubstr("+100.0%"), HasSubstr("30 change"), HasSubstr("+2900%")));
}

TEST_F(Tabulating, ALogsTextStaysTextInEveryTable) {
  for (const std::string view : {"", " --columns label", " --rank decode_tps"}) {
    EXPECT_THAT(expect(0, "tokgate show awkward.json --report html" + view),
                AllOf(Not(HasSubstr("<img")), Not(HasSubstr("<b>"))));
    EXPECT_THAT(expect(0, "tokgate show awkward.json --report csv" + view),
                Not(ContainsRegex("(^|[,\n])\"[=+@-]")));
  }
}

TEST_F(Tabulating, ASweepsReportOpensWithAGridAndTellsOneEffectOnce) {
  expect(0, "./sweep.sh 20 >base; ./sweep.sh 20 0.8 >slow; ./sweep.sh 20 0.99 >fine");
  for (const std::string kind : {"text", "markdown"}) {
    const std::string text = expect(1, "tokgate compare base slow --report " + kind);
    EXPECT_THAT(std::string(sdk::before(text, "beyond")), ContainsRegex("overall.*-20.0%")) << kind;
    EXPECT_EQ(occurrences(unwrapped(text), "the limit alone decides"), 1U) << kind;
    EXPECT_EQ(occurrences(text, "Also: "), 7U) << kind;
  }
  EXPECT_THAT(std::string(sdk::before(expect(0, "tokgate compare base fine --report markdown"),
                                      "<details")),
              HasSubstr("792 (-1.0%)"));
}

TEST_F(Tabulating, AMergedPageDrawsTheCurveAcrossItsShards) {
  expect(
      0,
      "./sweep.sh 20 >run; tokgate record run --baseline b; mkdir shards; for c in '?' '?\?'; do "
      "tokgate check run --baseline b --where \"concurrency=$c\" --report json=shards/${#c}.json; "
      "done");
  EXPECT_THAT(expect(0, "tokgate report shards --expect 2 --report html"),
              AllOf(HasSubstr("output_tps (tok/s) over concurrency"), HasSubstr("100 tok/s at 1"),
                    HasSubstr("800 tok/s at 64")));
}

TEST_F(Tabulating, ARenamedModelGetsOneCommandThatWorks) {
  expect(0, "./sweep.sh 20 | tokgate record - --baseline b; MODEL=rock ./sweep.sh 20 >run");
  const std::string command =
      "tokgate baseline rename --baseline b --where model=pebble --to model=rock";
  for (const std::string kind : {"text", "markdown"}) {
    const std::string text = expect(1, "tokgate check run --baseline b --report " + kind);
    EXPECT_THAT(text, HasSubstr(command));
    EXPECT_EQ(occurrences(text, "baseline rename"), 1U) << text;
  }
  expect(0, command + " && tokgate check run --baseline b");
}

TEST_F(Tabulating, AServersLogSaysWhenItsRequestsOverlapped) {
  const auto launch = [](int task) {
    return fmt::format("slot launch_slot_: id 0 | task {} | processing task\n", task);
  };
  const auto end = [](int task) {
    return fmt::format(
        "slot print_timing: id 0 | task {} | \nprompt eval time = 50.00 ms / 50 tokens ( 1.00 ms "
        "per token, 1000.00 tokens per second)\n"
        " eval time = 100.00 ms / 10 tokens ( 10.00 ms per token, 100.00 tokens per second)\n "
        "total time = 150.00 ms / 60 tokens\n",
        task);
  };
  write("apart", launch(1) + end(1) + launch(2) + end(2));
  write("together", launch(1) + launch(2) + end(1) + end(2));
  for (const std::string command : {"tokgate show ", "tokgate compare apart "}) {
    EXPECT_THAT(unwrapped(expect(0, command + "together")),
                HasSubstr("its rates are for each request"));
    EXPECT_THAT(expect(0, command + "apart"), Not(HasSubstr("overlapped")));
  }
}

}  // namespace
}  // namespace tokgate::test::tables_test
