// From bytes to clean lines, and through each family of parser with every plugin loaded.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "bench/inputs.hpp"
#include "input/lines.hpp"
#include "support/reading.hpp"
#include "support/scratch.hpp"

namespace tokgate::test {
namespace {

constexpr std::size_t size = 256 << 10;

std::string utf16(const std::string& ascii) {
  std::string wide = "\xFF\xFE";
  for (const char c : ascii) wide.append({c, '\0'});
  return wide;
}

void clean(benchmark::State& state, const std::string& bytes) {
  for ([[maybe_unused]] auto round : state) {
    LineReader lines("log", [](const Line& line) { benchmark::DoNotOptimize(line.text.size()); });
    lines.feed(bytes);
    lines.finish();
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(bytes));
}
BENCHMARK_CAPTURE(clean, plain, server_log(size));
BENCHMARK_CAPTURE(clean, crlf, replaced(server_log(size), "\n", "\r\n"));
BENCHMARK_CAPTURE(clean, colours, replaced(server_log(size), " I ", " \x1b[32mI\x1b[0m "));
BENCHMARK_CAPTURE(clean, ci_stamps,
                  replaced(server_log(size), "\n", "\n2026-01-02T03:04:05.1234567Z "));
BENCHMARK_CAPTURE(clean, utf16, utf16(server_log(size)));

void parse(benchmark::State& state, const std::string& content) {
  const Scratch scratch;
  const std::vector<std::string> runs{scratch.write("run.log", content)};
  const Formats& ready = formats();
  for ([[maybe_unused]] auto round : state)
    benchmark::DoNotOptimize(read_runs(runs, ready, plugins()));
  state.SetBytesProcessed(state.iterations() * std::ssize(content));
}

std::string suite(int cases) {
  std::string rows;
  for (int i = 0; i < 10 * cases; ++i) {
    rows += fmt::format(R"({}
    {{
      "name": "BM_case/{}",
      "run_type": "iteration",
      "real_time": 10{}.25,
      "cpu_time": 1000.5,
      "time_unit": "ns"
    }})",
                        i == 0 ? "" : ",", i / 10, i % 97);
  }
  return "{\n  \"context\": {},\n  \"benchmarks\": [" + rows + "\n  ]\n}\n";
}

constexpr const char* serving_block = R"(============ Serving Benchmark Result ============
Successful requests:                     40
Benchmark duration (s):                  28.50
Total input tokens:                      5000
Total generated tokens:                  4000
Output token throughput (tok/s):         140.35
Mean TTFT (ms):                          81.20
P99 TPOT (ms):                           31.07
==================================================
)";

constexpr const char* reply =
    R"({"model": "m", "timings": {"prompt_n": 64, "prompt_ms": 62.8, "predicted_n": 24, "predicted_ms": 157.6}, "stop": true, "content": "Hello"}
)";

// The log is large enough for the second thread.
BENCHMARK_CAPTURE(parse, server_lines, server_log(16 * size))->UseRealTime();
BENCHMARK_CAPTURE(parse, summary_blocks, repeated(serving_block, size));
BENCHMARK_CAPTURE(parse, markdown, repeated(data("llama-bench.md"), size));
BENCHMARK_CAPTURE(parse, csv,
                  "model_type,n_prompt,n_gen,avg_ts,stddev_ts\n" +
                      repeated("\"llama 7B\",512,0,410.25,2.14\n", size / 4));
BENCHMARK_CAPTURE(parse, sql,
                  repeated("INSERT INTO test (model_type, n_prompt, n_gen, avg_ts) VALUES ('llama "
                           "7B', '512', '0', '410.25');\n",
                           size));
BENCHMARK_CAPTURE(parse, json_lines, repeated(reply, size));
BENCHMARK_CAPTURE(parse, json_document, suite(1000));

}  // namespace
}  // namespace tokgate::test
