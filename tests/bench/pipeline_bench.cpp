// The two stages that grow with the input. Run build/release/tests/tokgate_bench.
#include <benchmark/benchmark.h>

#include "judge/gate.hpp"
#include "support/reading.hpp"
#include "support/scratch.hpp"

namespace tokgate::test {
namespace {

void read_server_log(benchmark::State& state) {
  const std::string log = data("llama-server.log");
  const std::size_t first_request = log.rfind('\n', log.find("slot get_availabl")) + 1;
  std::string text = log.substr(0, first_request);
  while (std::ssize(text) < state.range()) text += log.substr(first_request);
  const Scratch scratch;
  const std::string path = scratch.write("server.log", text);
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(read_runs({path}, plugins()));
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(read_server_log)->Arg(16 << 20)->Unit(benchmark::kMillisecond);

void match_and_judge(benchmark::State& state) {
  std::vector<Result> results;
  for (std::int64_t i = 0; i < state.range(); ++i) {
    Result& result = results.emplace_back(Result{{"tokgate", {{"name", std::to_string(i)}}}});
    result.metrics["decode_tps"] = {.value = 100, .stddev = 1, .n = 5};
  }
  const Policy gate = policy("version: 1\nextends: default\n");
  History history;
  extend(history, results, 0);
  const Points points = pool(results);
  for ([[maybe_unused]] auto round : state) {
    benchmark::DoNotOptimize(judge(match_baseline(points, history), {gate, plugins().metrics}, {}));
  }
  state.SetItemsProcessed(state.iterations() * state.range());
}
BENCHMARK(match_and_judge)->Arg(1000)->Arg(10000)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tokgate::test
