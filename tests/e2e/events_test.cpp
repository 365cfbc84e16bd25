// `history`, dates, and comparing recorded commits.
#include "e2e/nightly.hpp"
#include "e2e/program.hpp"

namespace tokgate::test::events_test {
namespace {

using testing::ContainsRegex;

class Events : public ProgramTest {
 protected:
  std::string history(const std::string& flags = "") const {
    return unwrapped(expect(0, "tokgate history --baseline nightly " + flags));
  }
};

TEST_F(Events, EachIsToldOnceWithWhatCameOfIt) {
  expect(0, nightly_records);
  EXPECT_THAT(history(), AllOf(HasSubstr("3 events in 16 records"),
                               ContainsRegex("2026-10-15 commit n5, after commit n4 3 cases: "
                                             "output_tps -8.0%[^:]* recovered at commit n9"),
                               HasSubstr("engine_version from '0.7.0' to '0.8.0' neither accepted "
                                         "nor recovered tokgate bisect n12 n13")));
  expect(0,
         "VERSION=0.8.0 ./sweep.sh 20 0.96 1 4 16 | tokgate record - --baseline nightly --commit "
         "n17 --accept safer");
  EXPECT_THAT(history(), AllOf(HasSubstr("3 events"), HasSubstr("accepted at commit n17: safer"),
                               Not(HasSubstr("bisect"))));
  EXPECT_THAT(history("--verbose"), HasSubstr("concurrency=16 output_tps"));
}

TEST_F(Events, NeitherOneCommitNorALostMetricHidesAny) {
  expect(
      0,
      R"(day=10; for speed in 1.0 1.0 1.0 1.0 0.8 0.8 0.8 0.8 1.0 1.0 1.0 1.0; do day=$((day + 1))
    ./sweep.sh 20 ${speed}0$day 4 | tokgate record - --baseline nightly --commit v1; done)");
  EXPECT_THAT(history("--metric total_tps"), HasSubstr("2 events"));
  expect(0,
         "./sweep.sh 20 1 4 | sed s/total_tps/request_rps/ | tokgate record - --baseline nightly");
  EXPECT_THAT(history("--metric total_tps"), HasSubstr("2 events"));
}

TEST_F(Events, APeriodIncludesBothOfItsDays) {
  expect(0, nightly_records);
  for (const std::string kind : {"text", "markdown", "csv"}) {
    EXPECT_THAT(history("--since 2026-10-19 --until 2026-10-19 --report " + kind),
                AllOf(HasSubstr("n9, after"), Not(HasSubstr("n5")), Not(HasSubstr("n13"))));
  }
  EXPECT_THAT(history("--since 2027-01-01"), HasSubstr("No change of level in 0 records"));
  for (const std::string flags : {"--since 2026-02-30", "--until 10/19/2026", "--since 2026-10-191",
                                  "--since 2026-11-01 --until 2026-10-01"})
    expect(2, "tokgate history --baseline nightly " + flags);
}

TEST_F(Events, ADateComesFromTheFlagElseTheRunAndDecidesNoOrder) {
  expect(0, R"(./bench.sh 100 | sed 's/"gpu"/"date": "2025-03-04T10:00:00Z", &/' >dated
    tokgate record dated --baseline nightly --commit a --date 2025-06-01; tokgate record dated --baseline nightly --commit b)");
  EXPECT_THAT(unwrapped(expect(0, "tokgate baseline list --baseline nightly")),
              ContainsRegex("1 run 2025-06-01 a .*2 run 2025-03-04 b"));
}

TEST_F(Events, CompareTakesRecordedCommits) {
  const std::string hash(40, 'c');
  expect(0,
         "./bench.sh 100 | tokgate record - --baseline b --commit v1; ./bench.sh 80 >slow; tokgate "
         "record slow --baseline b --commit " +
             hash);
  EXPECT_THAT(expect(1, "tokgate compare v1 ccccccc --baseline b"), HasSubstr("100 -> 80"));
  expect(0, "tokgate compare ccccccc slow --baseline b");
  EXPECT_THAT(unwrapped(expect(2, "tokgate compare v1 v2 --baseline b")),
              HasSubstr("'v2' is neither a file nor a commit"));
  expect(0,
         "for GPU in A B; do export GPU; ./bench.sh 100 | tokgate record - --baseline b --commit "
         "v3; done");
  EXPECT_THAT(expect(2, "tokgate compare v3 slow --baseline b"), HasSubstr("--hardware"));
  expect(1, "tokgate compare v3 slow --baseline b --hardware A");
}

}  // namespace
}  // namespace tokgate::test::events_test
