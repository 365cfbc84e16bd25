// What must hold of any verdict, whatever the history and the noise.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>
#include <random>

#include "baseline/record.hpp"
#include "properties/layouts.hpp"
#include "properties/property.hpp"
#include "read/derive.hpp"
#include "unit/judging.hpp"

namespace tokgate::test::verdicts_test {
namespace {

// A few cases through their records, with noise, steps, slides, outliers and accepted levels.
class World {
 public:
  World()
      : chance_(static_cast<std::uint64_t>(draw(0, 1'000'000))),
        noise_(0.002 * static_cast<double>(draw(0, 25))),
        samples_(draw(1, 4)),
        levels_(static_cast<std::size_t>(draw(1, 3)), 100) {
    const double slide = draw(0, 3) == 0 ? 0.99 : 1;
    for (std::int64_t left = draw(0, 30); left >= 0; --left) {
      const std::int64_t event = draw(0, 12);
      for (double& level : levels_)
        level *= slide * (event == 1 || event == 2 ? 0.9 : event == 3 ? 1.1 : 1);
      record(run(event == 4 ? 0.7 : 1), event == 2 ? "on purpose" : "");
    }
  }

  Results run(double factor = 1, std::int64_t max_runs = 2) {
    Results results;
    for (std::int64_t runs = draw(1, max_runs); runs > 0; --runs) {
      for (std::size_t i = 0; i < levels_.size(); ++i) {
        const double luck = factor * jitter();
        Samples rates;
        for (std::int64_t n = 0; n < samples_; ++n) rates.add(levels_[i] * luck * jitter());
        results.push_back(with(result(rates.measurement(), {{"case", std::to_string(i)}}),
                               "ttft_ms.mean", 5000 / (levels_[i] * luck)));
      }
    }
    return results;
  }

  void record(Results results, const std::string& accept = "") {
    const std::size_t order = records_.size();
    extend(history_, records_.emplace_back(std::move(results)), order,
           &origins_.emplace_back(Origin{order, "", accept}));
  }

  Report check(const Results& run, const Policy& gate) const {
    return judge(match_baseline(pool(run), history_), {gate, plugins().metrics}, {});
  }

 private:
  double jitter() { return std::exp(noise_ * std::normal_distribution()(chance_)); }

  std::mt19937_64 chance_;
  double noise_;
  std::int64_t samples_;
  std::vector<double> levels_;
  std::deque<Results> records_;
  std::deque<Origin> origins_;
  History history_;
};

Results worsened(Results run, double factor) {
  for (Result& result : run) {
    if (field(result.id.dimensions, "case") != "0") continue;
    Measurement& rate = result.metrics.at("decode_tps");
    rate.value *= factor;
    if (rate.stddev) *rate.stddev *= factor;
    result.metrics.at("ttft_ms.mean").value /= factor;
  }
  return run;
}

std::vector<Policy> shipped_policies() {
  return {policy("version: 1\nextends: default"), policy("version: 1\nextends: quiet-gpu"),
          policy("version: 1\nextends: noisy-runner")};
}

std::string story_of(const Report& report) {
  std::vector<std::string> lines;
  lines.reserve(report.findings.size());
  for (const Finding& finding : report.findings) {
    lines.push_back(fmt::format("{} {} {} {} {} {}\n", to_text(finding.status),
                                fmt::join(finding.id.dimensions, ","), finding.metric,
                                finding.value.value_or(0), finding.baseline.value_or(0),
                                finding.interval.value_or(Interval()).low));
  }
  std::sort(lines.begin(), lines.end());
  return fmt::format("{}\n{}", to_text(report.verdict), fmt::join(lines, ""));
}

std::string drawn_layout() {
  const std::vector<std::string>& names = layout_names();
  return names[static_cast<std::size_t>(draw(0, std::ssize(names) - 1))];
}

TEST(Verdicts, AValidLogNeverFailsAgainstItsOwnRecord) {
  EXPECT_EQ("", counterexample([]() -> std::string {
              std::vector<MadeRun> runs = made_runs();
              const std::string log = render(drawn_layout(), runs).text;
              const Results run = read(log).results;
              const Results recorded =
                  parse_record(to_json({.digest = "0", .results = run}), "r.json").results;
              // Made-up figures may break the bounds of validity.
              const Report report = checked(run, {recorded}, R"(extends: default
rules:
  - {name: text-came-back, metric: retokenized_ratio, severity: off}
  - {name: requests-succeeded, metric: success_ratio, severity: off})");
              return report.verdict == Verdict::fail ? log + story_of(report) : "";
            }));
}

TEST(Verdicts, ARunNeverFailsOnceItIsAccepted) {
  const std::vector<Policy> policies = shipped_policies();
  EXPECT_EQ("", counterexample([&]() -> std::string {
              World world;
              const Results run = world.run(static_cast<double>(draw(30, 130)) / 100, 1);
              world.record(run, "why");
              for (const Policy& gate : policies) {
                if (const Report report = world.check(run, gate); report.verdict > Verdict::warn)
                  return story_of(report);
              }
              return {};
            }));
}

TEST(Verdicts, AMoreScatteredRunNeverImprovesOne) {
  const Policy gate = policy("version: 1\nextends: default");
  EXPECT_EQ("", counterexample([&]() -> std::string {
              World world;
              const Results run = world.run(static_cast<double>(draw(70, 100)) / 100, 1);
              Report steadier;
              for (const double spread : {0.0, 0.02, 0.1, 0.4}) {
                Results pair;
                for (const double sign : {1, -1}) {
                  for (Result one : run) {
                    for (auto& [name, figure] : one.metrics) {
                      figure.stddev = spread * figure.value;
                      figure.value *= 1 + sign * spread;
                    }
                    pair.push_back(std::move(one));
                  }
                }
                Report report = world.check(pair, gate);
                if (steadier.verdict == Verdict::fail && report.verdict != Verdict::fail)
                  return story_of(steadier) + "and then\n" + story_of(report);
                steadier = std::move(report);
              }
              return {};
            }));
}

TEST(Verdicts, ABetterBaseRunExcusesNothingBeyondTwiceTheLimit) {
  EXPECT_EQ("", counterexample([&]() -> std::string {
              const Results run{result({static_cast<double>(draw(20, 89))})};
              Results runs{result({100})};
              std::vector<Results> records{runs};
              for (std::int64_t left = draw(1, 8); left > 0; --left) {
                runs.push_back(result({static_cast<double>(draw(100, 300))}));
                records.push_back({runs.back()});
                for (const Report& report : {checked(run, {runs}), checked(run, records)}) {
                  if (report.verdict != Verdict::fail) return story_of(report);
                }
              }
              return {};
            }));
}

TEST(Verdicts, OneOutlierInTenRecordsHidesNoClearRegression) {
  EXPECT_EQ("", counterexample([&]() -> std::string {
              std::vector<Results> records;
              for (std::int64_t left = draw(10, 30); left > 0; --left)
                records.push_back({result({static_cast<double>(draw(985, 1015)) / 10})});
              const Results run{result({static_cast<double>(draw(30, 85))})};
              const Results outlier{
                  result({static_cast<double>(draw(0, 1) == 0 ? draw(1, 90) : draw(110, 900))})};
              for (std::size_t place = 0; place < records.size(); ++place) {
                std::vector<Results> spoilt = records;
                spoilt[place] = outlier;
                if (const Report report = checked(run, spoilt); report.verdict != Verdict::fail)
                  return fmt::format("at {}\n{}", place, story_of(report));
              }
              return {};
            }));
}

// The shipped policies warn of a gain that is too large to trust, so there only failing counts.
TEST(Verdicts, AWorseValueNeverImprovesOne) {
  std::vector<Policy> policies = shipped_policies();
  const std::string own =
      "version: 1\nrules: [{metric: [decode_tps, ttft_ms.mean], max_worse: 4%, max_drift: 6%}]\n";
  policies.push_back(policy(own));
  policies.push_back(policy(own + "on_inconclusive: fail"));
  EXPECT_EQ("", counterexample([&]() -> std::string {
              World world;
              const Results run = world.run();
              for (std::size_t i = 0; i < policies.size(); ++i) {
                Report better;
                for (int percent = 130; percent >= 30; percent -= percent > 80 ? 2 : 10) {
                  Report worse = world.check(worsened(run, percent / 100.0), policies[i]);
                  if (worse.verdict < better.verdict && (i >= 3 || better.verdict == Verdict::fail))
                    return fmt::format("policy {}\n{}\nand then\n{}", i, story_of(better),
                                       story_of(worse));
                  better = std::move(worse);
                }
              }
              return {};
            }));
}

TEST(Verdicts, TheOrderOfFilesChangesNothing) {
  const Policy gate = policy("version: 1\nextends: default");
  EXPECT_EQ(
      "", counterexample([&]() -> std::string {
        const Scratch scratch;
        const std::array layouts{drawn_layout(), drawn_layout()};
        std::vector<std::string> files;
        for (std::size_t i = 0; i < 5; ++i) {
          std::vector<MadeRun> runs = made_runs();
          for (MadeRun& run : runs) run.names = {{"label", "all"}, {"model", "m"}};
          files.push_back(scratch.write(std::to_string(i), render(layouts.at(i % 2), runs).text));
        }
        const auto results_of = [](const std::vector<std::string>& paths) {
          Results results = read_runs(paths, formats(), plugins()).results;
          derive_metrics(results, plugins());
          return results;
        };
        const Results base = results_of({files[0], files[1]});
        History history;
        extend(history, base, 0);
        const auto outcome = [&] {
          const Results run = results_of(files);
          return content_digest({.results = run}) +
                 story_of(judge(match_baseline(pool(run), history), {gate, plugins().metrics}, {}));
        };
        const std::string first = outcome();
        std::shuffle(files.begin(), files.end(),
                     std::mt19937_64(static_cast<std::uint64_t>(draw(0, 1000))));
        const std::string second = outcome();
        return first == second ? "" : first + "and shuffled\n" + second;
      }));
}

}  // namespace
}  // namespace tokgate::test::verdicts_test
