// The gate in a repository: setting it up, changes that edit it, and keeping it current.
#include "e2e/team.hpp"

#include <algorithm>

#include "tokgate/text.hpp"

namespace tokgate::test::team_test {
namespace {

class Team : public TeamTest {
 protected:
  std::string gate(int code, const std::string& speeds, const std::string& flags = "") const {
    return work(code, speeds + " >run.json && tokgate check run.json --from-ref main " + flags +
                          " --report json=../gate.json");
  }

  /// Runs the first command that the last report gave under that key.
  void follow(const std::string& key) const {
    const std::string json = read("gate.json");
    work(0, "tokgate " +
                std::string(sdk::before(sdk::after(json, "\"" + key + "\": \"tokgate "), "\"")));
  }

  /// Main records twice more, and the branch `change` is merged into it.
  void merge_after_more_records() const {
    commit("git checkout -q main");
    work(0, "for speed in 100.1 99.9; do ../bench.sh $speed 50 | tokgate record -; done");
    commit("git merge -q --no-edit change");
  }
};

TEST_F(Team, NoEditLoosensTheGateWithoutApproval) {
  write(
      "loose.yaml",
      "version: 1\nbaseline: work/baselines/main\nrules: [{metric: decode_tps, max_drop: 90%}]\n");
  for (const char* edit :
       {"tokgate record run.json --accept mine",
        "echo 'rules: [{metric: decode_tps, max_drop: 90%}]' >>tokgate.yaml",
        "rm tokgate.yaml && ln -s \"$PWD/../loose.yaml\" tokgate.yaml",
        "sed -i s/100/70/ baselines/main/*.json",
        "rm -r baselines; tokgate record run.json --baseline ../o/main; ln -s ../o baselines"}) {
    work(0,
         std::string("git reset -q --hard && git clean -qfd && ../bench.sh 70 50 >run.json && ") +
             edit);
    EXPECT_THAT(gate(1, "../bench.sh 70 50"), HasSubstr("this change edits the gate")) << edit;
    gate(1, "../bench.sh 70 50", "--baseline \"$PWD/baselines/main\"");
    if (!sdk::contains(edit, "loose.yaml")) {
      EXPECT_THAT(gate(0, "../bench.sh 70 50", "--approved"), HasSubstr("By approval")) << edit;
    }
  }
}

TEST_F(Team, WhatAPolicyExtendsComesFromTheRevisionToo) {
  write("work/gate/base.yaml", "version: 1\nextends: default\nbaseline: ../baselines/main\n");
  write("work/gate/gpu/a.yaml", "version: 1\nextends: ../link.yaml\n");
  work(0, "ln -s base.yaml gate/link.yaml");
  commit(
      "echo 'rules: [{metric: decode_tps, max_drop: 90%}]' >>gate/base.yaml && ../bench.sh 70 50 "
      ">run.json");
  work(0, "cd gate/gpu && tokgate check ../../run.json --policy a.yaml");
  EXPECT_THAT(
      work(1, "cd gate/gpu && tokgate check ../../run.json --policy a.yaml --from-ref HEAD"),
      HasSubstr("../link.yaml differs"));
}

TEST_F(Team, AnUntouchedGateSaysNothingEvenWithOtherLineEnds) {
  work(0, "sed -i 's/$/\\r/' tokgate.yaml baselines/main/*");
  EXPECT_THAT(gate(0, "../bench.sh 100 50"), testing::StartsWith("PASS"));
}

TEST_F(Team, AnAcceptedTradeOffHoldsHoweverFarMainHasMovedOn) {
  work(0, "git checkout -qb change");
  EXPECT_THAT(gate(1, "../bench.sh 80 50", "--label ok"),
              AllOf(HasSubstr("--accept REASON"), HasSubstr("`ok`")));
  follow("command");
  gate(1, "../bench.sh 80 50");
  gate(0, "../bench.sh 80 50", "--approved");
  merge_after_more_records();
  EXPECT_THAT(gate(0, "../bench.sh 80 50"), testing::StartsWith("PASS"));
  gate(1, "../bench.sh 70 50");
}

TEST_F(Team, SoDoARenameAndARetirement) {
  for (const std::string key : {"rename_command", "command"}) {
    work(0, "git checkout -q main && git reset -q --hard origin/main && git checkout -qB change");
    gate(1, "LABELS='a c' ../bench.sh 100 50");
    follow(key);
    merge_after_more_records();
    gate(0, "LABELS='a c' ../bench.sh 100 50");
    gate(key == "command" ? 0 : 1, "LABELS='a c' ../bench.sh 100 40");
  }
}

TEST_F(Team, OfTwoOpenDecisionsTheOneMergedLastHolds) {
  work(0, "git checkout -qb late && ../bench.sh 60 50 | tokgate record - --accept late");
  commit("git checkout -qb change main && ../bench.sh 80 50 | tokgate record - --accept early");
  merge_after_more_records();
  work(0, "../bench.sh 80 50 | tokgate record -");
  commit("git merge -q --no-edit late");
  EXPECT_THAT(gate(0, "../bench.sh 60 50"), testing::StartsWith("PASS"));
}

TEST_F(Team, TheChangeThatAddsOrMendsTheGateIsToldWhatToDo) {
  work(0, "git branch sound && git rm -qr tokgate.yaml baselines");
  commit("git tag none && echo 'versoin: 1' >tokgate.yaml");
  commit("git checkout -q sound");
  for (const std::string ref : {"none", "none --baseline baselines/main", "main"}) {
    EXPECT_THAT(work(2, "tokgate check run.json --label ok --from-ref " + ref), HasSubstr("`ok`"));
    work(0, "tokgate check run.json --approved --from-ref " + ref);
  }
  EXPECT_THAT(gate(2, "../bench.sh 100 50"), HasSubstr("main:tokgate.yaml:1"));
}

TEST_F(Team, AShallowCloneIsToldHowToFetchTheRevision) {
  commit("git push -q origin HEAD:change");
  expect(0, "git clone -q --depth=1 -b change \"file://$PWD/origin.git\" shallow");
  const std::string check = "cd shallow && tokgate check ../work/run.json --from-ref origin/main";
  expect(0, "cd shallow && " + std::string(sdk::after(expect(2, check), "fetch it:")));
  expect(0, check);
  EXPECT_THAT(expect(2, "tokgate check work/run.json --from-ref main"),
              HasSubstr("not a git repository"));
  work(2, "tokgate check run.json --from-ref=--all");
  work(2, "tokgate check run.json --approved");
}

TEST_F(Team, RacingPipelinesAllGetTheirRecordsIn) {
  for (const std::string branch : {"main", "data"}) {
    expect(0, "branch=" + branch + R"sh(
      for i in 1 2 3 4 5 6; do git clone -q --depth=1 "file://$PWD/origin.git" $branch$i; done
      for i in 1 2 3 4 5 6; do
        (cd $branch$i && tokgate-push $branch "$(../bench.sh 10$i 50 | tokgate record - --print-file)") &
        jobs="$jobs $!"
      done
      for job in $jobs; do wait $job || exit; done)sh");
    const std::string names = pushed(branch);
    EXPECT_EQ(std::count(names.begin(), names.end(), '\n'), branch == "main" ? 7 : 6);
    EXPECT_EQ(expect(0, "cd " + branch +
                            "1 && git status --short -uno && git log --format=%s main | wc -l"),
              "1\n");
  }
}

TEST_F(Team, ARefusedPushIsAnErrorThatKeepsTheRecord) {
  expect(
      0,
      "printf '#!/bin/sh\\nexit 1' >origin.git/hooks/update && chmod +x origin.git/hooks/update");
  EXPECT_THAT(work(2, "tokgate-push main \"$(tokgate record run.json --print-file)\""),
              HasSubstr("can't push"));
  EXPECT_THAT(work(2, "head -n 9 baselines/main/000002-* >cut.json; tokgate-push main cut.json"),
              HasSubstr("no whole record"));
  work(0, "test -f baselines/main/000002-*");
}

TEST_F(Team, ASparseCheckoutStartsNoSecondBaseline) {
  work(0, "git sparse-checkout set --cone other && test ! -e baselines");
  for (const std::string command :
       {"record run.json", "check run.json", "baseline prune", "baseline list",
        "baseline retire --where label=a", "run --command true"})
    EXPECT_THAT(unwrapped(work(2, "tokgate " + command)),
                HasSubstr("git sparse-checkout add baselines/main"));
  EXPECT_THAT(work(2, "rm tokgate.yaml && tokgate init run.json"), HasSubstr("sparse"));
  work(0, "test ! -e baselines && test ! -e tokgate.yaml && git checkout -q tokgate.yaml");
  work(1, "../bench.sh 80 50 | tokgate check - --from-ref main");
  work(0, "tokgate record run.json --baseline elsewhere");
  work(0, "git sparse-checkout add baselines/main && tokgate check run.json");
}

TEST_F(Team, APushElsewhereLeavesOriginsBranchAndSkipsOnlyItsOwnPipeline) {
  expect(0, R"(git clone -q --bare origin.git other.git && cd other.git &&
    printf '#!/bin/sh\necho "$GIT_PUSH_OPTION_0" >option' >hooks/pre-receive && chmod +x hooks/pre-receive)");
  const std::string push =
      R"sh(GITLAB_CI=true TOKGATE_REMOTE=../other.git tokgate-push main "$(tokgate record run.json --print-file)")sh";
  const std::string before = work(0, "git rev-parse origin/main");
  work(0, push);
  work(0, "git -C ../other.git config receive.advertisePushOptions true && " + push);
  EXPECT_EQ(read("other.git/option"), "ci.skip\n");
  EXPECT_EQ(work(0, "git rev-parse origin/main"), before);
  EXPECT_THAT(expect(0, "git -C other.git log --format=%B main"), Not(HasSubstr("skip")));
}

std::string gitlab_job(const std::string& variables) {
  return "GATE_RUNS=run.json GATE_SWITCHES='true false false 0' CI_JOB_NAME_SLUG=gate "
         "CI_DEFAULT_BRANCH=main " +
         variables + " bash " + shell_quoted(SOURCE_DIR "/ci/gitlab/job");
}

TEST_F(Team, ThePushOfARecordRecordsNothingButANightlyThereDoes) {
  const auto records_after = [&](const std::string& event) {
    work(0, "git clean -qfd && git pull -q origin main && CI_COMMIT_SHA=$(git rev-parse HEAD) " +
                gitlab_job("GATE_MODE=both CI_COMMIT_BRANCH=main CI_PIPELINE_SOURCE=" + event));
    const std::string names = pushed("main");
    return std::count(names.begin(), names.end(), '\n');
  };
  EXPECT_EQ(records_after("push"), 2);
  EXPECT_EQ(records_after("push"), 2);
  EXPECT_EQ(records_after("schedule"), 3);
}

TEST_F(Team, CiRecordsOnlyOnTheDefaultBranchAndGivesTheWorseExitCode) {
  const auto records_after = [&](int code, const std::string& speeds, const std::string& facts) {
    work(code, "git clean -qfd && ../bench.sh " + speeds + " >run.json && tokgate ci " + facts +
                   " -- run.json");
    return work(0, "git status --short").empty() ? 0 : 1;
  };
  EXPECT_EQ(records_after(0, "100 50", "--branch main"), 0);
  EXPECT_EQ(records_after(0, "100 50", "--mode both"), 0);
  EXPECT_EQ(records_after(0, "100 50", "--mode both --branch main --request 7"), 0);
  EXPECT_EQ(records_after(0, "100 50", "--mode both --branch topic --target main"), 0);
  EXPECT_EQ(records_after(0, "100 50", "--mode both --branch a --target main --from-ref none"), 1);
  EXPECT_EQ(records_after(1, "80 50", "--mode both --branch main"), 1);
  EXPECT_EQ(records_after(0, "80 50", "--mode record --branch main"), 1);
  EXPECT_EQ(records_after(9, "100 50 20", "--mode both --branch main --warn-exit-code 9"), 1);
  EXPECT_EQ(records_after(2, "100 50", "--mode both --branch main --from-ref absent"), 1);
  EXPECT_EQ(records_after(2, "100 50", "--mode all --branch main"), 0);
  EXPECT_THAT(work(1, "tokgate ci --mode record --branch main -- run.json ../sglang-joined.txt"),
              HasSubstr("Recorded "));
}

TEST_F(Team, CiHoldsAChangeToItsTargetUntilItIsApproved) {
  work(0, "../bench.sh 80 50 >run.json && tokgate record run.json --accept mine");
  commit("git branch old HEAD~");
  const std::string request = "tokgate ci --target old --request 7 --label fine ";
  EXPECT_THAT(work(1, request + "-- run.json"), HasSubstr("`fine`"));
  work(0, request + "--approved -- run.json");
  work(0, request + "--from-ref main -- run.json");
  work(0, request + "-- --where label=b -- run.json");
}

TEST_F(Team, TheJobMergesShardsAndMissesADeadOne) {
  work(0, "tokgate check run.json --report json=shard.json");
  const auto merge = [](const std::string& shards) {
    return gitlab_job(
        "GATE_MODE=report GATE_RUNS=shard.json GATE_ARGS='--set a=b' "
        "GATE_SWITCHES='true false false " +
        shards + "'");
  };
  work(0, merge("1"));
  work(2, merge("2"));
  EXPECT_THAT(read("work/tokgate-reports/gate/report.md"), HasSubstr("ERROR"));
}

TEST_F(Team, TheMergeQueueFailsOnlyForALossThatMainHadNot) {
  work(0, "for speed in 80 80.1; do ../bench.sh $speed 50 | tokgate record -; done");
  commit();
  const auto step = [&](int code, const std::string& event, const std::string& speed) {
    work(code, "../bench.sh " + speed + " 50 >run.json && GITHUB_EVENT_NAME=" + event +
                   " GITHUB_SHA=$(git rev-parse HEAD) GITHUB_REF=refs/heads/main "
                   "GITHUB_WORKSPACE=$PWD RUNNER_TEMP=.. GITHUB_OUTPUT=../outputs GATE_BIN=none "
                   "GATE_REQUEST= GATE_APPROVED=false GATE_RUNS=run.json bash " +
                   shell_quoted(SOURCE_DIR "/ci/github/step"));
  };
  step(1, "push", "80");
  step(0, "merge_group", "80");
  step(1, "merge_group", "65");
}

TEST_F(Team, ShardsOfAbWithoutATargetPassTogether) {
  const std::string job = "GATE_MODE=ab GATE_RUNS= CI_COMMIT_BRANCH=main CI_JOB_NAME_SLUG=";
  for (const char* shard : {"a", "b"})
    EXPECT_THAT(work(0, gitlab_job(job + shard)), HasSubstr("Nothing is compared"));
  EXPECT_THAT(work(0, "tokgate report tokgate-reports --expect 2"),
              HasSubstr("Nothing is compared"));
}

TEST_F(Team, AbFetchesTheTargetsCommitOfAShallowSubmodule) {
  const std::string local =
      "export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=protocol.file.allow GIT_CONFIG_VALUE_0=always; ";
  const auto set_speed = [&](const std::string& speed) {
    expect(0, "cd engine && echo " + speed + " >speed && git add -A && git commit -qm Speed");
  };
  expect(0, "git init -q engine");
  set_speed("100");
  work(0,
       local + R"(git submodule -q add "file://$PWD/../engine" 'third party' && cp ../bench.sh . &&
    echo 'benchmarks: [{name: all, run: ./bench.sh $(cat third*/speed)}]' >>tokgate.yaml)");
  commit("git push -q origin HEAD:main");
  set_speed("70");
  work(0, local + "git -C 'third party' pull -q");
  commit("git push -q origin HEAD:refs/heads/change");
  expect(1, local +
                R"(git clone -q --depth=1 --recurse-submodules --shallow-submodules -b change )"
                R"("file://$PWD/origin.git" job && cd job && )" +
                gitlab_job("GATE_MODE=ab GATE_RUNS= CI_MERGE_REQUEST_IID=7"));
}

TEST_F(Team, RetriesOfAPushStayRedWithABaselineOutsideTheClone) {
  work(0, "tokgate record run.json --baseline ../kept && ../bench.sh 94 50 >run.json");
  for (int retry = 0; retry < 4; ++retry)
    work(1,
         "tokgate ci --mode both --branch main --event push --commit c1 -- --baseline ../kept "
         "run.json");
}

TEST_F(Team, AnEmptyLabelApprovesNoMergeRequest) {
  work(0, "../bench.sh 80 50 >run.json && tokgate record run.json --accept mine");
  for (const std::string labels : {"", "bug"})
    work(1, gitlab_job("CI_MERGE_REQUEST_IID=7 GATE_LABEL= CI_MERGE_REQUEST_LABELS=" + labels));
  work(0, gitlab_job("CI_MERGE_REQUEST_IID=7 GATE_LABEL=ok CI_MERGE_REQUEST_LABELS=bug,ok"));
}

TEST_F(Team, ADecisionInTheTreeOutlastsALateRecordOnADataBranch) {
  const std::string data = "--baseline-ref origin/data";
  const auto record = [&](const std::string& speeds, const std::string& flags) {
    work(0, "file=$(../bench.sh " + speeds + " | tokgate record - --print-file " + flags +
                ") && tokgate-push data $file && rm $file");
  };
  record("101 50", "");
  work(0, "git checkout -qb change");
  gate(1, "../bench.sh 80 50", data);
  follow("command");
  gate(1, "../bench.sh 80 50", data);
  commit("git checkout -q main");
  record("100 50", data);
  record("99 50", data);
  work(0, "git merge -q change");
  EXPECT_THAT(gate(0, "../bench.sh 80 50", data), testing::StartsWith("PASS"));
  record("60 50", data + " --commit slow");
  gate(1, "../bench.sh 60 50", data);
  record("61 50", data + " --commit slow");
  gate(0, "../bench.sh 60 50", data);
  gate(1, "../bench.sh 60 50", data + " --commit slow");
  EXPECT_THAT(work(0, "tokgate history " + data), HasSubstr("7 records"));
}

class Init : public ProgramTest {};

TEST_F(Init, FiveRunsGiveAGateThatKnowsItsNoise) {
  expect(0, "mkdir runs; for s in 100 101 99 100.5 99.5; do ./bench.sh $s >runs/$s.json; done");
  EXPECT_THAT(
      expect(0, "tokgate init runs --baseline 'my: base' --set 'gpu=A 100' --ci github"),
      AllOf(HasSubstr("5 runs of 1 case"), HasSubstr("typically strays"), HasSubstr("uses: OWNER"),
            HasSubstr("--set 'gpu=A 100'"), Not(HasSubstr("include:"))));
  EXPECT_THAT(expect(1, "./bench.sh 90 | tokgate check - --set 'gpu=A 100'"),
              HasSubstr("noise in 5 records"));
}

TEST_F(Init, AnOutlierIsNamedAndSetsNoLevelWhereverItStands) {
  expect(0, "for s in 100 101 99 100.5 60; do ./bench.sh $s >$s; done");
  for (const std::string runs :
       {"60 100 101 99 100.5", "100 101 60 99 100.5", "100 101 99 100.5 60"}) {
    EXPECT_THAT(expect(0, "rm -rf tokgate.yaml baselines; tokgate init " + runs),
                HasSubstr("warning: 60: decode_tps"));
    expect(1, "./bench.sh 61 | tokgate check -");
    EXPECT_THAT(expect(0, "./bench.sh 100 | tokgate check -"), testing::StartsWith("PASS"));
  }
}

TEST_F(Init, AnOutlierInAFolderIsNamedByItsOwnFile) {
  expect(0,
         "for s in 100 101 60 99 102; do mkdir r$s; LABELS=a ./bench.sh 50 >r$s/a.json; "
         "LABELS=z ./bench.sh $s >r$s/z.json; done");
  EXPECT_THAT(expect(0, "tokgate init r100 r101 r60 r99 r102"),
              AllOf(HasSubstr("warning: r60/z.json: decode_tps of z"), Not(HasSubstr("a.json"))));
}

TEST_F(Init, TheSnippetsNameRunsThatHoldEveryCase) {
  expect(0, "mkdir out; ./bench.sh 100 >out/a1; ./bench.sh 99 >a2; LABELS=z ./bench.sh 50 >z1");
  for (const auto& [runs, input] :
       std::vector<std::pair<std::string, std::string>>{{"out", "out"},
                                                        {"a2 out", "a2"},
                                                        {"a2 out z1", "|\n        a2\n        z1"},
                                                        {"- <a2", "bench.log"}}) {
    for (const char* platform : {"github ", "gitlab "}) {
      EXPECT_THAT(
          expect(0, "rm -rf tokgate.yaml baselines; tokgate init --ci " + (platform + runs)),
          HasSubstr("runs: " + input + "\n      mode:"));
    }
  }
}

TEST_F(Init, AsksForMoreRunsAndCountsNoCopy) {
  EXPECT_THAT(
      expect(
          0,
          "./bench.sh 100 >a; cp a b; ./bench.sh 99 >c; touch .gitlab-ci.yml; tokgate init a b c"),
      AllOf(HasSubstr("3 more times"), HasSubstr("very same figures"), HasSubstr("include:"),
            Not(HasSubstr("uses:"))));
}

TEST_F(Init, CountsCopiesInAFolderOnce) {
  EXPECT_THAT(unwrapped(expect(0,
                               "mkdir r; ./bench.sh 100 >r/1; cp r/1 r/2; ./bench.sh 99 >r/3; "
                               "tokgate init r")),
              AllOf(HasSubstr("recorded 2 runs"), HasSubstr("r/2: an earlier run")));
}

TEST_F(Init, OverwritesNothingAndLeavesNothingHalfDone) {
  expect(1, "tokgate init sglang-joined.txt");
  expect(2, "tokgate init tabbyapi.txt absent.log");
  expect(2, "tokgate init tabbyapi.txt --baseline bench.sh");
  expect(0, "test ! -e tokgate.yaml && test ! -e baselines");
  expect(2, "tokgate init tabbyapi.txt --baseline baseline-format-1");
  write("tokgate.yaml", "mine");
  expect(2, "tokgate init tabbyapi.txt");
  EXPECT_EQ(read("tokgate.yaml"), "mine");
}

}  // namespace
}  // namespace tokgate::test::team_test
