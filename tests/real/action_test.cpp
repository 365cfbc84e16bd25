// The GitHub action under act, and the workflows under actionlint.
#include <fmt/format.h>

#include "disk/file.hpp"
#include "e2e/team.hpp"
#include "real/tools.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::action_test {
namespace {

class RealAction : public TeamTest {
 protected:
  /// Runs a job on a clone of depth 1, as actions/checkout makes. `change` and `merged` are pull
  /// requests, `v9` is a tag, and `work` is first pushed as `change` or `topic`.
  std::string act(int code, const std::string& speeds, const std::string& inputs,
                  const std::string& branch = "change", const std::string& label = "none") const {
    write("job.yml", fmt::format(R"(on:
  push:
  pull_request:
  schedule: [cron: '0 3 * * *']
jobs:
  bench:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: {3}
      - run: mkdir logs && {0}/bench.sh {1} >'logs/my run.json'
      - id: gate
        uses: team/tokgate/ci/github@v1
        with: {{ runs: {4}, {2} }}
      - if: always()
        run: |
          echo "got ${{{{ steps.gate.outputs.verdict }}}} with ${{{{ steps.gate.outputs.fail }}}}"
          echo files: $(ls "${{{{ steps.gate.outputs.reports }}}}")
)",
                                 folder(), speeds, inputs, after_checkout, runs));
    const bool is_request = branch == "change" || branch == "merged";
    write(
        "event.json",
        is_request
            ? fmt::format(
                  R"({{"number": 7, "repository": {{"default_branch": "main"}}, "pull_request":
        {{"number": 7, "base": {{"ref": "main"}}, "head": {{"ref": "change", "sha": "{}"}}, "labels": [{{"name": "{}"}}]}}}})",
                  head, label)
            : fmt::format(R"({{"ref": "refs/{}/{}", "repository": {{"default_branch": "main"}}}})",
                          branch == "v9" ? "tags" : "heads", branch));
    if (branch == "change" || branch == "topic")
      commit("git push -qf origin HEAD:refs/heads/" + branch);
    expect(0, "rm -rf checkout && git clone -q --depth=1 -b " + branch +
                  " \"file://$PWD/origin.git\" checkout");
    // Whatever act might want from GitHub, it would ask the mock.
    return expect(
        code, with_forge(
                  "forge.json",
                  fmt::format(
                      "HOME=$PWD/home XDG_CACHE_HOME= XDG_CONFIG_HOME= ACT_DISABLE_VERSION_CHECK=1 "
                      "act {} -C checkout -W $PWD/job.yml -e $PWD/event.json "
                      "-P ubuntu-latest=-self-hosted --action-offline-mode --no-cache-server "
                      "--artifact-server-addr 127.0.0.1 "
                      "--cache-server-addr 127.0.0.1 --github-instance ${{FORGE#*//}} --env "
                      "GITHUB_API_URL=$FORGE --env GITHUB_REPOSITORY=team/app "
                      "-s GITHUB_TOKEN=secret --local-repository team/tokgate@v1=$PWD/source "
                      "--local-repository actions/cache@v4=$PWD/cache",
                      is_request ? "pull_request" : event)));
  }

  void SetUp() override {
    TeamTest::SetUp();
    expect(0, publish_source());
    expect(0, "git clone -q \"file://$PWD/source.git\" source");
    write("forge.json", "{}");
    tarball = "package: '" + expect(0, "printf %s " + package(".tar.gz")) + "'";
  }

  std::string tarball;
  std::string after_checkout = "ls";
  std::string head;
  std::string event = "push";
  std::string runs = "logs/*.json";
};

TEST_F(RealAction, APassARegressionAndAnError) {
  EXPECT_THAT(
      act(0, "100 50", tarball),
      AllOf(HasSubstr("got pass with 0"), HasSubstr("tokgate: PASS"),
            HasSubstr(
                "files: codequality.json junit.xml report.csv report.html report.json report.md")));
  EXPECT_THAT(act(1, "80 50", tarball),
              AllOf(HasSubstr("got fail with 1"), HasSubstr("::error title=tokgate")));
  EXPECT_THAT(act(1, "", tarball),
              AllOf(HasSubstr("got error with 0"), HasSubstr("exit status 2")));
  EXPECT_THAT(act(1, "100 50", "package: absent.tar.gz"), HasSubstr("got error"));
}

TEST_F(RealAction, ItRunsTheBenchmarksItselfOrBesideTheTargets) {
  add_benchmark();
  runs = "''";
  act(0, "", tarball + ", mode: run", "main");
  EXPECT_THAT(pushed("main"), HasSubstr("000002-"));
  EXPECT_THAT(act(0, "", tarball + ", mode: ab", "main"), HasSubstr("Nothing is compared"));
  work(0, "git pull -q origin main && echo 80 50 >speeds");
  for (const char* mode : {"run", "ab"})
    EXPECT_THAT(act(1, "", tarball + ", mode: " + mode), HasSubstr("got fail with 1"));
  EXPECT_THAT(pushed("main"), Not(HasSubstr("000003-")));
}

TEST_F(RealAction, ARefusedPushShowsNoToken) {
  work(0, "tokgate record run.json");
  for (const std::string login : {"hunter2", "oauth2:hunter2"}) {
    EXPECT_THAT(expect(2, with_forge("forge.json", "cd work && TOKGATE_REMOTE=http://" + login +
                                                       "@${FORGE#*//}/app.git tokgate-push main "
                                                       "baselines/main/000002-*")),
                AllOf(HasSubstr("fatal"), Not(HasSubstr("hunter2"))));
  }
}

TEST_F(RealAction, OnlyTheLabelLetsAChangeUseItsOwnFiles) {
  work(0, "../bench.sh 80 50 | tokgate record - --accept mine");
  const std::string deb = "package: '" + expect(0, "printf %s " + package(".deb")) + "'";
  EXPECT_THAT(act(1, "80 50", deb),
              AllOf(HasSubstr("edits the gate"), HasSubstr("`tokgate-accept`")));
  act(1, "80 50", tarball, "topic");
  EXPECT_THAT(act(0, "80 50", tarball, "change", "tokgate-accept"), HasSubstr("edits the gate"));
}

TEST_F(RealAction, ANightlyChecksAndRecordsButAChangeNeverRecords) {
  const std::string inputs = tarball + ", mode: both";
  act(0, "100 50", inputs);
  act(0, "100 50", inputs, "topic");
  EXPECT_THAT(pushed("main"), Not(HasSubstr("000002")));
  act(0, "101 50", inputs, "main");
  EXPECT_THAT(act(0, "100 50", inputs, "main"), HasSubstr("only adds a record"));
  EXPECT_THAT(pushed("main"), AllOf(HasSubstr("000002"), Not(HasSubstr("000003"))));
  event = "schedule";
  act(1, "80 50", inputs, "main");
  EXPECT_THAT(pushed("main"), HasSubstr("000003"));
}

TEST_F(RealAction, ADataBranchGetsOnlyMainsRunsAndARetryStaysRed) {
  const std::string inputs =
      tarball + ", mode: both, data-branch: data, args: \"--where 'label=a' --files repeats\"";
  EXPECT_THAT(act(0, "101", inputs, "main"), HasSubstr("no branch data yet"));
  commit("git push -q origin HEAD:main && git push -q origin HEAD:refs/tags/v9");
  act(1, "60", inputs, "main");
  act(1, "60", inputs, "main");
  act(1, "61", inputs, "v9");
  EXPECT_EQ(expect(0, "git -C origin.git rev-list --count data"), "2\n");
}

TEST_F(RealAction, AChangeThatAnEventOfMainChecksOutIsStillAChange) {
  work(0, "../bench.sh 80 50 | tokgate record - --accept mine");
  commit("git push -q origin HEAD:refs/heads/topic");
  after_checkout = "git fetch -q origin topic && git checkout -q FETCH_HEAD";
  EXPECT_THAT(act(1, "80 50", tarball + ", mode: both", "main"),
              AllOf(HasSubstr("has no labels"), HasSubstr("Nothing is recorded")));
}

TEST_F(RealAction, ARerunIsHeldToTheCommitThatItWasMergedWith) {
  work(0, "git checkout -qb change");
  commit(
      "git checkout -q --detach main && git merge -q --no-ff --no-edit change && git push -q "
      "origin HEAD:refs/heads/merged");
  work(0, "git checkout -q main && ../bench.sh 130 50 | tokgate record - --accept faster");
  commit("git push -q origin main");
  head = work(0, "git rev-parse change | tr -d '\\n'");
  EXPECT_THAT(act(0, "100 50", tarball, "merged"), HasSubstr("got pass"));
}

TEST_F(RealAction, ItWorksWhereAnotherUserOwnsTheCheckout) {
  after_checkout = "echo GIT_TEST_ASSUME_DIFFERENT_OWNER=1 >>$GITHUB_ENV";
  EXPECT_THAT(act(0, "100 50", tarball), HasSubstr("got pass"));
}

TEST_F(RealAction, ItMergesShardsAndMissesADeadOne) {
  work(0,
       "for s in a b; do tokgate check run.json --where label=$s --report "
       "json=../shards/$s/report.json; done");
  runs = path("shards");
  EXPECT_THAT(act(0, "", tarball + ", mode: report, expect: 2"), HasSubstr("got pass"));
  EXPECT_THAT(act(1, "", tarball + ", mode: report, expect: 3"), HasSubstr("got error"));
}

TEST_F(RealAction, ACommentThatFailsChangesNoVerdict) {
  act(1, "80 50", tarball + ", comment: true");
  act(1, "", tarball + ", comment: true");
  EXPECT_THAT(read("forge.json"), HasSubstr("tokgate: ERROR"));
  act(0, "100 50", tarball + ", comment: true");
  EXPECT_THAT(expect(0, "jq -r '.comments[].body' forge.json"),
              AllOf(HasSubstr("tokgate: PASS"), Not(HasSubstr("FAIL"))));
  write("forge.json", R"({"read_only": true})");
  EXPECT_THAT(act(0, "100 50", tarball + ", comment: true"), HasSubstr("The verdict stands"));
  act(1, "80 50", tarball + ", comment: true");
}

TEST_F(RealAction, ItBuildsItselfOnceFromAClone) {
  // Stand-ins for actions/cache, which keep the folder beside them.
  for (const auto& [name, script] :
       {std::pair("save", R"(cp -a "$FOLDER" "$KEPT")"),
        {"restore", R"(mkdir -p "${FOLDER%/*}"; test ! -d "$KEPT" || cp -a "$KEPT" "$FOLDER")"}}) {
    write(fmt::format("cache/{}/action.yml", name), fmt::format(R"(name: cache
description: cache
inputs: {{ key: {{ description: key }}, path: {{ description: path }} }}
runs:
  using: composite
  steps:
    - shell: bash
      run: '{}'
      env: {{ FOLDER: "${{{{ inputs.path }}}}", KEPT: "{}/${{{{ inputs.key }}}}" }}
)",
                                                                script, folder()));
  }
  // Unoptimised, it builds faster, unless a compiler cache has the optimised objects.
  if (std::getenv("CMAKE_CXX_COMPILER_LAUNCHER") == nullptr) setenv("CMAKE_BUILD_TYPE", "None", 1);
  EXPECT_THAT(act(1, "80 50", "cache: actions"),
              AllOf(HasSubstr("building in"), HasSubstr("got fail")));
  EXPECT_THAT(act(0, "100 50", ""), HasSubstr("Using the cached build"));
  expect(0, "rm -r home");
  EXPECT_THAT(act(0, "100 50", "cache: actions"), HasSubstr("Using the cached build"));
}

TEST_F(RealAction, TheWorkflowsHereAndInTheManualPassActionlint) {
  const std::string manual = read_file(SOURCE_DIR "/docs/ci.md", 1);
  int count = 0;
  const auto add = [&](const std::string& workflow) {
    const std::string text = replaced(workflow, "OWNER/tokgate/ci/github@v" VERSION, "./ci/github");
    write(fmt::format("source/.github/workflows/{}.yml", ++count), text);
  };
  for (const std::string_view block : sdk::split(manual, "```")) {
    if (block.starts_with("yaml\non:")) add(std::string(block.substr(5)));
  }
  EXPECT_GE(count, 2);
  add("on: push\njobs:\n a:\n  runs-on: ubuntu-latest\n  steps:\n  - uses:" +
      expect(0,
             "tokgate init tabbyapi.txt --ci github --set a=b | sed '1,/# GitHub/d; /^#/d; s/.*- "
             "uses://'"));
  expect(0, "cp " + shell_quoted(SOURCE_DIR "/.github/workflows") +
                "/* source/.github/workflows && cd source && actionlint");
}

}  // namespace
}  // namespace tokgate::test::action_test
