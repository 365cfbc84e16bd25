#include <numbers>
#include <random>
#include <set>

#include "analysis/rank.hpp"
#include "stats/interval.hpp"
#include "unit/judging.hpp"

namespace tokgate::test::judge_test {
namespace {

Finding finding(const Measurement& before, const Measurement& now,
                const std::string& yaml = "extends: default") {
  return checked({result(now)}, {{result(before)}}, yaml).findings.at(0);
}

TEST(Judge, WithNoSamplesToleranceAloneDecides) {
  EXPECT_EQ(finding({100}, {95}).status, Status::pass);
  EXPECT_EQ(finding({100}, {105}).status, Status::pass);
  EXPECT_EQ(finding({100}, {106}).status, Status::improved);
  const Finding slow = finding({100}, {94.9});
  EXPECT_EQ(slow.status, Status::fail);
  EXPECT_NEAR(slow.change.value_or(0), -0.051, 1e-9);
  EXPECT_FALSE(slow.interval);
  EXPECT_THAT(in_words(slow).detail, HasSubstr("limit alone"));
}

TEST(Judge, TheIntervalIsStudentsOnTheLogarithmWithTheBasesNoise) {
  // The base has a relative standard error of 1%, and t(0.975, 3) is 3.182446.
  const Finding slow = finding({100, 2, 4}, {90, 30, 4});
  const double margin = 3.182446 * 0.01 * std::numbers::sqrt2;
  ASSERT_TRUE(slow.interval);
  EXPECT_NEAR(slow.interval->low, 0.9 * std::exp(-margin) - 1, 1e-6);
  EXPECT_NEAR(slow.interval->high, 0.9 * std::exp(margin) - 1, 1e-6);
  EXPECT_EQ(slow.noise, Noise::deviation);
}

TEST(Judge, IntervalsCoverTheTruthAsOftenAsTheySay) {
  std::mt19937 random(7);
  std::normal_distribution<double> noise(1, 0.05);
  const auto around = [&](double mean) {
    return result(sampled({mean * noise(random), mean * noise(random), mean * noise(random),
                           mean * noise(random), mean * noise(random)}));
  };
  int covered = 0;
  for (int i = 0; i < 4000; ++i) {
    const Result a = around(100);
    const Result b = around(90);
    const Change change = change_between(estimate({{&a}}, "decode_tps").value(),
                                         estimate({{&b}}, "decode_tps").value());
    covered += change.interval.value().low < -0.1 && -0.1 < change.interval.value().high ? 1 : 0;
  }
  EXPECT_NEAR(covered / 4000.0, 0.955, 0.015);
}

TEST(Judge, NoiseMakesABreachInconclusive) {
  const Measurement before = sampled({90, 100, 110});
  const Measurement now = sampled({82, 92, 102});
  EXPECT_EQ(checked({result(now)}, {{result(before)}}).verdict, Verdict::warn);
  EXPECT_THAT(in_words(finding(before, now)).advice, HasSubstr("runs a side would settle it"));
  EXPECT_TRUE(finding(before, now, "extends: default\non_inconclusive: fail").blocking);
  EXPECT_FALSE(
      finding(before, now,
              "on_inconclusive: fail\nrules: [{metric: decode_tps, max_drop: 5%, severity: warn}]")
          .blocking);
  EXPECT_EQ(finding(now, before).status, Status::pass);
}

TEST(Judge, NoiseNeverExcusesAHalvedRateOrADoubledTime) {
  EXPECT_EQ(finding(sampled({20, 180}), sampled({10, 90})).status, Status::fail);
  const auto timed = [](const Measurement& time) {
    return Result{.id = {"f"}, .metrics = {{"ttft_ms.mean", time}}};
  };
  EXPECT_THAT(statuses(checked({timed(sampled({20, 380}))}, {{timed(sampled({20, 180}))}})),
              ElementsAre("fail ttft_ms.mean"));
}

TEST(Judge, ALoneSampleScattersAsTheOtherSideDoes) {
  EXPECT_EQ(finding(sampled({94, 97, 100, 103, 106}), sampled({92})).status, Status::inconclusive);
}

TEST(Judge, RunsNotSamplesAreTheUnitOfReplication) {
  const Results noisy{result({85, 0.1, 5}), result({100, 0.1, 5}), result({115, 0.1, 5})};
  const Finding slow = checked({result({90, 0.1, 5})}, {noisy}).findings.at(0);
  EXPECT_EQ(slow.status, Status::inconclusive);
  EXPECT_EQ(slow.noise, Noise::runs);
  EXPECT_EQ(slow.baseline, 100);
}

TEST(Judge, AWorseValueNeverGetsABetterStatus) {
  Status previous = Status::improved;
  for (int value = 190; value > 0; --value) {
    const Status status = finding({100, 15, 3}, {1.0 * value, 0.15 * value, 3}).status;
    if (previous != Status::improved) {
      EXPECT_LE(status, previous) << value;
    }
    previous = status;
  }
  EXPECT_EQ(previous, Status::fail);
}

TEST(Judge, AGainTooLargeToTrustIsAWarning) {
  EXPECT_EQ(in_words(finding({100}, {250})).rule, "too-good");
}

TEST(Judge, APassShowsTheLimitThatGuardsIt) {
  EXPECT_EQ(in_words(finding({100}, {104})).limit, "max_drop 5%");
  EXPECT_EQ(in_words(finding({100, 80, 2}, {190})).limit, "max_drop 5%");
}

TEST(Judge, NoiseExcusesNothingThatIsTwiceTheLimitBeyondTheWorstRun) {
  const Results base{result({100}), result({125})};
  EXPECT_EQ(checked({result({91})}, {base}).findings.at(0).status, Status::inconclusive);
  EXPECT_EQ(checked({result({89})}, {base}).findings.at(0).status, Status::fail);
}

TEST(Judge, ABaselineOfZeroHasNoShareButCanBeExceeded) {
  const Report report = checked({with(result({9}), "requests_failed", 1)},
                                {{with(result({9}), "requests_failed", 0)}},
                                "rules: [{metric: requests_failed, max_rise: 10%}]");
  EXPECT_THAT(statuses(report), ElementsAre("fail requests_failed"));
  EXPECT_FALSE(report.findings.at(0).change);
}

TEST(Judge, FiguresInOtherUnitsAreNotCompared) {
  EXPECT_THAT(error_of([] { finding({.value = 310, .unit = "J"}, {.value = 1, .unit = "kJ"}); }),
              HasSubstr("in kJ here, but in J"));
}

TEST(Judge, AWarningSaysWhichFailingRuleItReplaced) {
  EXPECT_THAT(
      in_words(
          finding({100}, {20},
                  "extends: default\nrules: [{metric: decode_tps, max_drop: 5%, severity: warn}]"))
          .advice,
      HasSubstr("'token-rates'"));
}

TEST(Judge, TheWorstFindingComesFirst) {
  const auto suite = [](double a, double b, double c) {
    return Results{result({a}, {{"n", "a"}}), result({b}, {{"n", "b"}}), result({c}, {{"n", "c"}})};
  };
  const Report report = checked(suite(99, 90, 70), {suite(100, 100, 100)});
  EXPECT_EQ(report.findings.at(0).value, 70);
  EXPECT_EQ(report.findings.at(1).value, 90);
}

Result served(double ratio, double speed = 50) {
  return with(result({speed}), "retokenized_ratio", ratio);
}

TEST(Validity, AnInvalidRunGetsNoSpeedVerdictOnEitherSide) {
  EXPECT_THAT(statuses(checked({served(0, 2000)}, {{served(1)}})),
              ElementsAre("invalid retokenized_ratio"));
  const Report base = checked({served(1)}, {{served(0, 2000)}});
  EXPECT_THAT(statuses(base), ElementsAre("invalid retokenized_ratio"));
  EXPECT_TRUE(in_words(base.findings.at(0)).in_baseline);
}

TEST(Validity, IsJudgedForEachRunBeforePooling) {
  const Report report =
      checked({served(1), served(1), served(0.3), served(1)}, {}, "", Mode::no_baseline);
  EXPECT_THAT(statuses(report), ElementsAre("invalid retokenized_ratio"));
  EXPECT_THAT(in_words(report.findings.at(0)).detail, HasSubstr("1 of its 4 runs"));
}

TEST(Validity, NoiseExcusesNoFallFromTheBaseline) {
  EXPECT_EQ(checked({served(0.65)}, {{served(0.6), served(1)}}).findings.at(0).status,
            Status::invalid);
  EXPECT_EQ(checked({served(0.72)}, {{served(0.6), served(1)}}).verdict, Verdict::pass);
}

TEST(Validity, OneLuckyRecordSetsNoBar) {
  const std::vector<Results> records{{served(0.84)}, {served(0.86)}, {served(0.97)}};
  EXPECT_EQ(checked({served(0.83)}, records).verdict, Verdict::pass);
  EXPECT_EQ(checked({served(0.7)}, records).findings.at(0).status, Status::invalid);
}

TEST(Validity, AToolsOwnVerdictHoldsUnderAnyPolicy) {
  Result cancelled = result({9});
  cancelled.invalid = "cancelled";
  EXPECT_EQ(checked({cancelled}, {}, "extends: none", Mode::no_baseline).verdict, Verdict::fail);
}

TEST(Validity, CatchesFailedRequestsAndNoOutput) {
  for (const auto& [metric, value] : {std::pair{"success_ratio", 0.98},
                                      {"output_tokens", 0},
                                      {"requests_ok", 0},
                                      {"retokenized_ratio", 1.3}}) {
    EXPECT_EQ(checked({with(result({9}), metric, value)}, {}, "", Mode::no_baseline)
                  .findings.at(0)
                  .status,
              Status::invalid)
        << metric;
  }
}

TEST(NeverGreenByAccident, AVanishedCaseOrMetricIsMissing) {
  const Results both{result({9}, {{"n", "a"}}), with(result({9}, {{"n", "b"}}), "prefill_tps", 90)};
  EXPECT_THAT(statuses(checked({both[0]}, {both})),
              ElementsAre("missing decode_tps", "missing prefill_tps", "pass decode_tps"));
  EXPECT_EQ(checked({both[0], result({9}, {{"n", "b"}})}, {both}).verdict, Verdict::fail);
  EXPECT_EQ(checked({both[0]}, {both}, "extends: default\non_missing: warn").verdict,
            Verdict::warn);
  EXPECT_EQ(checked({both[0]}, {both}, "extends: default\non_missing: ignore").verdict,
            Verdict::pass);
  EXPECT_EQ(checked({result({9})}, {{with(result({9}), "load_ms", 5)}}).verdict, Verdict::warn);
}

TEST(NeverGreenByAccident, ComparingNothingIsAnError) {
  const Result workload{.id = {"f"}, .metrics = {{"input_tokens", {100}}}};
  EXPECT_EQ(checked({served(1)}, {{served(1)}}, "").verdict, Verdict::error);
  EXPECT_EQ(checked({workload}, {{workload}}).verdict, Verdict::error);
  EXPECT_EQ(checked({result({9}, {{"n", "a"}})}, {{result({9}, {{"n", "b"}})}},
                    "extends: default\non_missing: ignore")
                .verdict,
            Verdict::error);
  EXPECT_EQ(checked({served(1)}, {}, "extends: default", Mode::lacks_baseline).verdict,
            Verdict::error);
  EXPECT_EQ(checked({served(1)}, {}, "extends: latency-targets", Mode::no_baseline).verdict,
            Verdict::error);
  EXPECT_EQ(checked({served(1)}, {}, "extends: default", Mode::no_baseline).verdict, Verdict::pass);
}

TEST(Judge, BoundsNeedNoBaseline) {
  const auto latency = [](double ms) {
    return checked({with(result({9}), "ttft_ms.p50", ms)}, {}, "extends: latency-targets",
                   Mode::no_baseline)
        .verdict;
  };
  EXPECT_EQ(latency(500), Verdict::pass);
  EXPECT_EQ(latency(501), Verdict::fail);
}

TEST(Judge, ANewCaseWarnsAndUngatedMetricsAreListed) {
  const Report report =
      checked({with(result({9}), "duration_s", 3), result({9}, {{"model", "n"}})}, {{result({9})}});
  EXPECT_THAT(statuses(report), ElementsAre("new decode_tps", "pass decode_tps"));
  EXPECT_EQ(report.verdict, Verdict::warn);
  EXPECT_THAT(in_words(report.findings.at(0)).advice, HasSubstr("model is 'm' instead of 'n'"));
  EXPECT_THAT(report.ungated, ElementsAre("duration_s"));
}

TEST(Rank, TiesAreWithinNoiseAndInvalidRunsComeLast) {
  const auto named = [](const char* name, const Measurement& speed) {
    return result(speed, {{"n", name}});
  };
  const Results results{named("slow", {80, 1, 5}),
                        with(named("broken", {999}), "retokenized_ratio", 0),
                        named("close", {99, 2, 5}), named("best", {100, 2, 5})};
  const Policy gate = policy("version: 1");
  std::vector<std::string> places;
  for (const Place& place : rank(pool(results), "decode_tps", {gate, plugins().metrics}).places) {
    places.push_back(std::to_string(place.rank) + " " + *place.id.dimensions.find("n"));
  }
  EXPECT_THAT(places, ElementsAre("1 best", "1 close", "3 slow", "0 broken"));
}

TEST(Rank, AgreesWithCompareOnWhatIsATie) {
  const Policy gate = policy("version: 1\nextends: default");
  const Rules rules{gate, plugins().metrics};
  std::set<bool> seen;
  for (const double spread : {0.5, 3.0, 20.0}) {
    for (const double speed : {93.0, 85.0, 60.0}) {
      const Results best{result({100 - spread}, {{"n", "a"}}),
                         result({100 + spread}, {{"n", "a"}})};
      const Results other{result({speed - 9}, {{"n", "b"}}), result({speed + 9}, {{"n", "b"}})};
      const Report compared =
          judge(match_sides(pool(best), pool(other), {}, {}), rules, {Mode::sides});
      const Results all{best[0], best[1], other[0], other[1]};
      const bool tied = rank(pool(all), "decode_tps", rules).places.at(1).tied;
      EXPECT_EQ(tied, compared.verdict != Verdict::fail) << spread << " " << speed;
      seen.insert(tied);
    }
  }
  EXPECT_EQ(seen.size(), 2);
}

TEST(Rank, PutsTheLowestFirstWhereLessIsBetter) {
  const Results results{with(result({1}, {{"n", "a"}}), "load_ms", 20),
                        with(result({1}, {{"n", "b"}}), "load_ms", 10)};
  const Policy gate = policy("version: 1");
  const Ranking ranking = rank(pool(results), "load_ms", {gate, plugins().metrics});
  EXPECT_EQ(ranking.places.at(0).value, 10);
  EXPECT_EQ(ranking.places.at(1).from_best, 1);
}

}  // namespace
}  // namespace tokgate::test::judge_test
