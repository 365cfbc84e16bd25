// Living with a baseline: renaming, pruning, fitting a policy, and bisecting.
#include <fmt/format.h>

#include "e2e/program.hpp"

namespace tokgate::test::upkeep_test {
namespace {

class Upkeep : public ProgramTest {
 protected:
  /// `speeds` may use $i, the number of the record.
  void record(int count, const std::string& speeds, const std::string& variables = "") const {
    expect(
        0,
        fmt::format(
            "for i in $(seq {}); do {} ./bench.sh {} | tokgate record - --baseline b || exit; done",
            count, variables, speeds));
  }

  std::string check(int code, const std::string& bench, const std::string& flags = "") const {
    return expect(code, bench + " | tokgate check - --baseline b " + flags);
  }
};

TEST_F(Upkeep, ARenamedCaseKeepsItsHistoryAndJoinsTheNewOne) {
  record(11, "100.$((i % 3)) 50", "LABELS='old/x old/y'");
  record(1, "100 50", "LABELS='new/x new/y'");
  const std::string renamed = "LABELS='new/x new/y' ./bench.sh ";
  check(1, renamed + "100 50");
  expect(0, "tokgate baseline rename --baseline b --where 'label=old/*' --to 'label=new/*'");
  check(0, renamed + "100 50");
  EXPECT_THAT(check(1, renamed + "90 50"), HasSubstr("noise in 12 records"));
}

TEST_F(Upkeep, PruningUnderAnotherPolicyKeepsEveryHistory) {
  write("files.yaml", "version: 1\nextends: default\ndimensions: {files: cases}\n");
  write("joined.yaml", "version: 1\nextends: default\ndimensions: {drop: [label]}\n");
  const std::string nightlies = R"(
    for i in $(seq 10 {}); do
      ./bench.sh 100.$i >run-$i-$$.json && tokgate record run-$i-$$.json --baseline b || exit
    done)";
  expect(0, replaced(nightlies, "{}", "17"));
  expect(0, "./bench.sh 100 >weekly.json && tokgate record weekly.json --baseline b");
  record(1, "100", "LABELS=rare");
  expect(0, replaced(nightlies, "{}", "65"));
  expect(0,
         "tokgate baseline prune --baseline b --policy joined.yaml && test $(ls b | wc -l) -lt 55");
  EXPECT_THAT(check(1, "LABELS=rare ./bench.sh 10", "--where label=rare"), HasSubstr("-90"));
  EXPECT_THAT(expect(1,
                     "./bench.sh 10 >weekly.json && tokgate check weekly.json --baseline b "
                     "--policy files.yaml --where file=weekly.json"),
              HasSubstr("-90"));
}

TEST_F(Upkeep, RenamingCanSpareOtherHardware) {
  record(1, "100", "GPU=A");
  record(1, "200", "GPU=B");
  expect(0, "tokgate baseline rename --baseline b --where label=a --to label=z --hardware B");
  check(0, "GPU=A ./bench.sh 100");
  check(0, "GPU=B LABELS=z ./bench.sh 200");
}

TEST_F(Upkeep, ARenameThatMakesNoSenseStoresNothing) {
  record(1, "100 50", "LABELS='x-1 y-1'");
  write("split.yaml", "version: 1\ndimensions: {split: {label: '(?P<kind>.)-(?P<n>.)'}}\n");
  for (const char* flags :
       {"--where label=x-1 --to label=y-1", "--where 'label=*' --to label=z",
        "--where label=q --to label=z", "--where label=x-1 --to label=x-1", "--where label=x-1",
        "--to label=z", "--where 'label=x*' --to 'label=**'",
        "--where label=x-1 --to format=", "--where kind=x --to kind=z --policy split.yaml"})
    expect(2, std::string("tokgate baseline rename --baseline b ") + flags);
  expect(0, "test $(ls b | wc -l) = 1");
}

TEST_F(Upkeep, ARenameRecordOfFormatOneIsRead) {
  record(1, "100");
  write("b/by-hand.json",
        R"({"schema": 1, "kind": "rename", "sequence": 2, "digest": "0", "cases": [
    {"format": "tokgate", "dimensions": {"label": "a"}, "environment": {}, "file": null,
     "to": {"format": "tokgate", "dimensions": {"label": "z"}}}]})");
  check(0, "LABELS=z ./bench.sh 100");
}

TEST_F(Upkeep, RetiringACaseTakesItsOlderFormsAlong) {
  record(1, "100");
  expect(0, "./bench.sh 100 50 | tokgate record - --baseline b --set fa=1");
  expect(0, "tokgate baseline retire --baseline b --where label=a --where fa=1");
  check(0, "LABELS=b ./bench.sh 50");
}

TEST_F(Upkeep, PruningKeepsDecisionsAndVerdicts) {
  expect(0, "for i in 1 2; do ./bench.sh 120 | tokgate record - --baseline b --commit first; done");
  record(10, "120 7");
  expect(0, "tokgate baseline retire --baseline b --where label=b");
  expect(0, "./bench.sh 100 | tokgate record - --baseline b --accept 'exact softmax'");
  record(40, "100.$((i % 3))");
  record(45, "85.$((i % 3))");
  const auto reports = [&] {
    return check(0, "./bench.sh 99", "--report json") + check(1, "./bench.sh 85", "--report json") +
           check(1, "./bench.sh 78", "--report json");
  };
  const std::string before = reports();
  EXPECT_THAT(expect(0, "tokgate baseline prune --baseline b --dry-run"),
              HasSubstr("Would delete 21 of 98"));
  EXPECT_THAT(expect(0, "tokgate baseline prune --baseline b --keep 76"),
              HasSubstr("Deleted 11 of 98"));
  EXPECT_THAT(expect(0, "tokgate baseline prune --baseline b"), HasSubstr("Deleted 10 of 87"));
  EXPECT_EQ(reports(), before);
  EXPECT_THAT(
      expect(0, "tokgate baseline list --baseline b"),
      AllOf(HasSubstr("accepted: exact softmax"), testing::ContainsRegex("retire .* 1  b\n")));
}

TEST_F(Upkeep, ASuggestedPolicyGatesEachCaseByItsNoiseWhateverItIsCalled) {
  for (const char* labels : {"quiet noisy", R"(\":{#} ü,[x]\\)", "null ~", "1e3 true"}) {
    expect(0, "rm -rf b tokgate.yaml");
    const std::string named = fmt::format("LABELS='{}'", labels);
    record(12, "100.$((i % 2)) $((96 + i % 3 * 4))", named);
    expect(0, "tokgate policy suggest --baseline b >tokgate.yaml");
    EXPECT_THAT(expect(0, "tokgate policy check"), Not(HasSubstr("warning")));
    expect(1, named + " ./bench.sh 96 100 | tokgate check -");
    EXPECT_THAT(expect(0, named + " ./bench.sh 100 90 | tokgate check -"), HasSubstr("PASS"));
  }
}

TEST_F(Upkeep, ASuggestionSaysWhyACaseHasNoRule) {
  record(12, "100 50", "LABELS='x? xy'");
  EXPECT_THAT(expect(0, "tokgate policy suggest --baseline b"),
              AllOf(HasSubstr("# x?, decode_tps"), Not(HasSubstr("label: \"x?"))));
  write("absolute.yaml", "version: 1\nrules: [{metric: decode_tps, max_drop: {absolute: 10}}]\n");
  EXPECT_THAT(expect(0, "tokgate policy suggest --baseline b --policy absolute.yaml"),
              AllOf(HasSubstr("drop of 20.0%"), Not(HasSubstr("max_drop"))));
}

TEST_F(Upkeep, ASuggestionHeedsARulesConditionsAndALevelOfZero) {
  record(12, "100");
  const auto suggested = [&](const std::string& rule) {
    write("own.yaml", "version: 1\nextends: default\nrules: [" + rule + "]\n");
    return expect(0, "tokgate policy suggest --baseline b --policy own.yaml");
  };
  EXPECT_THAT(suggested("{metric: decode_tps, if_measured: requests_ok, severity: off}"),
              HasSubstr("max_drop"));
  expect(0, R"(rm -r b; for i in $(seq 12); do
    ./bench.sh 0 | sed s/decode_tps/requests_failed/ | tokgate record - --baseline b --commit $i; done)");
  EXPECT_THAT(suggested("{metric: requests_failed, max_rise: {absolute: 0}}"),
              AllOf(HasSubstr("absolute limit"), Not(HasSubstr("Detects a rise"))));
}

TEST_F(Upkeep, ASuggestedPolicyExtendsThePresentOneFromAnyFolder) {
  record(12, "100 50");
  write("tokgate.yaml", "version: 1\nextends: default\nbaseline: b\non_missing: ignore\n");
  expect(2, "tokgate policy suggest --output tokgate.yaml");
  expect(0, "tokgate policy suggest --output gates/fitted.yaml");
  expect(0, "./bench.sh 98 | tokgate check - --policy gates/fitted.yaml");
  expect(1, "./bench.sh 96 | tokgate check - --policy gates/fitted.yaml");
}

TEST_F(Upkeep, BisectHasTheExitCodesThatGitNeeds) {
  record(12, "100 $((96 + i % 3 * 4))");
  check(0, "./bench.sh 100 100", "--bisect");
  check(1, "./bench.sh 90 100", "--bisect");
  for (const char* unclear :
       {"echo Killed", "./bench.sh 100", "./bench.sh 100 90", "GPU=B LABELS='y z' ./bench.sh 1 2"})
    check(125, unclear, "--bisect");
  for (const char* faulty : {"--policy absent", "--no-such-flag"})
    check(128, "./bench.sh 100 100", std::string("--bisect ") + faulty);
  expect(128, "echo Killed | tokgate check - --baseline absent --bisect");
  expect(128, "./bench.sh 100 | tokgate check - --bisect");
}

TEST_F(Upkeep, UnderBisectAWorseRunIsNeverLessBad) {
  expect(0,
         "for s in 130 130 130 130 130 100 97 103 96 104; do ./bench.sh $s | tokgate record - "
         "--baseline b; done");
  for (const char* speed : {"100", "93", "88", "80", "60"})
    check(1, std::string("./bench.sh ") + speed, "--bisect");
}

TEST_F(Upkeep, GitBisectFindsARegressionThatTheBaselineHasRecorded) {
  record(6, "100");
  record(3, "80");
  EXPECT_THAT(expect(0, R"(export GIT_CONFIG_GLOBAL=/dev/null; git init -q repo && cd repo &&
      git config user.name tester && git config user.email tester@example.com || exit
      i=0
      for speed in 100 100 100 broken 100 100 80 broken 80 80; do
        i=$((i + 1)); echo $speed >speed; git add speed; git commit -q --allow-empty -m "change $i"
      done
      git bisect start HEAD HEAD~9 &&
      git bisect run sh -c '{ grep broken speed || ../bench.sh $(cat speed); } | tokgate check - --baseline ../b --bisect' >&2 &&
      git log -1 --format='culprit: %s' refs/bisect/bad)"),
              HasSubstr("culprit: change 7"));
}

}  // namespace
}  // namespace tokgate::test::upkeep_test
