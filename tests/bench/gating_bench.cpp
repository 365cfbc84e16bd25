// Loading a baseline, matching a run with it, and judging.
#include <benchmark/benchmark.h>

#include "analysis/history_summary.hpp"
#include "baseline/replay.hpp"
#include "baseline/store.hpp"
#include "bench/inputs.hpp"
#include "judge/judge.hpp"
#include "support/reading.hpp"
#include "support/scratch.hpp"

namespace tokgate::test {
namespace {

// The arguments are the cases and the records.
struct Recorded {
  explicit Recorded(const benchmark::State& state)
      : run(made_run(static_cast<std::size_t>(state.range(0)), 0)) {
    records.resize(static_cast<std::size_t>(state.range(1)));
    for (std::size_t i = 0; i < records.size(); ++i) {
      records[i] = {.sequence = i + 1, .digest = "0", .results = made_run(run.size(), i + 1)};
      extend(history, records[i].results, i);
    }
  }

  std::vector<Result> run;
  std::vector<Record> records;
  History history;
};

void load(benchmark::State& state) {
  const Scratch scratch;
  for (const Record& record : Recorded(state).records)
    scratch.write(std::to_string(record.sequence) + ".json", to_json(record));
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(load_baseline(scratch.folder()));
}
BENCHMARK(load)->ArgNames({"cases", "records"})->Args({100, 100})->Args({2000, 1});

void match(benchmark::State& state) {
  Recorded recorded(state);
  // With a column that the baseline lacks, no case is equal to its partner.
  if (state.range(2) != 0) {
    for (Result& result : recorded.run) result.id.dimensions["added"] = "1";
  }
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(match_baseline(pool(recorded.run), recorded.history));
}
BENCHMARK(match)->ArgNames({"cases", "records", "loosely"})->Args({2000, 1, 0})->Args({2000, 1, 1});

void verdict(benchmark::State& state) {
  const Recorded recorded(state);
  const Policy gate = policy("version: 1\nextends: default\n");
  const Rules rules{gate, plugins().metrics};
  const Points points = pool(recorded.run);
  const Matching matching = match_baseline(points, recorded.history);
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(judge(matching, rules, {}));
}
BENCHMARK(verdict)->ArgNames({"cases", "records"})->Args({100, 100})->Args({2000, 1});

// Each of these has two sizes, ten times apart.
void names(benchmark::State& state) {
  std::vector<Case> cases(static_cast<std::size_t>(state.range(0)));
  for (std::size_t i = 0; i < cases.size(); ++i)
    cases[i].dimensions["knob" + std::to_string(i)] = "on";
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(telling_keys(cases));
}
BENCHMARK(names)->ArgName("dimensions")->Arg(100)->Arg(1000);

void change_points(benchmark::State& state) {
  const Recorded recorded(state);
  const Policy gate = policy("version: 1\nextends: default\n");
  const Rules rules{gate, plugins().metrics};
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(summarise_history(recorded.history, rules, ChangePoints::find));
}
BENCHMARK(change_points)->ArgNames({"cases", "records"})->Args({10, 300})->Args({10, 3000});

void own_rules(benchmark::State& state) {
  const Recorded recorded(state);
  Policy gate;
  for (const Result& result : recorded.run) {
    Rule& rule = gate.rules.emplace_back(
        Rule{.name = "own", .metrics = {{"*_tps"}}, .limits = {{LimitKind::max_drop, 0.05, true}}});
    for (const auto& [key, value] : result.id.dimensions) rule.where.push_back({key, {value}});
  }
  const Points points = pool(recorded.run);
  const Matching matching = match_baseline(points, recorded.history);
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(judge(matching, {gate, plugins().metrics}, {}));
}
BENCHMARK(own_rules)->ArgNames({"cases", "records"})->Args({700, 1})->Args({7000, 1});

}  // namespace
}  // namespace tokgate::test
