// What judging text adds to parsing it, and the program's peak memory, on one large result file.
#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <fstream>

#include "support/answers.hpp"
#include "support/shell.hpp"

namespace tokgate::test {
namespace {

// The answers of failed requests are parsed like any others, and not judged.
void write_record(const std::string& path, std::size_t megabytes, bool is_judged) {
  const Texts texts = prose(1000, 1, 180);
  const std::size_t count = megabytes * 1'000'000 / (texts.front().size() + 10);
  std::ofstream file(path);
  file << sdk::before(vllm_record(texts), R"("output_lens")") << R"( "errors": ["")";
  for (std::size_t i = 1; i < count; ++i) file << (is_judged ? R"(, "")" : R"(,"x")");
  file << R"(], "generated_texts": ["")";
  for (std::size_t i = 1; i < count; ++i) file << ", \"" << texts[i % texts.size()] << '"';
  file << "]}\n";
}

void answers(benchmark::State& state) {
  const Shell shell;
  write_record(shell.path("run.json"), static_cast<std::size_t>(state.range(0)),
               state.range(1) != 0);
  for ([[maybe_unused]] auto round : state) {
    if (shell.run("tokgate show run.json").code != 0) state.SkipWithError("it wasn't read");
  }
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  state.counters["peak_mib"] = static_cast<double>(usage.ru_maxrss) / 1024;
}
BENCHMARK(answers)
    ->ArgNames({"MB", "judged"})
    ->ArgsProduct({{20, 500}, {0, 1}})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tokgate::test
