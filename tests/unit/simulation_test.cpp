// Error rates on seeded noise. Bounds allow for the number of trials.
#include <climits>
#include <cmath>
#include <numbers>
#include <random>

#include "analysis/history_summary.hpp"
#include "analysis/pruning.hpp"
#include "analysis/suggest.hpp"
#include "judge/confirmation.hpp"
#include "judge/rounds.hpp"
#include "unit/timeline.hpp"

namespace tokgate::test::simulation_test {
namespace {

// The standard library's distributions differ from one implementation to the next.
class Simulation : public testing::Test {
 protected:
  double uniform() { return (static_cast<double>(bits_()) + 0.5) / 0x1p32; }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }
  double noisy(double level, double noise) { return level * std::exp(noise * normal()); }

  Results suite(int cases, double level, double noise) {
    Results results;
    for (int i = 0; i < cases; ++i)
      results.push_back(
          result({noisy(i < cases_that_move_ ? level : 100, noise)}, {{"n", std::to_string(i)}}));
    return results;
  }

  /// The share of checks that fail, each against the history so far.
  double red_share(int cases, int records, double noise, double level, int trials) {
    int red = 0;
    for (int trial = 0; trial < trials; ++trial) {
      Baseline baseline = empty_;
      for (int i = 0; i < records; ++i) baseline.record(suite(cases, 100, noise));
      red += baseline.check(suite(cases, level, noise)).verdict == Verdict::fail ? 1 : 0;
    }
    return static_cast<double>(red) / trials;
  }

  /// The same for `run`. Each case has its own luck for the whole job, with that share of the
  /// variance.
  double confirmed_share(int cases, double noise, double shared, double level, int trials) {
    int red = 0;
    for (int trial = 0; trial < trials; ++trial) {
      std::deque<Results> records;
      History history;
      for (std::size_t i = 0; i < 20; ++i)
        extend(history, records.emplace_back(suite(cases, 100, noise)), i);
      const Results luck = suite(cases, level, noise * std::sqrt(shared));
      Results runs;
      Report report;
      for (std::size_t attempt = 0;
           attempt == 0 || std::any_of(report.findings.begin(), report.findings.end(), is_open);
           ++attempt) {
        for (Result run : luck) {
          run.attempt = attempt;
          run.metrics["decode_tps"].value *= noisy(1, noise * std::sqrt(1 - shared));
          runs.push_back(std::move(run));
        }
        const Points points = pool(runs);
        report = judge(match_baseline(points, history), empty_.rules(), {.max_runs = 5});
      }
      red += report.verdict == Verdict::fail ? 1 : 0;
    }
    return static_cast<double>(red) / trials;
  }

  struct AbTrials {
    double red = 0;
    double rounds = 0;
  };

  /// The machine's speed wanders far more than the two runs of a round differ.
  AbTrials ab_trials(int cases, double ratio, double noise, std::size_t max_rounds, int trials) {
    AbTrials sum;
    for (int trial = 0; trial < trials; ++trial) {
      std::deque<Results> runs;
      std::vector<Round> rounds;
      Report report;
      do {
        const double machine = noisy(100, 0.3);
        const Results& base = runs.emplace_back(suite(cases, machine, noise));
        rounds.push_back(
            {pool(base), pool(runs.emplace_back(suite(cases, ratio * machine, noise)))});
        report = judge_rounds(rounds, empty_.rules(), max_rounds);
      } while (rounds.size() < max_rounds && !is_decided(report, rounds.size()));
      sum.red += report.verdict == Verdict::fail ? 1.0 / trials : 0;
      sum.rounds += static_cast<double>(rounds.size()) / trials;
    }
    return sum;
  }

  /// The changes in figures that scatter around these.
  std::vector<ChangePoint> change_points(const Figures& levels, double noise) {
    Baseline baseline = empty_;
    for (const double level : levels) baseline.record({result({noisy(level, noise)})});
    return summarise_history(baseline.history(), baseline.rules(), ChangePoints::find)
        .cases.at(0)
        .timelines.at(0)
        .change_points;
  }

  std::vector<std::size_t> changes(const Figures& levels, double noise) {
    std::vector<std::size_t> positions;
    for (const ChangePoint& change_point : change_points(levels, noise))
      positions.push_back(change_point.position);
    return positions;
  }

  const Baseline empty_;
  int cases_that_move_ = INT_MAX;

 private:
  std::mt19937 bits_{20261225};
};

// The noise is far beyond the limit, so that the interval alone protects.
TEST_F(Simulation, RunningAgainFindsWhatOneRunCannot) {
  EXPECT_LE(confirmed_share(4, 0.03, 0, 100, 100), 0.03);
  // One slow case among many, where a single run must share out its risk.
  cases_that_move_ = 1;
  const double alone = red_share(12, 20, 0.03, 91, 300);
  EXPECT_GT(confirmed_share(12, 0.03, 0, 91, 300), alone + 0.15);
}

TEST_F(Simulation, RunsThatShareTheirLuckDontConfirmEachOther) {
  EXPECT_LE(confirmed_share(12, 0.04, 0.98, 100, 60), 0.2);
  EXPECT_GE(confirmed_share(12, 0.04, 0.98, 80, 20), 0.95);
}

TEST_F(Simulation, AnUnchangedBuildIsRarelyRedHoweverManyCasesItHas) {
  EXPECT_LT(red_share(1, 25, 0.06, 100, 2000), 0.03);
  EXPECT_LT(red_share(1, 10, 0.06, 100, 2000), 0.03);
  EXPECT_LT(red_share(10, 25, 0.06, 100, 500), 0.035);
  EXPECT_LT(red_share(60, 12, 0.06, 100, 200), 0.04);
}

TEST_F(Simulation, ADropOfFiveDeviationsIsCaught) {
  EXPECT_GT(red_share(1, 25, 0.02, 90, 500), 0.85);
  EXPECT_GT(red_share(1, 25, 0.005, 93, 200), 0.98);
}

TEST_F(Simulation, AWholeSuiteThatSlowsIsCaughtThoughNoCaseIs) {
  EXPECT_GT(red_share(40, 12, 0.05, 90, 60), 0.95);
}

TEST_F(Simulation, CasesThatShareTheirLuckAreNoAlarm) {
  int red = 0;
  for (int trial = 0; trial < 200; ++trial) {
    Baseline baseline = empty_;
    for (int night = 0; night < 15; ++night) {
      // As two shards.
      const Results all = suite(12, noisy(100, 0.06), 0.01);
      baseline.record({all.begin(), all.begin() + 6});
      baseline.record({all.begin() + 6, all.end()});
    }
    red += baseline.check(suite(12, noisy(100, 0.06), 0.01)).verdict == Verdict::fail ? 1 : 0;
  }
  EXPECT_LE(red, 8);
}

TEST_F(Simulation, ASlideFailsThroughNoise) {
  for (const double noise : {0.005, 0.01, 0.02}) {
    int caught = 0;
    for (int trial = 0; trial < 200; ++trial) {
      Baseline baseline = empty_;
      bool red = false;
      for (int merge = -15; merge <= 16; ++merge) {
        const Results run = suite(1, 100 * std::pow(0.99, std::max(merge, 0)), noise);
        red = red || (merge > 0 && baseline.check(run).verdict == Verdict::fail);
        baseline.record(run);
      }
      caught += red ? 1 : 0;
    }
    EXPECT_GT(caught, 185) << noise;
  }
}

TEST_F(Simulation, ASuggestedPolicyDetectsWhatItSays) {
  constexpr int trials = 400;
  int caught = 0;
  for (int trial = 0; trial < trials; ++trial) {
    Baseline baseline = empty_;
    for (int i = 0; i < 25; ++i) baseline.record(suite(1, 100, 0.04));
    const HistorySummary history_summary =
        summarise_history(baseline.history(), baseline.rules(), ChangePoints::skip);
    const SuggestedLimit limit =
        suggest_limits(history_summary, baseline.rules()).cases.at(0).limits.at(0);
    const Finding finding =
        baseline.check(suite(1, 100 * (1 - limit.detectable), 0.04)).findings.at(0);
    caught += finding.status == Status::fail && finding.change.value_or(0) < -limit.limit ? 1 : 0;
  }
  EXPECT_NEAR(static_cast<double>(caught) / trials, 0.8, 0.07);
}

TEST_F(Simulation, AFewLooksKeepTheErrorRate) {
  EXPECT_LT(ab_trials(1, 1, 0.15, 3, 3000).red, 0.032);
  EXPECT_LT(ab_trials(1, 1, 0.15, 8, 2000).red, 0.032);
}

TEST_F(Simulation, ThirtyLooksKeepTheErrorRate) {
  EXPECT_LT(ab_trials(1, 1, 0.15, 30, 1000).red, 0.032);
}

TEST_F(Simulation, AHundredLooksKeepTheErrorRate) {
  EXPECT_LT(ab_trials(1, 1, 0.15, 100, 200).red, 0.045);
}

TEST_F(Simulation, LooksAtManyCasesKeepTheErrorRate) {
  EXPECT_LT(ab_trials(8, 1, 0.15, 15, 300).red, 0.04);
}

TEST_F(Simulation, PairedRoundsStopAsSoonAsTheyKnow) {
  const AbTrials slower = ab_trials(2, 0.8, 0.04, 30, 200);
  EXPECT_GT(slower.red, 0.99);
  EXPECT_LT(slower.rounds, 7);
  const AbTrials same = ab_trials(2, 1, 0.005, 30, 200);
  EXPECT_EQ(same.red, 0);
  EXPECT_NEAR(same.rounds, 6, 0.2);
  EXPECT_GT(ab_trials(1, 0.9, 0.06, 30, 200).red, 0.95);
}

TEST_F(Simulation, ASteadySeriesHasNoChangePoints) {
  for (const std::size_t length : {8U, 30U, 200U}) {
    int found = 0;
    for (int trial = 0; trial < 300; ++trial) {
      Figures levels(length, 100);
      levels[static_cast<std::size_t>(trial) % length] = trial % 2 == 0 ? 100 : 50;
      found += changes(levels, 0.03).empty() ? 0 : 1;
    }
    EXPECT_LE(found, 6) << length;
  }
}

TEST_F(Simulation, ChangePointsAreFoundAtTheirRecords) {
  const Figures levels = Figures(25, 100) + Figures(15, 92) + Figures(3, 60) + Figures(20, 105);
  int exact = 0;
  for (int trial = 0; trial < 200; ++trial)
    exact += changes(levels, 0.01) == std::vector<std::size_t>{25, 40, 43} ? 1 : 0;
  EXPECT_GT(exact, 190);
  int near = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector<std::size_t> found = changes(Figures(30, 100) + Figures(30, 96), 0.02);
    near += found.size() == 1 && found[0] >= 27 && found[0] <= 33 ? 1 : 0;
  }
  EXPECT_GT(near, 170);
  EXPECT_THAT(changes(Figures(3, 100) + Figures(2, 90), 0), ElementsAre(3));
  EXPECT_THAT(changes(Figures(9, 100) + Figures(9, 99.5), 0), IsEmpty());
  EXPECT_THAT(changes(Figures(10, 100) + Figures{80, 100} + Figures(10, 80), 0.002),
              ElementsAre(12));
}

TEST_F(Simulation, ASlideIsOneGradualChange) {
  for (const int length : {10, 40}) {
    Figures levels(10, 100);
    for (int i = 0; i < length; ++i) levels.push_back(0.99 * levels.back());
    const double end = levels.back();
    int found = 0;
    for (int trial = 0; trial < 100; ++trial) {
      const std::vector<ChangePoint> all = change_points(levels + Figures(10, end), 0.003);
      const bool right = all.size() == 1 && all[0].last > all[0].position &&
                         std::abs(all[0].after / all[0].before - end / 100) < 0.01;
      found += right ? 1 : 0;
    }
    EXPECT_GT(found, 85) << length;
  }
}

std::vector<std::string> account_of(const Report& report) {
  std::vector<std::string> lines = statuses(report);
  for (const Finding& finding : report.findings)
    lines.push_back(std::to_string(finding.baseline.value_or(0)) + in_words(finding).detail +
                    in_words(finding).advice);
  return lines;
}

// Histories with steps, accepts, gaps, a second machine, and a column that is added on the way.
TEST_F(Simulation, PruningChangesNoVerdict) {
  std::size_t pruned = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const auto run = [&](int day, double level, const std::string& gpu) {
      Results results = suite(3, level, 0.01);
      const char* cpu = uniform() < 0.8 ? "X" : "Y";
      for (Result& one : results) {
        one.environment = {{"gpu", gpu}, {"cpu", day == 300 ? "" : cpu}};
        if (day > 7 * trial) one.id.dimensions["fa"] = "1";
        if (uniform() < 0.5) one.metrics["prefill_tps"] = {noisy(10 * level, 0.01)};
      }
      if (uniform() < 0.3) results.pop_back();
      return results;
    };
    Baseline whole = empty_;
    double level = 100;
    for (int day = 0; day < 300; ++day) {
      level *= uniform() < 0.04 ? noisy(1, 0.08) : 0.999;
      whole.record(run(day, level, uniform() < 0.8 ? "A" : "B"), uniform() < 0.005 ? "why" : "");
    }
    const std::set<std::size_t> needed = records_needed(whole.history(), whole.rules(), 0);
    History rest = whole.history();
    for (auto& entry : rest) {
      pruned += std::erase_if(entry.second,
                              [&](const Point& point) { return !needed.contains(point.order); });
    }
    for (const char* gpu : {"A", "B", ""}) {
      for (const double factor : {0.85, 0.94, 0.98, 1.0, 1.1}) {
        const Results next = run(300, factor * level, gpu);
        EXPECT_EQ(account_of(judge(match_baseline(pool(next), rest), whole.rules(), {})),
                  account_of(whole.check(next)));
      }
    }
  }
  EXPECT_GT(pruned, 2000);
}

}  // namespace
}  // namespace tokgate::test::simulation_test
