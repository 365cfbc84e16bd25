// What local engines say beside their rates: overhead, cache hits, their set-up and their age.
#include <fmt/format.h>

#include "unit/verdicts.hpp"

namespace tokgate::test::local_work_test {
namespace {

const std::string library =
    "llama_perf_sampler_print: sampling time = 100.00 ms / 50 runs\n"
    "llama_perf_context_print: load time = 300.00 ms\n"
    "llama_perf_context_print: prompt eval time = 200.00 ms / 20 tokens ( 10.00 ms per token, "
    "100.00 tokens per second)\n"
    "llama_perf_context_print: eval time = 800.00 ms / 50 runs ( 16.00 ms per token, 62.50 tokens "
    "per second)\n"
    "llama_perf_context_print: total time = 3300.00 ms / 70 tokens\n";

TEST(Overhead, TheLibrarysTotalCountsOnlyWhereNobodyWasWaitedFor) {
  const std::string start = "Log start\ngenerate: n_ctx = 512, n_batch = 512\n";
  EXPECT_THAT(means(read(library), "overhead_ratio"), are_near({0.1}));
  EXPECT_THAT(means(read(start + library), "overhead_ratio"), are_near({2}));
  EXPECT_THAT(means(read(start + "main: interactive mode on.\n" + library), "overhead_ratio"),
              are_near({0.1}));
  EXPECT_THAT(means(read(library.substr(library.find('\n') + 1)), "overhead_ratio"), IsEmpty());
}

std::string ollama_reply(double total_s, double prompt_s, const std::string& more = "") {
  return fmt::format(
      R"({{"model": "m", "created_at": "2026-03-04T05:06:07Z", "done": true, "total_duration": {}e9,)"
      R"( "load_duration": 5e9, "prompt_eval_count": 4000, "prompt_eval_duration": {}e9,)"
      R"( "eval_count": 20, "eval_duration": 2e9{}}})"
      "\n",
      total_s, prompt_s, more);
}

TEST(Overhead, LeavesOutLoadingAndQueueing) {
  EXPECT_THAT(means(read(ollama_reply(30, 2) + ollama_reply(10, 2)), "overhead_ratio"),
              are_near({0.25}));
  EXPECT_THAT(means(read("total duration: 4s\nload duration: 1s\neval count: 20 token(s)\n"
                         "eval duration: 2s\neval rate: 10.00 tokens/s\n"),
                    "overhead_ratio"),
              are_near({0.5}));
  EXPECT_THAT(means(read("NAME,STEP,COUNT,NS_PER_COUNT,TOKEN_PER_SEC\nm,prefill,50,1,50.00\n"
                         "m,generate,10,1,10.00\nm,load,1,1000000000,0\nm,total,1,4000000000,0\n"),
                    "overhead_ratio"),
              are_near({0.5}));
}

TEST(Overhead, IsGivenByEveryOtherFormatThatShowsIt) {
  for (
      const char* log :
      {"CtxLimit:99/2048, Amt:30/30, Init:1.00s, Process:1.00s (69.00T/s), Generate:3.00s "
       "(10.00T/s), Total:4.00s\n",
       "Timing with prompt_tokens=64, generation_tokens=16, batch_size=2.\nTrial 1:  "
       "prompt_tps=64.000, generation_tps=16.000, peak_memory=1.000, total_time=5.000\n",
       R"({"load_time": 9, "prompt_n": 20, "prompt_ms": 100, "predicted_n": 9, "predicted_ms": 300, "sample_time": 100})"})
    EXPECT_THAT(means(read(log), "overhead_ratio"), are_near({0.25})) << log;
}

TEST(Ollama, AnAbsurdPrefillIsNotMeasured) {
  EXPECT_THAT(means(read(ollama_reply(20, 0.8)), "prefill_tps"), IsEmpty());
  EXPECT_THAT(means(read(ollama_reply(8, 0.8)), "prefill_tps"), are_near({5000}));
  const std::string bench = "NAME,STEP,COUNT,NS_PER_COUNT,TOKEN_PER_SEC\nm,prefill,50,1,";
  EXPECT_THAT(means(read(bench + "20000.00\nm,generate,10,1,10.00\n"), "prefill_tps"), IsEmpty());
  EXPECT_THAT(means(read(bench + "900.00\nm,generate,10,1,10.00\n"), "prefill_tps"),
              ElementsAre(900));
}

std::string timings(int task, int uncached) {
  return fmt::format(
      "slot print_timing: id 0 | task {} |\n"
      "prompt eval time = 100.00 ms / {} tokens ( 5.00 ms per token, 200.00 tokens per second)\n"
      "eval time = 500.00 ms / 10 tokens ( 50.00 ms per token, 20.00 tokens per second)\n",
      task, uncached);
}

TEST(CacheHitRate, IsTheShareOfAllPromptTokensInEveryFormat) {
  const auto announce = [](int task) {
    return fmt::format("slot update_slots: id 0 | task {} | new prompt, task.n_tokens = 100\n",
                       task);
  };
  const auto release = [](int task) {
    return fmt::format(
        "slot release: id 0 | task {} | stop processing: n_tokens = 109, truncated = 0\n", task);
  };
  const auto tabby = [](int cached) {
    return fmt::format(
        "INFO: Metrics (ID: 1f): 40 tokens generated in 3.9 seconds (Queue: 0.0 s, Process: {} "
        "cached "
        "tokens and {} new tokens at 90.0 T/s, Generate: 12.5 T/s, Context: 100 tokens)\n",
        cached, 100 - cached);
  };
  const std::vector<std::string> logs{
      announce(1) + announce(2) + timings(2, 20) + release(2) + timings(1, 100) + release(1),
      timings(1, 100) + release(1) + timings(2, 20) + release(2),
      timings(1, 60) +
          "INFO [release_slots] slot released | id_task=1 n_past=109 truncated=false\n",
      tabby(0) + tabby(80),
      R"({"usage": {"prompt_tokens": 100, "prompt_time": 0.5, "prompt_tokens_per_sec": 120, "completion_tokens": 9, "completion_tokens_per_sec": 9}})",
      R"({"timings": {"cache_n": 40, "prompt_n": 60, "prompt_ms": 9, "predicted_n": 9, "predicted_ms": 9}})",
      ollama_reply(9, 2) + ollama_reply(9, 2, R"(, "prompt_eval_cached_count": 3200)")};
  for (const std::string& log : logs) {
    const Reading reading = read(log);
    EXPECT_THAT(means(reading, "cache_hit_rate"), are_near({0.4})) << log;
    EXPECT_THAT(reading.results.at(0).metrics.at("cache_hit_rate").samples, IsEmpty()) << log;
  }
  EXPECT_THAT(means(read(timings(1, 20)), "cache_hit_rate"), IsEmpty());
}

TEST(LlamaTimings, ProcessesThatWereSetUpDifferentlyAreDifferentCases) {
  const std::string start =
      "build: 4711 (1a2b3c4) with cc for x86\n"
      "loader: loaded meta data with 9 key-value pairs and 9 tensors from /m/big.gguf (version 3)\n"
      "load_tensors: offloaded 33/33 layers to GPU\n"
      "llama_context: n_ctx         = 4096\nllama_context: n_ctx_seq     = 1024\n"
      "llama_context: flash_attn    = enabled\nsystem_info: n_threads = 6 / 12 | AVX = 1\n";
  const std::string draft =
      "loader: loaded meta data with 9 key-value pairs and 9 tensors from small.gguf (version 3)\n"
      "load_tensors: offloaded 9/9 layers to GPU\n";
  const Reading reading =
      read(start + timings(1, 20) + replaced(start, "33/", "20/") + draft + timings(1, 20));
  EXPECT_EQ(reading.results.at(0).id.dimensions, (Fields{{"model", "big.gguf"},
                                                         {"ngl", "33"},
                                                         {"n_ctx", "4096"},
                                                         {"fa", "enabled"},
                                                         {"threads", "6"}}));
  EXPECT_THAT(dimension(reading, "ngl"), ElementsAre("33", "20"));
  EXPECT_THAT(dimension(reading, "draft_model"), ElementsAre("", "small.gguf"));
  EXPECT_EQ(field(reading.results.at(0).environment, "build_number"), "4711");
}

TEST(LocalFormats, SayWhenAndByWhichBuildARunWasMade) {
  const auto fact = [](const std::string& log, const char* key) {
    return std::string(field(read(log).results.at(0).environment, key));
  };
  const std::string table =
      "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 12.35 |\n\nbuild: 1a2b3c4 ";
  const std::string record =
      R"({"build_number": 88, "test_time": "2026-03-04T05:06:07Z", "n_prompt": 0, "n_gen": 8, "avg_ts": 9})";
  EXPECT_EQ(fact(table + "(88)\n", "build_number"), "88");
  EXPECT_EQ(fact(table + "(1)\n", "build_number"), "");
  EXPECT_EQ(fact(record, "build_number"), "88");
  EXPECT_EQ(fact(record, "date"), "2026-03-04T05:06:07Z");
  EXPECT_EQ(fact(ollama_reply(9, 2), "date"), "2026-03-04T05:06:07Z");
  EXPECT_EQ(fact("Benchmark Completed - v1.80 Results:\nTimestamp: 2026-03-04 05:06:07\n"
                 "GenerationSpeed: 9.00T/s\n",
                 "date"),
            "2026-03-04T05:06:07");
}

}  // namespace
}  // namespace tokgate::test::local_work_test
