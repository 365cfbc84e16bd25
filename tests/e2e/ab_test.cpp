#include <fmt/format.h>

#include "e2e/program.hpp"

namespace tokgate::test::ab_test {
namespace {

class Ab : public ProgramTest {
 protected:
  std::string ab(int code, const std::string& base, const std::string& current,
                 const std::string& flags = "") const {
    return expect(code, "mkdir -p tmp && TMPDIR=tmp tokgate ab --base '" + base + "' --new '" +
                            current + "' " + flags);
  }

  /// How often commands have run `echo >>calls` since this was last asked.
  std::size_t take_calls() const {
    const std::size_t calls = read("calls").size();
    expect(0, "rm calls");
    return calls;
  }

  /// The process whose id is in the file `child` has ended. One that nobody has reaped yet counts.
  void expect_child_gone() const {
    expect(0, "test -s child && ! ps -o stat= -p $(cat child) | grep -v Z");
  }
};

const std::string steady = "./bench.sh 100";
const std::string counted = "echo >>calls; " + steady;
// Its speed is 80 and 120 in turns.
const std::string unsteady = "echo >>calls; ./bench.sh $((80 + $(wc -l <calls) % 2 * 40))";
const std::string hanging = "sleep 200 & echo $! >child; wait";

TEST_F(Ab, FailsInThreeRoundsAndPassesInSixWithoutNoise) {
  EXPECT_THAT(ab(0, counted, "./bench.sh 98"), HasSubstr("Decided after 6 rounds"));
  EXPECT_EQ(take_calls(), 6U);
  EXPECT_THAT(ab(0, counted, counted, "--max-rounds 5"),
              HasSubstr("WARN  could not rule out a fault"));
  EXPECT_EQ(take_calls(), 10U);
  EXPECT_EQ(expect(0, "ls tmp"), "");
  EXPECT_THAT(ab(1, counted, "./bench.sh 90 >&2", "--report json"),
              AllOf(HasSubstr(R"("rounds": 3,)"), HasSubstr(R"("noise": "rounds")"),
                    HasSubstr("round 3 of 30: decode_tps -10.0% (-10.0% to -10.0%)")));
  EXPECT_EQ(take_calls(), 3U);
}

TEST_F(Ab, KeepsTheCiJobsCredentialsFromItsCommands) {
  const std::string telling = "'echo $TOKGATE_TOKEN$TOKGATE_REMOTE$OTHER >>seen; " + steady + "'";
  expect(0, "TOKGATE_TOKEN=a TOKGATE_REMOTE=b OTHER=c tokgate ab --base " + telling + " --new " +
                telling);
  EXPECT_EQ(expect(0, "sort -u seen"), "c\n");
}

TEST_F(Ab, KeptLogsCompareWithoutTheirWarmUps) {
  ab(0, steady, "test -e warm && ./bench.sh 100 || ./bench.sh 5; touch warm",
     "--warmup 1 --keep logs");
  expect(0, "tokgate compare logs/base logs/new && test -d logs/warmup/new");
}

TEST_F(Ab, SaysWhatItCouldNotRuleOut) {
  EXPECT_THAT(ab(0, steady, unsteady, "--max-rounds 6"),
              HasSubstr("WARN  could not rule out a regression of decode_tps"));
  EXPECT_THAT(unwrapped(ab(2, "./bench.sh 115", unsteady, "--max-rounds 6")),
              HasSubstr("beyond twice the limit"));
  write("strict.yaml", "version: 1\nextends: default\non_inconclusive: fail\n");
  EXPECT_THAT(ab(1, "./bench.sh 110", unsteady, "--max-rounds 6 --policy strict.yaml"),
              HasSubstr("INCONCLUSIVE"));
}

TEST_F(Ab, TheSeedFixesARandomOrderAndWarmUpsComeFirst) {
  const auto order = [&](int seed) {
    expect(0, "rm -f order calls");
    ab(0, "printf b >>order; " + steady, "printf n >>order; " + unsteady,
       "--max-rounds 16 --warmup 2 --seed " + std::to_string(seed));
    return read("order");
  };
  const std::string first = order(1);
  ASSERT_EQ(first.size(), 36);
  for (std::size_t i = 0; i < first.size(); i += 2) EXPECT_NE(first[i], first[i + 1]);
  EXPECT_THAT(first, AllOf(HasSubstr("bb"), HasSubstr("nn")));
  EXPECT_EQ(order(1), first);
  EXPECT_NE(order(2), first);
}

TEST_F(Ab, OneStalledRunIsNoHalving) {
  ab(0, counted, "test -e warm && ./bench.sh 100 || ./bench.sh 5; touch warm");
  EXPECT_GT(take_calls(), 6U) << "a stall must cost more rounds than a steady run takes";
}

TEST_F(Ab, AFaultInSomeRunsIsNeverTrimmedAway) {
  const std::string faulty = "echo >>calls; ./bench.sh $(($(wc -l <calls) % 10 == 5 ? 10 : 100))";
  EXPECT_THAT(ab(2, steady, faulty), HasSubstr("after 30 rounds"));
  EXPECT_EQ(take_calls(), 30U);
}

TEST_F(Ab, AWarmUpIsNotJudged) {
  EXPECT_THAT(
      ab(0, counted, "test -e warm && ./bench.sh 100 || ./bench.sh 1; touch warm", "--warmup 1"),
      AllOf(testing::StartsWith("PASS"), HasSubstr("Decided after 6 rounds")));
  EXPECT_EQ(take_calls(), 7U);
}

TEST_F(Ab, ACommandThatFailsOrMeasuresNothingNeverPasses) {
  for (const std::string& broken : {steady + "; exit 3", steady + "; kill -9 $$",
                                    std::string("true"), std::string("no-such-program")}) {
    ab(2, steady, broken, "--report json=report.json");
    EXPECT_THAT(read("report.json"), HasSubstr(R"("verdict": "error")"));
    ab(2, broken, steady);
  }
  EXPECT_THAT(ab(2, steady, "echo out of memory; exit 3"),
              AllOf(HasSubstr("| out of memory"), HasSubstr("new command exited with code 3")));
}

TEST_F(Ab, ACaseMayNotVanish) {
  EXPECT_THAT(ab(1, "./bench.sh 110 50", steady), HasSubstr("FAIL  1 missing, 1 inconclusive ("));
  EXPECT_THAT(
      ab(2, "./bench.sh 100 50", "test -e ran && ./bench.sh 100 || ./bench.sh 100 50; touch ran"),
      HasSubstr("case 'b' is missing"));
}

TEST_F(Ab, AnInvalidRunOnEitherSideEndsItAtOnce) {
  write(
      "empty.json",
      R"({"schema": 1, "results": [{"dimensions": {"label": "a"}, "metrics": {"decode_tps": {"value": 900}, "output_tokens": {"value": 0}}}]})");
  const std::string collapsing =
      "echo >>calls; test $(wc -l <calls) = 2 && cat empty.json || ./bench.sh 100";
  EXPECT_THAT(ab(1, steady, collapsing), AllOf(HasSubstr("INVALID"), HasSubstr("in round 2.")));
  EXPECT_EQ(take_calls(), 2U);
  EXPECT_THAT(ab(1, "cat empty.json", steady), HasSubstr("a run of the base"));
}

TEST_F(Ab, ReadsAFileThatTheCommandsWriteAndNeverAStaleOne) {
  ab(1, steady + " >>out.json", "./bench.sh 80 >>out.json", "--output out.json --keep logs");
  EXPECT_EQ(read("logs/new/round-03/out.json"), run("./bench.sh 80").out);
  EXPECT_THAT(ab(2, steady + " >out.json", "true", "--output out.json"),
              HasSubstr("new command didn't write"));
  expect(0, "mkdir results");
  ab(0, steady + " >results/a.json", steady + " >results/a.json", "--output results/.");
  write("mine.json", "precious");
  ab(2, steady + " >mine.json", steady + " >mine.json", "--output mine.json");
  EXPECT_EQ(read("mine.json"), "precious");
}

TEST_F(Ab, ACrashCountsThoughTheResultsAreInAFile) {
  const std::string writing = steady + " >out.json";
  for (const char* sign : {"Segmentation fault", "CUDA error: out of memory"}) {
    for (const std::string& console : {std::string("true"), steady}) {
      const std::string crashing = fmt::format("{}; {}; echo {}", writing, console, sign);
      EXPECT_THAT(ab(2, writing, crashing, "--output out.json"), HasSubstr("crashed here"));
    }
  }
  ab(0, writing, writing + R"sh(; echo "Traceback (most recent call last):")sh",
     "--output out.json");
}

TEST_F(Ab, KeepsLogsThatCompareReadsAndOverwritesNone) {
  EXPECT_THAT(ab(1, steady, "./bench.sh 80"), HasSubstr("The logs are kept in tmp/"));
  expect(1, "tokgate compare tmp/*/base tmp/*/new");
  ab(0, steady, steady, "--keep logs");
  ab(2, steady, "./bench.sh 80", "--keep logs");
  expect(0, "tokgate compare logs/base logs/new");
}

TEST_F(Ab, ATimeoutOrTheBudgetEndsARunAndWhatItStarted) {
  EXPECT_THAT(ab(2, hanging, hanging, "--timeout 1s"), HasSubstr("--timeout"));
  expect_child_gone();
  const std::string stubborn = "trap \"\" TERM; " + hanging;
  EXPECT_THAT(ab(2, stubborn, stubborn, "--budget 1"), HasSubstr("budget ran out"));
  expect_child_gone();
}

#ifdef __linux__
TEST_F(Ab, EndsWhatARunLeftBehindInAGroupOfItsOwn) {
  const std::string leaving =
      "rm -f child; timeout 200 sh -c \"echo \\$\\$ >child; exec sleep 200\" & until test -s "
      "child; do sleep 0.01; done; " +
      steady;
  ab(0, leaving, leaving);
  expect_child_gone();
}
#endif

TEST_F(Ab, AnInterruptionEndsTheChildrenAndReportsWhatItHas) {
  for (const std::string signal : {"INT", "TERM"}) {
    const std::string interrupting = fmt::format(
        "{}; if test $(wc -l <calls) = 5; then sleep 200 & echo $! >child; kill -{} $PPID; wait; "
        "fi",
        unsteady, signal);
    EXPECT_THAT(ab(2, steady, interrupting, "--report json"),
                AllOf(HasSubstr(R"("verdict": "error")"), HasSubstr(R"("rounds": 4,)"),
                      HasSubstr("decode_tps")));
    EXPECT_EQ(take_calls(), 5U);
    expect_child_gone();
  }
}

TEST_F(Ab, RefusesFaultyOptionsBeforeItRunsAnything) {
  for (const char* flags : {"--max-rounds 0", "--max-rounds 2.5", "--warmup=-1", "--budget soon",
                            "--timeout 0", "--seed x", "--policy absent", "--report pdf"})
    ab(2, "touch ran", "touch ran", flags);
  expect(2, "tokgate ab --base 'touch ran'");
  expect(1, "test -e ran");
}

}  // namespace
}  // namespace tokgate::test::ab_test
