// The verdict on a suite's geometric mean.
#include "gate/merge.hpp"
#include "report/html/pages.hpp"
#include "report/verdict/reports.hpp"
#include "unit/timeline.hpp"

namespace tokgate::test::overall_test {
namespace {

// Each case strays by up to 6%, in a phase of its own, so that their mean is steady.
Results suite(double factor, std::size_t night, std::size_t cases = 14) {
  const Figures luck = around(1, 7, 0.06);
  Results results;
  for (std::size_t i = 0; i < cases; ++i)
    results.push_back(result({factor * luck[(i + night) % 7] * static_cast<double>(10 + 30 * i)},
                             {{"n", std::to_string(i)}}));
  return results;
}

class Suite : public testing::Test {
 protected:
  Suite() {
    for (std::size_t night = 0; night < 14; ++night) baseline_.record(suite(1, night));
  }

  Baseline baseline_;
};

TEST_F(Suite, IsAFindingOnlyWhereNoCaseFails) {
  const Report slower = baseline_.check(suite(0.92, 0));
  ASSERT_EQ(slower.overall.size(), 1);
  EXPECT_EQ(slower.overall[0].cases, 14);
  EXPECT_NEAR(slower.overall[0].finding.change.value_or(0), -0.08, 1e-6);
  EXPECT_EQ(count_of(slower, Status::fail), 1);
  EXPECT_THAT(slower.findings.at(0).id.dimensions, IsEmpty());

  for (const double factor : {1.0, 0.5}) {
    const Report report = baseline_.check(suite(factor, 0));
    EXPECT_EQ(report.overall.at(0).finding.status, factor == 1 ? Status::pass : Status::fail);
    EXPECT_EQ(report.findings.size(), 14);
  }
  EXPECT_THAT(checked(suite(1, 0, 1), {suite(1, 0, 1)}).overall, IsEmpty());
}

TEST_F(Suite, StaysRedUntilItIsAccepted) {
  for (std::size_t night = 0; night < 4; ++night) {
    EXPECT_EQ(baseline_.check(suite(0.9, night)).verdict, Verdict::fail) << night;
    baseline_.record(suite(0.9, night));
  }
  EXPECT_EQ(baseline_.check(suite(0.9, 4), Inherited::warns).overall.at(0).finding.status,
            Status::warn);
  baseline_.record(suite(0.9, 4), "why");
  EXPECT_EQ(baseline_.check(suite(0.9, 5)).overall.at(0).finding.status, Status::pass);
  EXPECT_EQ(baseline_.check(suite(0.83, 5)).overall.at(0).finding.status, Status::fail);
}

TEST_F(Suite, DriftsOnlyBeyondTheAbsoluteLimitsOfItsCases) {
  const auto overhead = [](double ratio) {
    return Results{with(result({9}, {{"n", "a"}}), "overhead_ratio", ratio),
                   with(result({9}, {{"n", "b"}}), "overhead_ratio", ratio)};
  };
  Baseline baseline;
  for (std::size_t night = 0; night < 12; ++night) baseline.record(overhead(0.01));
  for (std::size_t night = 0; night < 5; ++night) {
    EXPECT_EQ(baseline.check(overhead(0.06)).verdict, Verdict::pass) << night;
    baseline.record(overhead(0.06));
  }
}

TEST_F(Suite, IsNotMovedByCasesThatComeOrAreAccepted) {
  baseline_.record(suite(1, 0, 21));
  baseline_.record({suite(0.5, 1).front()}, "why");
  Results run = suite(1, 1, 21);
  run.front() = suite(0.5, 1).front();
  EXPECT_NEAR(baseline_.check(run).overall.at(0).finding.change.value_or(1), 0, 0.02);
}

TEST_F(Suite, HasALineInEachReportForPeopleAndSurvivesAMerge) {
  const Report report = merge(
      {{"a", "a", baseline_.check(suite(1, 0))}, {"b", "b", baseline_.check(suite(0.96, 0))}}, 2);
  for (const auto render : {text_report, markdown_report, html_report})
    EXPECT_THAT(render(report, {}), testing::ContainsRegex("overall[^\n]*-2.0%"));
  EXPECT_THAT(text_report(report, {.verbose = true}), HasSubstr("over 28 cases"));
  EXPECT_THAT(json_report(report, {}), HasSubstr(R"("cases": 28)"));
}

}  // namespace
}  // namespace tokgate::test::overall_test
