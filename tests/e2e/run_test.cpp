// `run`: confirming, recording, matrices and machines.
#include <fmt/format.h>

#include "e2e/engine.hpp"

namespace tokgate::test::run_test {
namespace {

// Each start of a cell takes the next speed from the file of its name, and 100 when there is none.
constexpr const char* queued_cells = R"(benchmarks:
  - name: sweep
    matrix: {cell: [a, b]}
    run: touch $cell; read -r s <$cell; tail -n +2 $cell >rest; mv rest $cell; ./speak "${s:-100}" $cell
)";

class Running : public EngineTest {
 protected:
  void learn(const std::string& keys = queued_cells) const {
    start(keys);
    engine(0, "tokgate run --record");
    take("calls");
  }

  std::string run_with(int code, const std::string& speeds, const std::string& flags = "") const {
    return engine(code, "printf '%s\\n' " + speeds + " >a; tokgate run " + flags);
  }
};

TEST_F(Running, OnlyASuspectRunsAgainAndOnlyUntilItIsDecided) {
  learn();
  EXPECT_THAT(run_with(0, "99"), testing::StartsWith("PASS"));
  EXPECT_EQ(take("calls"), "a\nb\n");
  EXPECT_THAT(
      run_with(0, "80 100 100 80"),
      HasSubstr("cleared a spike: decode_tps of cell=a failed in 1 of 3 runs (at worst 80 tok/s)"));
  EXPECT_EQ(take("calls"), "a\nb\na\na\n");
  EXPECT_EQ(expect(0, "ls tmp"), "");
  EXPECT_THAT(run_with(1, "80 81 82 83", "--json"),
              AllOf(HasSubstr(R"("runs": 4,)"), HasSubstr(R"("value": 82,)")));
  EXPECT_EQ(take("calls"), "a\nb\na\na\na\n");
  expect(0, "grep -q 83 tmp/*/run-4/sweep-cell=a/output.log");
}

TEST_F(Running, OneLuckyRunClearsNothing) {
  learn();
  for (const char* speeds : {"80 100 80 80 80", "80 80 80 500 80"})
    EXPECT_THAT(run_with(1, speeds), HasSubstr("It failed in 4 of 5 runs"));
  run_with(1, "80 100", "--max-runs 1");
  run_with(0, "80 100", "--max-runs 2");
  run_with(1, "80 80", "--max-runs 2");
}

TEST_F(Running, AFixedLimitIsConfirmedToo) {
  start(std::string(queued_cells) + "rules: [{metric: decode_tps, min: 90}]\n");
  run_with(0, "80 100 100", "--no-baseline");
  run_with(1, "80 80 80 80", "--no-baseline");
}

TEST_F(Running, NothingBrokenIsRetriedIntoAPass) {
  write(
      "invalid.json",
      R"({"schema": 1, "results": [{"dimensions": {"label": "a"}, "invalid": "no text", "metrics": {"decode_tps": {"value": 100}}}]})");
  learn(
      "benchmarks: [{name: one, run: 'touch a; read -r s <a; tail -n +2 a >rest; mv rest a; eval "
      "\"${s:-./speak 100}\"'}]\n");
  for (const auto& [code, broken] :
       {std::pair(1, "'cat ../invalid.json'"), {2, "'./speak 100; exit 3'"}, {2, "true"}}) {
    run_with(code, broken);
    run_with(code, std::string("'./speak 80' ") + broken);
  }
  EXPECT_THAT(run_with(2, "'./speak 80' 'LABELS=z ./speak 100'"),
              HasSubstr("is missing from another run"));
}

TEST_F(Running, ABudgetThatEndsLeavesAFailureStanding) {
  learn(
      "benchmarks: [{name: one, run: 'test ! -e hang || sleep 200; test ! -e slow || touch hang; "
      "./speak $(cat speed)'}]\n");
  EXPECT_THAT(engine(1, "touch slow; echo 80 >speed; tokgate run --budget 8"),
              HasSubstr("the budget ran out after 1 run"));
  EXPECT_THAT(engine(2, "tokgate run --budget 1"), HasSubstr("the budget ran out before"));
  EXPECT_THAT(engine(2, "tokgate run --timeout 1"), HasSubstr("ran past its --timeout"));
}

TEST_F(Running, ARecordHasEveryRunAndItsCommit) {
  learn();
  const std::string head = commit("printf 'a\\nb\\n' >>.gitignore");
  run_with(0, "80 101 102", "--record");
  EXPECT_THAT(expect(0, "cat baseline/000002*"),
              AllOf(HasSubstr(": 80"), HasSubstr(": 101"), HasSubstr(": 102"), HasSubstr(head)));
  engine(0,
         "echo 99 >speed; tokgate run --record && grep -q '\"commit\": null' ../baseline/000003*");
}

TEST_F(Running, TheAdviceForADeliberateChangeWorks) {
  learn(built_benchmark);
  const std::string advice = "tokgate run --record --where benchmark=decode --accept REASON";
  EXPECT_THAT(engine(1, "echo 80 >speed; tokgate run decode"), HasSubstr(advice));
  EXPECT_THAT(engine(0, advice), HasSubstr("That accepts:"));
  engine(0, "tokgate run");
}

TEST_F(Running, NamesAndWhereChooseWhatRunsAndWhatIsMissed) {
  learn(std::string(queued_cells) + "  - {name: other, run: ./speak 50 other}\n");
  engine(0, "tokgate run other");
  engine(0, "tokgate run 'sw*' --where cell=b");
  EXPECT_EQ(take("calls"), "other\nb\n");
  EXPECT_THAT(engine(2, "tokgate run othre"), HasSubstr("did you mean 'other'?"));
  write_policy(queued_cells);
  EXPECT_THAT(engine(1, "tokgate run"), HasSubstr("1 missing"));
}

TEST_F(Running, AMatrixGivesTextAndKeepsTheToolsOwnDimension) {
  start(R"(benchmarks:
  - name: ../up
    matrix: {label: ['$(touch forged)', 'x/../y', '']}
    run: ./speak 100 "$label$TOKGATE_TOKEN" >"$TOKGATE_OUT/result.json"; echo done
)");
  EXPECT_THAT(
      engine(0, "TOKGATE_TOKEN=secret tokgate run --record; cat ../baseline/*; test ! -e forged"),
      AllOf(testing::StartsWith("PASS"), HasSubstr(R"("label": "x/../y")"),
            HasSubstr(R"("reported_label": "a")")));
  EXPECT_EQ(take("calls"), "$(touch forged)\nx/../y\n\n");
}

TEST_F(Running, WhatIsWrongIsToldBeforeAnythingRuns) {
  start(built_benchmark);
  for (const char* flags : {"", "--record --max-runs 0", "--accept why", "--record --from-ref HEAD",
                            "--record --no-baseline", "--record absent",
                            "--record --command true decode", "--record --keep ."})
    engine(2, std::string("tokgate run ") + flags);
  EXPECT_THAT(engine(0, "tokgate run --dry-run; tokgate ab HEAD --dry-run"),
              AllOf(HasSubstr("# Run decode ./speak $(cat built/speed)"),
                    HasSubstr("# Check out and build")));
  EXPECT_EQ(take("builds") + take("calls"), "");
}

TEST_F(Running, AFaultyBenchmarkIsNamedWithItsLine) {
  start("");
  for (const char* benchmark :
       {"{name: a}", "{run: x}", "{name: 'a*', run: x}", "{name: a, run: [x, y]}",
        "{name: a, run: ' '}", R"({name: a, run: "x\0y"})", "{name: a, run: x, matrix: {a-b: [1]}}",
        "{name: a, run: x, matrix: {TOKGATE_PORT: [1]}}", "{name: a, run: x, matrix: {n: [1, 1]}}",
        "{name: a, run: x, matrix: {n: []}}", "{name: a, run: x, server: {start: x}}",
        "{name: a, run: x, server: {start: x, ready: x, timeout: soon}}",
        "{name: first, run: x}"}) {
    write_policy(fmt::format("benchmarks:\n  - {{name: first, run: x}}\n  - {}\n", benchmark));
    EXPECT_THAT(engine(2, "tokgate policy check"), HasSubstr("tokgate.yaml:6: ")) << benchmark;
  }
}

TEST_F(Running, AChangeRunsItsTargetsBenchmarks) {
  learn(built_benchmark);
  write_policy("benchmarks: [{name: decode, run: ./speak 100}]\n");
  engine(0, "echo 80 >speed; tokgate run && tokgate run --from-ref main --approved");
  EXPECT_THAT(engine(1, "tokgate run --from-ref main"), HasSubstr("edits the gate"));
  EXPECT_THAT(engine(1, "tokgate ab main --from-ref main"),
              HasSubstr("move the limit of the rule"));
}

TEST_F(Running, InitMeasuresABaselineThatRunThenUses) {
  start("");
  write("my engine/sub/bench", "echo >>n; ../speak $(($(cat ../speed) + $(wc -l <n) % 3))");
  engine(2, "rm tokgate.yaml; cd sub; tokgate init --command 'sh bench --api-key hunter2hunter2'");
  engine(2, "cd sub; tokgate init --command false; code=$?; test ! -e tokgate.yaml && exit $code");
  EXPECT_THAT(engine(0, "cd sub; tokgate init --command 'sh bench' --build 'touch made'"),
              AllOf(HasSubstr("recorded 3 runs of 1 case"), HasSubstr("mode: run")));
  engine(0, "cd sub; rm made; tokgate run && test -e made");
  engine(1, "echo 80 >speed; cd sub; tokgate run");
}

TEST_F(Running, InitRefusesASecretBesideAVariableButNotInOne) {
  start("");
  const auto init = [&](int code, const std::string& flags) {
    return engine(code, "rm -rf tokgate.yaml baselines; tokgate init --command " +
                            shell_quoted("./speak 100; : " + flags));
  };
  for (const char* flags : {R"(--api-key hunter2hunter2 -m "$TOKGATE_ROOT/m.gguf")",
                            R"(--api-key "${KEY:-sk-abcdefghijklmnopqrstuvwxyz012345}")",
                            "-n $(nproc) HF_TOKEN=hf_abcdefghijklmnopqrstuvwxyz0123456789"})
    EXPECT_THAT(init(2, flags), HasSubstr("seems to hold a secret"));
  init(
      0,
      R"sh(--api-key "$KEY" --token=${KEY} HF_TOKEN="$(echo)" -H "Authorization: Bearer $KEY" --url "http://me:$KEY@localhost:$TOKGATE_PORT")sh");
  init(0,
       R"sh(--url "http://h:$TOKGATE_PORT/v1?stream=true" --ssl-key $HOME/k.pem --eos-token 2)sh");
}

TEST_F(Running, ADryRunLeavesTheLastReport) {
  start(built_benchmark);
  EXPECT_THAT(engine(0, "echo last >r; tokgate run --dry-run --report json=r >/dev/null; cat r"),
              testing::StartsWith("last"));
}

TEST_F(Running, EachGpuHasItsOwnHistory) {
  write("bin/nvidia-smi", "#!/bin/sh\ntest -n \"$CARD\" && echo \"$CARD\"\n");
  start(built_benchmark);
  const auto on = [&](int code, const char* card, int speed, const char* flags) {
    return engine(code, fmt::format("chmod +x ../bin/*; unset CUDA_VISIBLE_DEVICES; echo {} "
                                    ">speed; CARD={} PATH=$PWD/../bin:$PATH tokgate run {}",
                                    speed, card, flags));
  };
  on(0, "H100", 100, "--record");
  EXPECT_THAT(on(2, "B200", 200, ""),
              HasSubstr("start a history for B200 with `tokgate run --record`"));
  on(2, "", 100, "");
  for (int night = 0; night < 2; ++night) on(0, "B200", 200, "--record");
  on(0, "H100", 100, "");
  on(1, "B200", 100, "");
}

TEST_F(Running, AMachinesNameTakesThePlaceOfItsHardware) {
  expect(0, R"(set -e; ./bench.sh 100 50 | tokgate record - --baseline b
    for gpu in x y; do GPU=$gpu ./bench.sh 200 90 | tokgate record - --baseline b --machine hosted; done
    ./bench.sh 300 70 | tokgate record - --baseline b --machine big)");
  expect(0, "./bench.sh 100 50 | tokgate check - --baseline b");
  expect(0, "GPU=z ./bench.sh 200 90 | tokgate check - --baseline b --machine hosted");
  expect(1, "GPU=z ./bench.sh 100 90 | tokgate check - --baseline b --machine hosted");
  expect(2, "./bench.sh 200 90 | tokgate check - --baseline b --machine third");
  EXPECT_THAT(expect(1, "./bench.sh 100 | tokgate check - --baseline b"), Not(HasSubstr("retire")));
  const std::string retiring =
      "tokgate baseline retire --baseline b --machine hosted --where label=b";
  EXPECT_THAT(expect(1, "./bench.sh 200 | tokgate check - --baseline b --machine hosted"),
              HasSubstr(retiring));
  expect(0, retiring + " && ./bench.sh 200 | tokgate check - --baseline b --machine hosted");
  expect(1, "./bench.sh 300 | tokgate check - --baseline b --machine big");
  expect(1, "./bench.sh 100 | tokgate check - --baseline b");
  EXPECT_THAT(expect(0, "tokgate history --baseline b --machine big --verbose"),
              AllOf(HasSubstr("300"), Not(HasSubstr("200"))));
}

}  // namespace
}  // namespace tokgate::test::run_test
