// `ab` and `bisect` on the commits of a repository.
#include <fmt/format.h>

#include "e2e/engine.hpp"

namespace tokgate::test::revisions_test {
namespace {

class Revisions : public EngineTest {
 protected:
  void SetUp() override {
    start(built_benchmark);
    engine(0, "git tag v1");
  }

  std::size_t builds() const { return take("builds").size(); }

  void idle_commits(int count) const {
    engine(0, fmt::format("for i in $(seq {}); do git commit -q --allow-empty -m Idle$i; done",
                          count));
  }

  static auto blames(const std::string& commit) {
    return HasSubstr("FAIL the first bad commit is " + short_commit(commit));
  }
};

TEST_F(Revisions, TheUsersRepositoryIsOnlyRead) {
  commit("echo 80 >speed");
  engine(0,
         "echo 70 >speed; git stash -q; echo 60 >speed; git add speed; echo 50 >speed; touch -t "
         "200001010000 make.sh");
  const std::string fingerprint = "find . -type f ! -path './built/*' | sort | xargs cksum";
  const std::string before = engine(0, fingerprint);
  // As in a hook.
  engine(1, "GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index tokgate ab v1");
  engine(1, "tokgate bisect v1");
  EXPECT_EQ(engine(0, fingerprint), before);
}

TEST_F(Revisions, ABuildIsUsedAgainOnlyIfThatCommandFinishedIt) {
  EXPECT_THAT(engine(0, "tokgate ab v1 HEAD"), HasSubstr("both sides are the same commit"));
  EXPECT_EQ(builds(), 1U);
  engine(0, "tokgate ab v1 HEAD");
  EXPECT_EQ(builds(), 0U);
  write_policy(replaced(built_benchmark, "sh make.sh", R"(sh make.sh; eval "$END")"));
  for (const char* end : {"exit 1", "kill -INT $PPID; sleep 200", "kill -KILL $PPID"})
    engine(2, fmt::format("END='{}' tokgate ab v1 HEAD 2>&1", end));
  engine(2, "END='sleep 200' tokgate ab v1 HEAD --timeout 1");
  engine(0, "tokgate ab v1 HEAD");
  EXPECT_EQ(builds(), 5U);
  EXPECT_THAT(engine(0, "tokgate cache clear; ls ../cache/tokgate/builds"),
              testing::MatchesRegex("Removed 2 builds from .*/builds. "));
}

TEST_F(Revisions, WithoutAPolicyTheErrorSaysWhereToGetOne) {
  for (const std::string command : {"ab v1", "run", "history"})
    EXPECT_THAT(engine(2, "mkdir -p a/b; cd a/b; tokgate " + command),
                HasSubstr("run this in ../.., which has a tokgate.yaml"));
  commit("git rm -q --cached tokgate.yaml; mv tokgate.yaml ..");
  EXPECT_THAT(engine(2, "tokgate ab v1"), HasSubstr("`tokgate init --command CMD`"));
  EXPECT_THAT(engine(2, "cp ../tokgate.yaml .; tokgate ab v1 --from-ref HEAD --label ok"),
              AllOf(HasSubstr("HEAD:tokgate.yaml: there is no such file"),
                    HasSubstr("label the request `ok`")));
}

TEST_F(Revisions, AFailureInACleanCheckoutPointsToUntrackedFiles) {
  const auto hint = HasSubstr("through $TOKGATE_ROOT");
  engine(0, "touch model");
  for (const char* command : {"sh make.sh", "./speak"}) {
    write_policy(replaced(built_benchmark, command, fmt::format("cat model && {}", command)));
    EXPECT_THAT(engine(2, "tokgate ab v1"), hint);
  }
  EXPECT_THAT(engine(2, "rm model; tokgate run --no-baseline"), Not(hint));
}

TEST_F(Revisions, TheCacheKeepsTheBuildsThatWereUsedLast) {
  idle_commits(13);
  engine(
      0,
      "for commit in $(git rev-list HEAD); do tokgate ab v1 $commit --max-rounds 1 || exit; done");
  EXPECT_EQ(builds(), 14U);
  EXPECT_EQ(engine(0, "ls -d ../cache/tokgate/builds/*/ | wc -l | tr -d ' '"), "12 ");
}

TEST_F(Revisions, TwoJobsShareOneBuildAndClearingSparesIt) {
  commit("echo 'sleep 1; tokgate cache clear' >>make.sh");
  engine(0, "tokgate ab HEAD HEAD & first=$!; tokgate ab HEAD HEAD && wait $first");
  EXPECT_EQ(builds(), 1U);
}

TEST_F(Revisions, ACheckoutKnowsItsVersionAndHasItsSubmodules) {
  const std::string git = "git -c protocol.file.allow=always ";
  expect(
      0,
      "git init -q kernels && cd kernels && echo 100 >speed && git add . && git commit -qm Fast");
  commit(
      git +
      R"(submodule -q add "$PWD/../kernels" 'third party' && echo 'git describe --tags && mkdir -p built && cp third*/speed built' >make.sh)");
  const std::string slow = commit("(cd third* && echo 80 >speed && git commit -qam Slow)");
  engine(1, "tokgate ab HEAD~1");
  EXPECT_THAT(engine(1, "tokgate bisect v1"), blames(slow));
  commit("git update-index --cacheinfo 160000," + std::string(40, '1') +
         ",'third party' && git commit -qm Lost");
  EXPECT_THAT(engine(2, "tokgate ab HEAD~1"), HasSubstr("third party' fetch origin 1111"));
}

TEST_F(Revisions, AShallowCloneIsToldWhatToFetch) {
  idle_commits(2);
  const std::string slow = commit("echo 80 >speed");
  const std::string there = "cd ../shallow && ";
  engine(0, R"(git clone -q --depth=1 "file://$PWD" ../shallow)");
  EXPECT_THAT(engine(2, there + "tokgate ab v1"), HasSubstr("git fetch --depth=1 origin"));
  engine(1, there + "git fetch -q --depth=1 origin tag v1 && tokgate ab v1");
  EXPECT_THAT(engine(2, there + "tokgate bisect v1"), HasSubstr("git fetch --unshallow origin"));
  EXPECT_THAT(engine(1, there + "git fetch -q --unshallow origin && tokgate bisect v1"),
              blames(slow));
}

TEST_F(Revisions, BisectRunsOnlyWhatDiffersAndGivesTheCommitsOwnChange) {
  write_policy(replaced(built_benchmark, "}]", "}, {name: steady, run: ./speak 50 steady}]"));
  commit("echo 99 >speed");
  const std::string slow = commit("echo 80 >speed", "Tile the kernel");
  idle_commits(3);
  EXPECT_THAT(engine(1, "tokgate bisect v1"),
              AllOf(blames(slow), HasSubstr("(Tile the kernel)"),
                    HasSubstr("from 99 to 80, -19.2% (95% interval -19.2% to -19.2%), of -20.0%")));
  EXPECT_EQ(expect(0, "grep -c steady calls"), "6\n");
}

TEST_F(Revisions, BisectFollowsAMergeIntoItsBranch) {
  engine(0, "git checkout -qb side");
  const std::string slow = commit("echo 80 >speed");
  commit("touch side");
  commit("git checkout -q main && touch one");
  commit("touch two");
  EXPECT_THAT(engine(1, "git merge -q side -m Merge && tokgate bisect v1"), blames(slow));
  EXPECT_THAT(engine(2, "tokgate bisect side main~1"), HasSubstr("git merge-base"));
  EXPECT_THAT(engine(2, "tokgate bisect main v1"), HasSubstr("older one first"));
}

TEST_F(Revisions, CommitsThatDontBuildMayAllBeToBlame) {
  idle_commits(2);
  const std::string broken = commit("echo 80 >speed; echo false >>make.sh");
  const std::string mended = commit("git checkout v1 make.sh 2>/dev/null");
  idle_commits(2);
  EXPECT_THAT(
      engine(1, "tokgate bisect v1 --json"),
      AllOf(HasSubstr('"' + broken), HasSubstr('"' + mended), HasSubstr("which doesn't build")));
}

TEST_F(Revisions, ACrashOrAnInvalidRunIsBadUnlessTheGoodEndHasItToo) {
  for (const char* fault : {"kill -SEGV $$", "exec true", "exec ./speak.old 0"}) {
    engine(0, "git reset -q --hard v1");
    idle_commits(2);
    const std::string bad = commit("cp speak speak.old && printf '#!/bin/sh\\n%s\\n' '" +
                                   std::string(fault) + "' >speak");
    idle_commits(2);
    EXPECT_THAT(engine(1, "tokgate bisect v1"), blames(bad)) << fault;
    for (const char* seed : {"1", "2", "3"})
      engine(2, "tokgate bisect HEAD~1 --seed " + std::string(seed));
  }
}

TEST_F(Revisions, AFixedLimitThatBothEndsBreakBlamesNobody) {
  idle_commits(2);
  write_policy(std::string(built_benchmark) + "rules: [{metric: decode_tps, min: 200}]\n");
  EXPECT_THAT(engine(0, "tokgate bisect v1 --json"), HasSubstr(R"("culprits": [])"));
  EXPECT_THAT(engine(2, "tokgate bisect v1 --metric decode_tsp"), HasSubstr("matches nothing"));
}

TEST_F(Revisions, HistoryGivesTheCommandThatFindsALossOrAGain) {
  std::vector<std::string> steps;
  for (const char* speed : {"100", "97", "110"}) {
    steps.push_back(commit(fmt::format("echo {} >speed", speed)));
    engine(0,
           "for i in 1 2 3 4; do git commit -q --allow-empty -m Night && tokgate run --record || "
           "exit; done");
  }
  for (const std::size_t change : {1U, 2U}) {
    EXPECT_THAT(
        engine(
            1,
            fmt::format(
                R"sh(eval "$(tokgate history --json | grep -o 'tokgate bisect[^"]*' | sed -n {}p)")sh",
                change)),
        blames(steps[change]));
  }
  EXPECT_THAT(engine(0, "tokgate history --verbose"),
              HasSubstr("--metric decode_tps --where benchmark=decode"));
}

}  // namespace
}  // namespace tokgate::test::revisions_test
