// Verdicts against a baseline of many records.
#include <cmath>

#include "unit/timeline.hpp"

namespace tokgate::test::history_test {
namespace {

TEST(LearnedNoise, DecidesWhetherADropIsReal) {
  const Finding quiet = Baseline(around(100, 20)).check(92);
  EXPECT_EQ(quiet.status, Status::fail);
  EXPECT_EQ(quiet.noise, Noise::history);
  EXPECT_EQ(Baseline(around(100, 20, 0.08)).check(90).status, Status::inconclusive);
}

TEST(LearnedNoise, OverridesARunsOwnScatter) {
  EXPECT_EQ(Baseline(around(100, 20, 0.08)).check({result({90, 0.1, 5})}).verdict, Verdict::warn);
  const Baseline quiet(around(100, 12));
  EXPECT_EQ(quiet.check({result({92, 40, 5})}).verdict, Verdict::fail);
  EXPECT_EQ(quiet.check({result({100}), result({70}), result({75})}).verdict, Verdict::fail);
}

TEST(LearnedNoise, AShortHistoryExcusesNoLargeDrop) {
  const Baseline baseline({100, 105, 99});
  EXPECT_EQ(baseline.check(85).status, Status::fail);
  EXPECT_EQ(baseline.check(97).status, Status::pass);
}

TEST(LearnedNoise, OneBadRecordMovesNothingUntilTheNextAgrees) {
  for (const std::size_t before : {1U, 3U, 12U, 60U}) {
    for (const std::size_t after : {0U, 1U, 3U}) {
      const Baseline flaky(around(100, before) + Figures{55} + around(100, after),
                           "rules: [{metric: decode_tps, max_drop: 5%}]");
      for (const Inherited mode : {Inherited::warns, Inherited::fails_as_drift}) {
        for (const double speed : {55, 70, 92})
          EXPECT_EQ(flaky.check(speed, mode).status, Status::fail)
              << before << " " << after << " " << speed;
        EXPECT_EQ(flaky.check(100, mode).status, Status::pass) << before << " " << after;
      }
    }
    const Baseline moved(around(100, before) + Figures{55, 55.1});
    EXPECT_EQ(moved.check(55, Inherited::warns).status, Status::warn) << before;
  }
}

TEST(LearnedNoise, SaysWhatItCouldHaveCaught) {
  const Report noisy = Baseline(around(100, 12, 0.03)).check({result({100})});
  EXPECT_THAT(note_texts(noisy),
              ElementsAre(AllOf(HasSubstr("to fail reliably"), HasSubstr("not -5.0%"))));
  const double detectable = in_words(noisy.findings.at(0)).detectable.value_or(0);
  EXPECT_EQ(Baseline(around(100, 12, 0.03)).check(100 * (1 + detectable)).status, Status::fail);
  EXPECT_THAT(note_texts(Baseline(around(100, 12)).check({result({100})})), IsEmpty());
}

TEST(LearnedNoise, IsNotBlindedByAnOutlierAnywhere) {
  for (const std::size_t length : {6U, 12U, 30U}) {
    for (std::size_t place = 1; place + 1 < length; ++place) {
      for (const double outlier : {20, 300}) {
        Figures speeds = around(100, length);
        speeds[place] = outlier;
        EXPECT_EQ(Baseline(speeds).check(92).status, Status::fail) << length << " " << place;
        EXPECT_EQ(Baseline(speeds).check(100).status, Status::pass) << length << " " << place;
      }
    }
  }
}

TEST(LearnedNoise, IsNotBlindedByARealStep) {
  for (const double level : {70, 140}) {
    for (const std::size_t since : {2U, 3U, 10U}) {
      const Baseline baseline(around(100, 12) + around(level, since));
      EXPECT_EQ(baseline.check(0.92 * level).status, Status::fail) << level << " " << since;
      EXPECT_FALSE(baseline.check(level, Inherited::warns).blocking) << level << " " << since;
    }
  }
}

TEST(LearnedNoise, IsNotBlindedByAStepAndAnOutlierTogether) {
  const Baseline baseline(around(100, 4) + Figures{62} + around(100, 3) + around(91, 6));
  EXPECT_EQ(baseline.check(82).status, Status::fail);
  const Baseline rougher(
      {100, 101, 99.5, 100.4, 62, 100, 99.8, 100.6, 91, 90.4, 91.2, 90.8, 90.5, 91.1});
  EXPECT_EQ(rougher.check(83).status, Status::fail);
  EXPECT_TRUE(in_words(rougher.check(91)).inherited);
}

TEST(LearnedNoise, AMendedRegressionMayNotComeBack) {
  for (const double bad : {45, 80}) {
    EXPECT_EQ(Baseline(around(100, 12) + Figures(3, bad) + Figures{100}).check(bad).status,
              Status::fail);
    const Finding after_gain =
        Baseline(around(100, 6) + around(120, 12) + Figures(3, bad) + Figures{120}).check(bad);
    EXPECT_EQ(after_gain.status, Status::fail);
    EXPECT_FALSE(in_words(after_gain).inherited);
  }
}

TEST(LearnedNoise, ARecoveryPasses) {
  EXPECT_EQ(Baseline(around(100, 12) + Figures{45}).check(100).status, Status::pass);
}

TEST(LearnedNoise, ALuckyNewestRecordSetsNoBarButIsNotIgnored) {
  const Finding finding = Baseline(around(100, 12) + Figures{130}).check(100);
  EXPECT_EQ(finding.status, Status::inconclusive);
  EXPECT_THAT(in_words(finding).advice, HasSubstr("luck"));
}

TEST(LearnedNoise, ExcusesNoHalving) {
  EXPECT_EQ(Baseline(around(100, 20, 0.6)).check(35).status, Status::fail);
  EXPECT_EQ(Baseline({100, 60, 130, 80, 120, 70, 110, 55}).check(30).status, Status::fail);
}

TEST(LearnedNoise, GivesWiderIntervalsAmongManyComparisonsAndNarrowerForSeveralRuns) {
  const auto width = [](int noisy_cases, int fixed_cases, std::size_t runs) {
    const auto suite = [&](double speed) {
      Results results;
      for (int i = 0; i < noisy_cases + fixed_cases; ++i)
        results.push_back(result({i < noisy_cases ? speed : 7}, {{"n", std::to_string(i)}}));
      return results;
    };
    Baseline baseline;
    for (const double speed : around(100, 20, 0.02)) baseline.record(suite(speed));
    Results run = suite(97);
    run.insert(run.end(), runs - 1, run.front());
    for (const Finding& finding : baseline.check(run).findings) {
      if (finding.id == run.front().id)
        return finding.interval.value().high - finding.interval.value().low;
    }
    return 0.0;
  };
  EXPECT_GT(width(30, 0, 1), 1.5 * width(1, 0, 1));
  EXPECT_EQ(width(1, 30, 1), width(1, 0, 1));
  EXPECT_LT(width(1, 0, 5), 0.8 * width(1, 0, 1));
}

TEST(LearnedNoise, SaysWhenItIsUnknown) {
  const auto notes = [](std::size_t records) {
    return note_texts(Baseline(around(100, records)).check({result({100})}));
  };
  EXPECT_THAT(notes(2), ElementsAre(AllOf(HasSubstr("unknown"), HasSubstr("tokgate ab"))));
  EXPECT_THAT(notes(9), ElementsAre(HasSubstr("roughly")));
  EXPECT_THAT(notes(10), IsEmpty());
}

TEST(LearnedNoise, LeavesOutInvalidRecordsAndOtherUnits) {
  Baseline baseline;
  for (int i = 0; i < 3; ++i) baseline.record({with(result({2000}), "retokenized_ratio", 0)});
  baseline.record({result({.value = 9000, .unit = "tok/min"})});
  baseline.record({result({.value = 100, .unit = "tok/s"})});
  EXPECT_EQ(baseline.check(100).status, Status::pass);
}

TEST(LearnedNoise, WorksOnFiguresThatReachZero) {
  const auto verdict = [](double failures) {
    Baseline baseline({}, "rules: [{metric: requests_failed, max_rise: {absolute: 1}}]");
    for (int i = 0; i < 20; ++i) baseline.record({with(result({9}), "requests_failed", i % 3 * 2)});
    return baseline.check({with(result({9}), "requests_failed", failures)}).verdict;
  };
  EXPECT_EQ(verdict(3.5), Verdict::warn);
  EXPECT_EQ(verdict(20), Verdict::fail);
}

TEST(LearnedNoise, AWorseRunNeverGetsABetterVerdict) {
  for (const Figures& speeds :
       {around(100, 12, 0.02), around(100, 12) + Figures{130}, around(100, 12) + Figures{60},
        around(100, 8) + around(94, 8), around(100, 8, 0.02) + around(85, 8, 0.02),
        Figures{100, 99, 98, 97, 96, 95, 94, 93}}) {
    const Baseline baseline(speeds);
    Verdict previous = Verdict::pass;
    for (int tenths = 1100; tenths > 300; tenths -= 3) {
      const Verdict verdict = baseline.check({result({tenths / 10.0})}).verdict;
      EXPECT_GE(verdict, previous) << tenths << " after " << speeds.back();
      previous = verdict;
    }
    EXPECT_EQ(previous, Verdict::fail);
  }
}

TEST(Drift, TenLossesOfOnePercentFailTheDefaultPolicy) {
  for (const std::size_t before : {1U, 6U, 40U}) {
    for (const auto& [metric, factor] : {std::pair{"decode_tps", 0.99}, {"tpot_ms.mean", 1.01}}) {
      const auto run = [name = metric](double value) {
        return Results{{.id = {"f"}, .metrics = {{name, {value}}}}};
      };
      Baseline baseline;
      for (const double value : around(100, before)) baseline.record(run(value));
      Finding last;
      for (int merge = 1; merge <= 10; ++merge) {
        last = baseline.check(run(100 * std::pow(factor, merge))).findings.at(0);
        EXPECT_TRUE(merge > 7 || last.status == Status::pass) << metric << before << " " << merge;
        baseline.record(run(100 * std::pow(factor, merge)));
      }
      EXPECT_EQ(last.status, Status::fail) << metric << before;
      EXPECT_THAT(in_words(last).limit, StartsWith("max_drift"));
    }
  }
}

TEST(Drift, ARecordedRegressionStaysRedButNoLaterChangeIsBlamed) {
  for (const std::size_t before : {2U, 12U}) {
    for (const std::size_t since : {2U, 4U, 100U}) {
      const Baseline baseline(around(100, before) + around(80, since));
      for (const double speed : {80.3, 80.0, 79.7}) {
        EXPECT_EQ(baseline.check(speed).status, Status::fail);
        const Finding finding = baseline.check(speed, Inherited::warns);
        EXPECT_EQ(finding.status, Status::warn) << before << " " << since << " " << speed;
        EXPECT_TRUE(in_words(finding).inherited);
        EXPECT_NEAR(in_words(finding).drift.value_or(0), -0.2, 0.01);
      }
      EXPECT_EQ(baseline.check(72, Inherited::warns).status, Status::fail);
      EXPECT_FALSE(in_words(baseline.check(100)).inherited);
    }
  }
}

TEST(Drift, ARecordedStepIsVisibleWithinTheLimitOnDriftToo) {
  for (const std::size_t since : {2U, 6U, 100U}) {
    const Finding finding =
        Baseline(around(100, 5) + around(130, 12) + around(115, since)).check(115);
    EXPECT_EQ(finding.status, Status::warn);
    EXPECT_THAT(in_words(finding).advice, HasSubstr("since record 18"));
  }
}

TEST(Drift, ARecordedGainIsNotWarnedOfAgain) {
  EXPECT_EQ(Baseline(around(100, 8) + around(250, 4)).check(250).status, Status::pass);
}

TEST(Drift, AnOutlierAsTheFirstRecordIsNoLevel) {
  EXPECT_FALSE(Baseline(Figures{110} + around(100, 12)).check(99).blocking);
  for (const std::size_t quiet : {0U, 10U, 20U, 60U}) {
    const Baseline calmer(Figures{110, 100, 101.5, 98.5, 100} + around(100, quiet, 0.002));
    EXPECT_FALSE(calmer.check(100).blocking) << quiet;
  }
  const Baseline slid(Figures{80} + around(100, 12) + Figures{99, 98, 97, 96, 95, 94, 93});
  EXPECT_EQ(slid.check(92).status, Status::fail);
}

TEST(Drift, FailsOnlyBeyondNoise) {
  const Figures slide = Figures(3, 100) + around(97.5, 9, 0.04) + around(95.5, 9, 0.04);
  EXPECT_FALSE(Baseline(slide).check(92.2).blocking);
  EXPECT_TRUE(Baseline(Figures(3, 100) + around(97.5, 9) + around(95.5, 9)).check(92.2).blocking);
}

TEST(Drift, AcceptingStartsALevelForTheCasesInThatRecord) {
  const auto pair = [](double a, double b) {
    return Results{result({a}, {{"n", "a"}}), result({b}, {{"n", "b"}})};
  };
  Baseline baseline;
  for (const double speed : around(100, 12)) baseline.record(pair(speed, speed));
  baseline.record(pair(80, 80));
  baseline.record({pair(80, 80).front()}, "exact softmax");
  const Report report = baseline.check(pair(80, 80));
  EXPECT_THAT(statuses(report), ElementsAre("fail decode_tps", "pass decode_tps"));
  EXPECT_EQ(field(report.findings.at(0).id.dimensions, "n"), "b");

  for (const double speed : {78.0, 76.0, 74.5}) baseline.record(pair(speed, 80));
  const Finding drifted = baseline.check(pair(73, 100)).findings.at(0);
  EXPECT_EQ(drifted.status, Status::fail);
  EXPECT_THAT(in_words(drifted).detail, HasSubstr("exact softmax"));
}

TEST(Drift, AnAcceptedGainIsTheBarAtOnce) {
  Baseline baseline(around(100, 12));
  baseline.record({result({130})}, "new kernel");
  EXPECT_EQ(baseline.check(115).status, Status::fail);
}

TEST(Drift, FailsNoChangeThatAUsersOwnLimitAllows) {
  for (const char* rule :
       {"max_drop: 30%", "max_drop: 5%, severity: warn", "max_drop: {absolute: 25}"}) {
    const std::string yaml =
        std::string("extends: default\nrules: [{metric: decode_tps, ") + rule + "}]";
    EXPECT_FALSE(Baseline(around(100, 12), yaml).check(80).blocking) << rule;
  }
}

TEST(Drift, NeedsADirectionAndIsNoMatterOfValidity) {
  const auto fault = [](const std::string& rule) {
    return error_of(
        [&] { check_metrics(policy("version: 1\nrules: [{" + rule + "}]"), plugins().metrics); });
  };
  EXPECT_THAT(fault("metric: input_tokens, max_drift: 5%"), HasSubstr("which way is better"));
  EXPECT_THAT(fault("metric: decode_tps, max_drift: 5%, severity: invalid"),
              HasSubstr("run by run"));
  EXPECT_THAT(fault("metric: decode_tps, max_drift: 5"), HasSubstr("bare number"));

  Baseline baseline({}, "rules: [{metric: input_tokens, max_rise: 5%, max_drift: 6%}]");
  for (const double tokens : {100, 104})
    baseline.record({with(result({9}), "input_tokens", tokens)});
  EXPECT_EQ(baseline.check({with(result({9}), "input_tokens", 108)}).verdict, Verdict::fail);
}

}  // namespace
}  // namespace tokgate::test::history_test
