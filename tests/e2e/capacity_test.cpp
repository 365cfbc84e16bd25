// The most that a sweep serves within its targets.
#include <fmt/format.h>

#include "e2e/engine.hpp"

namespace tokgate::test::capacity_test {
namespace {

class Capacities : public EngineTest {
 protected:
  /// The report on two sweeps, each given as the arguments of sweep.sh.
  std::string compared(int code, const std::string& base, const std::string& now,
                       const std::string& flags = "") const {
    return unwrapped(expect(code, "./sweep.sh " + base + " >base; ./sweep.sh " + now +
                                      " >now; tokgate compare base now --policy chat.yaml " +
                                      flags));
  }
};

TEST_F(Capacities, ALongerTailFailsThoughEveryRateStays) {
  // From a quarter of the way between 32 and 64 clients, to a ninth of that between 16 and 32.
  EXPECT_THAT(compared(1, "20", "45"), AllOf(HasSubstr("capacity_tps 624.27 -> 418.41 tok/s"),
                                             HasSubstr("limited by ttft_ms.p99 at 800 ms"),
                                             HasSubstr("within all targets is concurrency=16")));
  expect(0, "tokgate compare base now");
}

TEST_F(Capacities, CrossingAMeasuredPointIsNoCliff) { compared(0, "24.9", "25.1"); }

TEST_F(Capacities, TheTargetThatIsCrossedFirstLimitsIt) {
  EXPECT_THAT(compared(1, "10", "10 0.5"), HasSubstr("limited by tpot_ms.mean at 100 ms"));
}

TEST_F(Capacities, ItSaysWhenNoLimitWasReachedOrNoPointIsWithin) {
  EXPECT_THAT(compared(0, "1", "1"), HasSubstr("never reached a limit"));
  EXPECT_THAT(compared(1, "790", "810"), HasSubstr("No measured point meets the targets"));
  EXPECT_THAT(compared(0, "810", "810"), AllOf(testing::StartsWith("WARN"), HasSubstr("is 0.")));
}

TEST_F(Capacities, ItRestsOnValidRunsAndPassesOverAColdStart) {
  const std::string shown =
      " | tokgate show - --policy chat.yaml --where capacity=chat --report csv";
  EXPECT_THAT(
      expect(0, R"(./sweep.sh 1 1 1 4 16 | sed '4s/{"dim/{"invalid": "no text", "dim/')" + shown),
      HasSubstr("\n200,"));
  EXPECT_THAT(expect(0, R"(./sweep.sh 1 1 1 4 16 | sed '2s/"value": 1.00/"value": 999/')" + shown),
              HasSubstr("\n400,"));
}

TEST_F(Capacities, ItIsNeverStoredAndAppliesToOldRecords) {
  expect(0, "for w in 20 20.1 19.9; do ./sweep.sh $w >run-$w; done; ./sweep.sh 24 >now");
  expect(0,
         "tokgate init run-* --policy chat.yaml && tokgate record run-20 && ! grep -r capacity "
         "baselines");
  EXPECT_THAT(unwrapped(expect(1, "tokgate check now")),
              AllOf(HasSubstr("capacity_tps"), HasSubstr("from the noise in 4 records")));
  expect(0, "tokgate check now --where concurrency=4");
  EXPECT_THAT(expect(1, "./sweep.sh 20 1 4 | tokgate check -"),
              testing::ContainsRegex("capacity=chat\n +MISSING"));
}

TEST_F(Capacities, ASweepMayHaveTitlesThatRepeatItsLoadOrBeSavedByShow) {
  const std::string shown = "tokgate show - --policy chat.yaml";
  expect(
      0,
      R"sh(./sweep.sh 1 1 1 4 16 | sed -E 's/"concurrency": "([0-9]+)"/&, "label": "run 4 with \1 clients"/' >run)sh");
  for (const std::string& source : {std::string("cat run"), shown + " --json <run"})
    EXPECT_THAT(expect(0, fmt::format("{} | {} --where capacity=chat --report csv", source, shown)),
                testing::MatchesRegex("[^\n]*\n400,\"no limit[^\n]*\n"));
}

TEST_F(Capacities, ASweepKeepsItsPointsAndItsNameWhateverStandsBesideIt) {
  // In `text`, \1 is the load and \2 the number of prompts.
  const auto sweep = [](const std::string& key, const std::string& text) {
    return fmt::format(
        R"sh(./sweep.sh 20 | sed -E 's/"concurrency": "([0-9]+)", "num_prompts": "([0-9]+)"/&, "{}": "{}"/')sh",
        key, text);
  };
  const auto capacities = [&](const std::string& runs) {
    return expect(0, runs +
                         " >run; tokgate show run --policy chat.yaml --where capacity=chat "
                         "--report csv | grep -c '624.2.*concurrency=32'");
  };
  for (const char* title : {"Llama 32B", R"(\1 clients on Llama 32B)", R"(c\1, \1 clients)"})
    EXPECT_EQ(capacities(sweep("label", title)), "1\n") << title;
  const std::string command = R"(--max-concurrency \1 --num-prompts \2 --warmup 32)";
  const std::string first = sweep("args", command);
  EXPECT_EQ(capacities(sweep("args", command + R"( --burst \2)")), "1\n");
  EXPECT_EQ(capacities("(" + first + "; " + sweep("args", command + " --no-stream") + ")"), "2\n");
  expect(0, first + " | tokgate record - --baseline b");
  EXPECT_THAT(expect(0, "tokgate check run --baseline b --policy chat.yaml"),
              Not(HasSubstr("MISSING")));
}

TEST_F(Capacities, TitlesThatCountLikeTheLoadsAreSweepsOfTheirOwn) {
  expect(
      0,
      R"(for tp in 1 2 4; do ./sweep.sh 1 1 1 2 4 | sed "s/\"model\"/\"label\": \"TP$tp\", &/"; done >run)");
  EXPECT_EQ(expect(0,
                   "tokgate show run --policy chat.yaml --where capacity=chat --report csv | "
                   "grep -c 'TP[124].,200,'"),
            "3\n");
}

TEST_F(Capacities, RecordingOneStoresItsSweep) {
  const std::string flags = " --baseline b --policy chat.yaml --where capacity=chat";
  expect(0, "./sweep.sh 20 | tokgate record -" + flags + "; (./sweep.sh 45; ./bench.sh 9) >now");
  expect(1, "tokgate check now" + flags);
  EXPECT_THAT(expect(0, "tokgate record now --accept why" + flags), HasSubstr("7 results"));
  expect(0, "tokgate check now" + flags);
}

TEST_F(Capacities, APagePlotsBothSidesAlsoAfterMerging) {
  const auto plots = AllOf(HasSubstr("ttft_ms.p99 against throughput"), HasSubstr("target 800 ms"),
                           HasSubstr(">624.27 tok/s<"), HasSubstr(">418.41 tok/s<"));
  EXPECT_THAT(compared(1, "20", "45", "--report json=gate.json --report html"), plots);
  EXPECT_THAT(expect(1, "tokgate report gate.json --expect 1 --report html"), plots);
}

TEST_F(Capacities, ASlipInThePolicyIsNamed) {
  expect(0, "./sweep.sh 20 >run");
  for (const auto& [code, edit, message] :
       {std::tuple(2, "s/p99/p98/", "declares a metric 'ttft_ms.p98'"),
        {2, "s/800/0.8s/", "not a plain number"},
        {2, "s/over: concurrency, //", "'over' is missing"},
        {2, "s/ttft_ms.p99/input_tokens/", "can't be a target"},
        {0, "s/concurrency/clients/", "the capacity 'chat' does nothing"}}) {
    EXPECT_THAT(
        unwrapped(
            expect(code, std::string("sed '") + edit +
                             "' chat.yaml >slip.yaml; tokgate compare run run --policy slip.yaml")),
        AllOf(HasSubstr("slip.yaml:4"), HasSubstr(message)));
  }
}

TEST_F(Capacities, BisectRunsTheWholeSweep) {
  start(R"(capacity: [{name: chat, over: concurrency, within: {ttft_ms.p99: 800}}]
benchmarks:
  - name: load
    matrix: {concurrency: [32, 64]}
    run: '"$TOKGATE_ROOT/../sweep.sh" $(cat wait) 1 $concurrency'
)");
  commit("echo 20 >wait");
  const std::string slow = commit("echo 24 >wait");
  commit("true");
  EXPECT_THAT(engine(1, "tokgate bisect HEAD~2 --json"), HasSubstr('"' + slow));
}

TEST_F(Capacities, RunRepeatsTheWholeSweepToConfirmIt) {
  start(R"(capacity: [{name: chat, over: concurrency, within: {ttft_ms.p99: 800}}]
benchmarks:
  - name: load
    matrix: {concurrency: [16, 32, 64]}
    run: echo >>../calls; ../sweep.sh $(if [ $(wc -l <../calls) -le $SLOW ]; then echo 24; else echo 20; fi) 1 $concurrency
)");
  engine(0, "SLOW=0 tokgate run --record; rm ../calls");
  EXPECT_THAT(engine(0, "SLOW=3 tokgate run"), HasSubstr("cleared a spike: capacity_tps"));
  EXPECT_EQ(take("calls").size(), 9U);
  EXPECT_THAT(engine(1, "SLOW=99 tokgate run"), HasSubstr("It failed in 4 of 4 runs"));
  EXPECT_THAT(engine(1, "tokgate ab --base '../sweep.sh 20' --new '../sweep.sh 24'"),
              HasSubstr("capacity_tps"));
}

}  // namespace
}  // namespace tokgate::test::capacity_test
