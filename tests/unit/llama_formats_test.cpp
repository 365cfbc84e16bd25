// The plugins for llama.cpp's tools.
#include <fmt/format.h>

#include "unit/common.hpp"

namespace tokgate::test::llama_formats_test {
namespace {

TEST(LlamaBench, ReadsRealOutput) {
  const Reading reading = read(data("llama-bench.md"));
  EXPECT_THAT(means(reading, "prefill_tps"), ElementsAre(1481.07, 1032.61, 334.25));
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(433.49, 305.48, 109.50));
  EXPECT_THAT(means(reading, "mixed_tps"), ElementsAre(1187.62, 504.22, 156.57));
  const Result& deep = reading.results.at(4);
  EXPECT_EQ(deep.id.dimensions,
            (Fields{{"args", "-m tiny.gguf -t 1 -p 64 -n 32 -d 0,512,2048 -pg 32,16"},
                    {"depth", "512"},
                    {"model", "llama ?B all F32"},
                    {"test", "tg32"},
                    {"threads", "1"}}));
  EXPECT_EQ(deep.environment,
            (Fields{{"backend", "BLAS"}, {"build", "3c585b3"}, {"size", "14.01 MiB"}}));
  EXPECT_EQ(deep.metrics.at("decode_tps").stddev, 8.92);
  EXPECT_EQ(deep.metrics.at("decode_tps").line, 8U);
  EXPECT_THAT(warnings(reading), IsEmpty());
}

const std::string header = "| model | backend | ot | test | t/s |\n| - | - | - | -: | -: |\n";

TEST(LlamaBench, TakesAnyColumnAndEverySpellingOfATest) {
  const Reading reading = read(header +
                               "| m | CUDA | blk\\.(3|4)=CPU | pp 512 | 10,50 ± 0,20 |\n| m | CUDA "
                               "| none | tg64@pp512 | **3.00 +/- 0.10** |\n");
  EXPECT_THAT(dimension(reading, "ot"), ElementsAre("blk\\.(3|4)=CPU", "none"));
  EXPECT_THAT(dimension(reading, "test"), ElementsAre("pp512", "tg64"));
  EXPECT_THAT(dimension(reading, "depth"), ElementsAre("0", "512"));
  EXPECT_THAT(means(reading, "prefill_tps"), ElementsAre(10.5));
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(3));
}

TEST(LlamaBench, KnowsTheRepetitionsOnlyFromACommand) {
  const std::string table = header + "| m | CPU | x | tg8 | 3.00 ± 0.00 |\n";
  const auto measured = [&](const char* command) {
    return read(command + table).results.at(0).metrics.at("decode_tps");
  };
  EXPECT_EQ(measured("").n, 0U);
  EXPECT_EQ(measured("llama-bench -t 2\n").n, 5U);
  EXPECT_EQ(measured("llama-bench -r 12\n").n, 12U);
  EXPECT_EQ(measured("").stddev, std::nullopt);
}

TEST(LlamaBench, NamesTheGpusAndSurvivesStandardErrorBetweenRows) {
  const Reading reading = read(
      "ggml_vulkan: 0 = Radeon 780M (RADV PHOENIX) (radv) | uma: 1\nggml_vulkan: 1 = Arc A770 "
      "(Intel) | uma: 0\n" +
      header +
      "| m | Vulkan | x | pp8 | 9.00 ± 0.10 |\nggml_vulkan: Compiling shaders\n....| m | Vulkan | "
      "x | tg8 | 3.00 ± 0.10 |\n");
  ASSERT_EQ(reading.results.size(), 2U);
  EXPECT_EQ(field(reading.results[1].environment, "gpu"), "Radeon 780M (RADV PHOENIX), Arc A770");
}

TEST(LlamaBench, BackendsInOneLogAreNotPooled) {
  const std::string row = "| m | CUDA | x | tg8 | 3.00 ± 0.10 |\n";
  EXPECT_THAT(dimension(read(header + row + row), "backend"), Each(""));
  EXPECT_THAT(dimension(read(header + row + replaced(row, "CUDA", "Vulkan")), "backend"),
              ElementsAre("CUDA", "Vulkan"));
}

TEST(LlamaBench, EachDamagedRowIsNamed) {
  const Reading reading = read(header +
                               "| m | CPU | x | tg8 | 3.00 ± 0.10 |\n| m | CPU | x | tg9 | 3.x0 ± "
                               "0.10 |\n| m | CPU | tg10 | 3.00 ± 0.10 |\n" +
                               "| m | CPU | x | what | 3.00 ± 0.10 |\n| m | CPU | x | tg11 | nan ± "
                               "nan |\n| m | CPU | x | tg12 | 1,234 |\n| m | CPU | x | tg13 | 3.0");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(3));
  EXPECT_THAT(warnings(reading),
              testing::IsSupersetOf({says("4", "'3.x0 ± 0.10' is not a number"),
                                     says("5", "4 cells"), says("6", "the test"),
                                     says("8", "decimals or thousands"), says("9", "cut off")}));
  EXPECT_THAT(std::vector(reading.results.begin() + 1, reading.results.end()),
              Each(testing::Field(&Result::invalid, Not(IsEmpty()))));
}

TEST(LlamaBench, ARunThatDiedIsInvalidAlthoughAnotherSurvived) {
  const std::string sound = header + "| m | CPU | x | tg8 | 3.00 ± 0.10 |\n";
  const std::vector<std::string> logs{header + "CUDA error\n" + sound, sound + header + "Aborted\n",
                                      sound + header + "| m | CPU | x | tg8 | 3."};
  for (const std::string& log : logs) {
    EXPECT_THAT(read(log).results,
                Contains(testing::Field(&Result::invalid, HasSubstr("no whole row"))))
        << log;
  }
}

TEST(LlamaBench, LeavesHandMadeTablesAlone) {
  EXPECT_THAT(
      error_of([] {
        read("| model | test | t/s (main) | t/s (PR) |\n|-|-|-|-|\n| m | tg8 | 3.00 | 4.00 |\n");
      }),
      HasSubstr("no plugin"));
}

const std::string sweep =
    "| PP | TG | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s |\n|-|-|-|-|-|-|-|\n";

TEST(LlamaSweepBench, ARowIsACaseWithTheSettingsAboveIt) {
  const std::string row = "| 512 | 128 | 1024 | 1,000 | 512,00 | 4,000 | 32,00 |\n";
  const Reading reading = read("main: n_kv_max = 4096, flash_attn = 1, n_gpu_layers = -1\n\n" +
                               sweep + row + "\n" + sweep + row);
  ASSERT_EQ(reading.results.size(), 2U);
  EXPECT_EQ(reading.results[0].id.dimensions, (Fields{{"depth", "1024"},
                                                      {"fa", "1"},
                                                      {"n_kv_max", "4096"},
                                                      {"ngl", "-1"},
                                                      {"pp", "512"},
                                                      {"tg", "128"}}));
  EXPECT_THAT(dimension(reading, "fa"), ElementsAre("1", ""));
  EXPECT_THAT(means(reading, "prefill_tps"), Each(512));
  EXPECT_THAT(means(reading, "decode_tps"), Each(32));
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(LlamaTimings, ReadsARealProcessWhateverItsModelWrote) {
  const Reading reading = read(data("llama-completion-1.log") + data("llama-completion-2.log"));
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(516.28, 477.25));
  EXPECT_THAT(means(reading, "prefill_tps"), ElementsAre(1479.94, 1407.86));
  EXPECT_THAT(means(reading, "load_ms"), ElementsAre(24.15, 23.57));
  EXPECT_THAT(means(reading, "output_tokens"), Each(63));
  EXPECT_EQ(reading.results.at(0).id, reading.results.at(1).id);
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(LlamaTimings, ARealServersRequestsAreSamplesAndCacheHitsGiveNoPrefill) {
  const Reading reading = read(data("llama-server.log") + data("llama-server.log"));
  ASSERT_EQ(reading.results.size(), 2U);
  for (const Result& result : reading.results) {
    EXPECT_THAT(result.metrics.at("decode_tps").samples, ElementsAre(410.00, 421.29, 395.07));
    EXPECT_THAT(result.metrics.at("prefill_tps").samples, ElementsAre(1140.94, 2201.30));
    EXPECT_EQ(result.id.dimensions, (Fields{{"model", "tiny.gguf"}, {"threads", "1"}}));
    EXPECT_EQ(field(result.environment, "cpu"), "AMD EPYC");
  }
}

const std::string prompt_line =
    "llama_perf_context_print: prompt eval time = 100.00 ms / 50 tokens ( 2.00 ms per token, "
    "500.00 tokens per second)\n";

TEST(LlamaTimings, APhaseThatNeverRanIsNotMeasured) {
  const Reading reading = read(prompt_line +
                               "llama_perf_context_print: eval time = 0.00 ms / 1 runs ( 0.00 ms "
                               "per token, inf tokens per second)\n");
  EXPECT_THAT(means(reading, "prefill_tps"), ElementsAre(500));
  EXPECT_THAT(means(reading, "decode_tps"), IsEmpty());
  EXPECT_THAT(means(reading, "output_tokens"), IsEmpty());
}

TEST(LlamaTimings, OldBuildsPrintNoRate) {
  EXPECT_THAT(
      means(read("llama_print_timings: eval time = 500.00 ms / 10 runs ( 50.00 ms per run)\n"),
            "decode_tps"),
      ElementsAre(20));
}

TEST(LlamaTimings, ReadsDraftAcceptanceAndIgnoresProgress) {
  const Reading reading = read(
      "slot print_timing: id 0 | task 0 | n_gen = 100, tg = 99.00 t/s\n"
      "slot print_timing: id 0 | task 0 | eval time = 500.00 ms / 10 tokens ( 50.00 ms per token, "
      "20.00 tokens per second)\n"
      "slot print_timing: id 0 | task 0 | draft acceptance = 0.25000 ( 2 accepted / 8 generated), "
      "mean len = 2.00\n");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(20));
  EXPECT_THAT(means(reading, "draft_acceptance"), ElementsAre(0.25));
}

TEST(LlamaTimings, AGarbledPromptLineIsNoDecodeRate) {
  for (const char* remains : {"mpt eval", "promp eval", "prompt  eval"}) {
    const Reading reading = read("llama_perf_context_print: load time = 5.00 ms\n" +
                                 replaced(prompt_line, "prompt eval", remains));
    EXPECT_THAT(means(reading, "decode_tps"), IsEmpty()) << remains;
  }
}

TEST(LlamaTimings, ACutBlockIsNamed) {
  EXPECT_THAT(warnings(read(prompt_line)), ElementsAre(says("1", "cut off")));
  EXPECT_THAT(
      warnings(read(
          prompt_line +
          "llama_perf_context_print: eval time = 500.00 ms / 10 runs ( 50.00 ms per token, 2")),
      ElementsAre(says("2", "cut off")));
}

std::string flat_snapshot(int prompt, double prompt_ms, int tokens, double ms) {
  return fmt::format(
      R"({{"load_time": 900.0, "vram_used": 4000, "meta": {{"n_ctx": "4096"}}, "prompt_n": {}, "prompt_ms": {}, "predicted_n": {}, "predicted_ms": {}, "predicted_per_second": null}})",
      prompt, prompt_ms, tokens, ms);
}

// A request that slows from 10 to 5 tokens a second, behind a prompt that is first seen half done.
std::string slowing_request() {
  std::string text = flat_snapshot(1, 0, 1, 0) + ",\n" + flat_snapshot(50, 100, 1, 0) + ",\n";
  double ms = 0;
  for (int step = 1; step <= 11; ++step)
    text += flat_snapshot(100, 400, 10 * step, ms += step <= 6 ? 1000 : 2000) + ",\n";
  return text;
}

TEST(LlamaMetricsJson, TheLastSnapshotOfARequestIsItsSample) {
  const Reading reading =
      read("My card\n\n[\n" + slowing_request() + flat_snapshot(200, 400, 30, 1000) + ",\n" +
           flat_snapshot(1, 0, 1, 0) + "\n]");
  ASSERT_EQ(reading.results.size(), 1U);
  const Result& result = reading.results[0];
  EXPECT_EQ(result.id.dimensions, (Fields{{"label", "My card"}, {"n_ctx", "4096"}}));
  EXPECT_THAT(result.metrics.at("decode_tps").samples, ElementsAre(110 / 16.0, 30));
  EXPECT_THAT(result.metrics.at("prefill_tps").samples, ElementsAre(250, 500));
  EXPECT_THAT(means(reading, "load_ms"), ElementsAre(900));
  EXPECT_THAT(means(reading, "vram_mib"), ElementsAre(4000));
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(LlamaMetricsJson, ReadsTheNestedLayoutAndWarnsOfAnOpenArray) {
  const Reading reading = read(
      R"([{"system": {"model_name": "m", "vram_used": 10}, "timings": {"load_time": 5, "prompt_count": 8, "prompt_ms": 10, "predicted_count": 40, "predicted_ms": 2000}},)");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(20));
  EXPECT_THAT(means(reading, "prefill_tps"), IsEmpty());
  EXPECT_THAT(dimension(reading, "model"), ElementsAre("m"));
  EXPECT_THAT(warnings(reading), ElementsAre(says("1", "never closed")));
}

TEST(ContextDecay, ComesFromTheDifferencesBetweenSnapshots) {
  const Reading reading = read("[\n" + slowing_request() + "]");
  EXPECT_THAT(means(reading, "decode_tps.early"), are_near({10}));
  EXPECT_THAT(means(reading, "decode_tps.late"), are_near({5}));
  EXPECT_THAT(means(reading, "decode_retention"), are_near({0.5}));
}

TEST(ContextDecay, ComesFromEachSweepAndAllowsForAColdFirstRow) {
  const auto rows = [](std::initializer_list<double> rates) {
    std::string text = sweep;
    int depth = 0;
    for (const double rate : rates)
      text += fmt::format("| 8 | 8 | {} | 1.0 | 8.00 | 1.0 | {} |\n", 8 * depth++, rate);
    return text;
  };
  EXPECT_THAT(means(read(rows({40, 50, 45}) + rows({20, 10})), "decode_retention"),
              are_near({1, 0.9, 0.5}));
  EXPECT_THAT(means(read(rows({40})), "decode_retention"), IsEmpty());
  EXPECT_THAT(means(read(rows({20}) + rows({50, 40})), "decode_retention"), are_near({0.8}));
  std::string repeats_inside = sweep;
  for (const auto& [depth, rate] :
       {std::pair(0, 100), {0, 100}, {8, 80}, {8, 70}, {16, 40}, {16, 30}})
    repeats_inside += fmt::format("| 8 | 8 | {} | 1.0 | 8.00 | 1.0 | {} |\n", depth, rate);
  EXPECT_THAT(means(read(repeats_inside), "decode_retention"), are_near({0.8, 0.7, 0.4, 0.3}));
}

}  // namespace
}  // namespace tokgate::test::llama_formats_test
