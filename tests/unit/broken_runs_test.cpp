// A run that crashed, or whose output is damaged, is never covered by the healthy ones beside it.
#include <fmt/format.h>

#include "unit/verdicts.hpp"

namespace tokgate::test::broken_runs_test {
namespace {

const std::string table = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 12.35 |\n";
const std::string csv = "model_type,n_prompt,n_gen,avg_ts,stddev_ts\nm,0,8,12.35,0.25\n";
const std::string record =
    R"({"model_type": "m", "n_prompt": 0, "n_gen": 8, "avg_ts": 12.35, "stddev_ts": 0.25})";
const std::string grid =
    "| PP | TG | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s |\n|-|-|-|-|-|-|-|\n"
    "| 64 | 16 | 0 | 1.0 | 64.00 | 1.3 | 12.35 |\n";
const std::string served =
    "prompt eval time = 100.00 ms / 20 tokens ( 5.00 ms per token, 200.00 tokens per second)\n"
    "eval time = 809.72 ms / 10 tokens ( 80.97 ms per token, 12.35 tokens per second)\n";
const std::string block =
    "llama_perf_context_print: load time = 70.00 ms\n"
    "llama_perf_context_print: eval time = 809.72 ms / 10 runs ( 80.97 ms per token, 12.35 tokens "
    "per second)\n";
const std::string reply =
    R"({"timings": {"predicted_n": 10, "predicted_ms": 809.7, "predicted_per_second": 12.35}})"
    "\n";
const std::string ollama =
    "total duration: 2s\nload duration: 9ms\neval count: 20 token(s)\neval rate: 12.35 tokens/s\n";
const std::string ollama_bench =
    "BenchmarkModel/name=m/step=generate 1 80971659.00 ns/token 12.35 token/sec\n";
const std::string tabby =
    "INFO: Metrics (ID: 1f): 40 tokens generated in 3.9 seconds (Queue: 0.0 s, Process: 0 cached "
    "tokens and 50 new tokens at 90.0 T/s, Generate: 12.35 T/s, Context: 50 tokens)\n";
const std::string mlx =
    "Prompt: 20 tokens, 48.314 tokens-per-sec\nGeneration: 50 tokens, 12.35 tokens-per-sec\n";
const std::string trials =
    "Timing with prompt_tokens=64, generation_tokens=16, batch_size=1.\n"
    "Trial 1:  prompt_tps=64.000, generation_tps=12.35, peak_memory=1.000\n"
    "Averages: prompt_tps=64.000, generation_tps=12.35, peak_memory=1.000\n";
const std::string kobold =
    "CtxLimit:99/2048, Amt:40/40, Process:2.00s (100.00T/s), Generate:3.24s (12.35T/s), "
    "Total:5.24s\n";

const std::vector<std::string> healthy{table, csv,    record + "\n", grid,         served,
                                       block, reply,  ollama,        ollama_bench, tabby,
                                       mlx,   trials, kobold};

bool is_invalid(std::initializer_list<std::string_view> parts) {
  return test::is_invalid(fmt::format("{}", fmt::join(parts, "")));
}

TEST(BrokenRuns, ACrashAfterOrBetweenRunsCountsInEveryFormat) {
  for (const std::string& run : healthy) {
    EXPECT_FALSE(is_invalid({run, run})) << run;
    EXPECT_TRUE(is_invalid({run, "Bus error (core dumped)\n"})) << run;
    EXPECT_TRUE(is_invalid({run, "Segmentation fault\n", run})) << run;
  }
}

TEST(BrokenRuns, EveryUsualSignOfACrashIsKnown) {
  for (const char* sign :
       {"Aborted", "Abort trap: 6", "Illegal instruction", "Floating point exception",
        "go.sh: line 3: 4711 Killed    ./bench", "zsh: segmentation fault  ./bench",
        "ops.cpp:12: GGML_ASSERT(rows > 0) failed", "ops.cpp:12: fatal error",
        "CUDA error: an illegal memory access", "panic: index out of range",
        "thread 'main' panicked at src/run.rs:4:5:", "Traceback (most recent call last):",
        "libc++abi: terminating due to uncaught exception",
        "main: error: failed to load model 'x'"})
    EXPECT_THAT(read(table + sign + "\n").results.at(0).invalid, HasSubstr("line 4")) << sign;
  for (const char* words : {"Aborted requests: 0", "Killed the server.", "Bus errors are rare",
                            "Segmentation faults are gone now."})
    EXPECT_FALSE(is_invalid({table, words, "\n"})) << words;
}

TEST(BrokenRuns, ACrashUnderACommandIsThatCommandsAndSilenceIsOnlyAWarning) {
  const std::string first = "$ llama-bench -m a.gguf\n" + table + "$ llama-bench -m b.gguf\n";
  const Reading reading = read(first + "Killed\n");
  EXPECT_THAT(dimension(reading, "args"), ElementsAre("-m a.gguf", "-m b.gguf"));
  EXPECT_EQ(reading.results.at(0).invalid, "");
  EXPECT_THAT(reading.results.at(1).invalid, HasSubstr("crashed at line 6"));
  EXPECT_FALSE(is_invalid({first}));
  EXPECT_THAT(warnings(read(first)), ElementsAre(says("5", "no result follows")));
}

TEST(BrokenRuns, WhatAModelWroteIsNoCrash) {
  const std::string text = "Your program prints:\nSegmentation fault (core dumped)\n";
  for (const std::string& run : {block, ollama, mlx})
    EXPECT_FALSE(is_invalid({run, text, run})) << run;
  EXPECT_FALSE(is_invalid({kobold, "Output: ", text}));
  EXPECT_TRUE(is_invalid({kobold, "Output: Hello\n\n", table, "Killed\n"}));
}

TEST(BrokenRuns, ATracebackIsHarmlessWhereTheRunCompletesOrIsStoppedByHand) {
  const std::string traceback = "Traceback (most recent call last):\n  File \"x.py\", line 1\n";
  EXPECT_FALSE(is_invalid({traceback, "ImportError: optional\n", table}));
  EXPECT_FALSE(is_invalid({tabby, traceback, tabby}));
  EXPECT_FALSE(is_invalid({tabby, traceback, "KeyboardInterrupt\n"}));
  EXPECT_FALSE(is_invalid({table, "Exception ignored in: <function f>\n", traceback}));
  EXPECT_TRUE(is_invalid({"## a\n", traceback, "## b\n", table}));
  EXPECT_TRUE(is_invalid({"$ ./bench.py -n 1\n", traceback, "$ ./bench.py -n 1\n", table}));
}

TEST(BrokenRuns, CountedTokensNeedARate) {
  for (const std::string& run : healthy) {
    for (const char* rate : {"NaN", "12.3.5"})
      EXPECT_TRUE(is_invalid({run, replaced(run, "12.35", rate), run})) << rate << " in " << run;
  }
  EXPECT_FALSE(is_invalid({replaced(replaced(grid, "| 16 |", "| 0 |"), "12.35", "nan")}));
  EXPECT_FALSE(
      is_invalid({replaced(replaced(served, "100.00 ms / 20", "0.00 ms / 0"), "200.00", "-nan")}));
}

TEST(BrokenRuns, ACutInTheLastRateIsNotOutvoted) {
  for (const std::string& run : healthy)
    EXPECT_TRUE(is_invalid({run, run.substr(0, run.find("12.35") + 3)})) << run;
}

TEST(BrokenRuns, JsonThatWasAResultCountsWhereverItIsCut) {
  for (std::size_t end = 2; end < record.size(); ++end) {
    const std::string cut = record.substr(0, end);
    EXPECT_TRUE(is_invalid({record, "\n", cut})) << cut;
    EXPECT_TRUE(is_invalid({cut, "\n", record})) << cut;
  }
  EXPECT_TRUE(is_invalid({record, "\nnext: 2\n", record.substr(0, 45), "\n"}));
  EXPECT_TRUE(is_invalid({"[\n", record, ",\n"}));
  const Reading alone = read(record.substr(0, record.size() - 3));
  EXPECT_THAT(alone.results.at(0).invalid, HasSubstr("cut off"));
  EXPECT_THAT(alone.results.at(0).metrics, IsEmpty());
  EXPECT_FALSE(is_invalid({"An example:\n{\"fruit\": \"pear\", \"count\": 3, ...}\n", ollama}));
}

TEST(BrokenRuns, AFolderNeverCoversForAFileThatDied) {
  const auto read_beside = [](const std::string& other) {
    const Scratch scratch;
    scratch.write("1.log", table);
    scratch.write("2.log", other);
    return read_runs({scratch.folder()}, formats(), plugins());
  };
  EXPECT_THAT(read_beside("| model | test | t/s |\n|-|-|-|\n").results.at(1).invalid,
              HasSubstr("no whole row"));
  EXPECT_THAT(error_of([&] { read_beside("loading\nKilled\n"); }), says("2.log:2", "crashed"));
  EXPECT_THAT(error_of([&] { read_beside("{\"date\": \"20"); }), says("2.log:1", "cut off"));
  EXPECT_THAT(warnings(read_beside("notes\n")), ElementsAre(HasSubstr("2.log")));
}

TEST(BrokenRuns, AToolThatGivesUpOrCountsErrorsIsBelieved) {
  EXPECT_TRUE(is_invalid({table, "main: error: failed to run gen\n"}));
  EXPECT_TRUE(is_invalid({grid, "main: llama_decode() failed\n"}));
  EXPECT_TRUE(is_invalid({trials.substr(0, trials.find("Averages"))}));
  for (const char* error : {"ERROR: Couldn't generate with model 'm': 500\n",
                            "ERROR: Request timed out with model 'm' after 9s\n",
                            "ERROR: No metrics received for model 'm'\n"}) {
    EXPECT_THAT(means(read(error + ollama_bench), "success_ratio"), ElementsAre(0.5)) << error;
    EXPECT_TRUE(is_invalid({error})) << error;
  }
}

TEST(BrokenRuns, ARunMustBeAsLongAsItsCommandLineAsks) {
  EXPECT_TRUE(is_invalid({"$ llama-cli -m m.gguf -n 64 --ignore-eos\n", block}));
  EXPECT_FALSE(is_invalid({"$ llama-cli -m m.gguf -n 11 --ignore-eos\n", block}));
  EXPECT_FALSE(is_invalid({"$ llama-cli -m m.gguf -n 64\n", block}));
  EXPECT_FALSE(is_invalid({"$ llama-server -m m.gguf -n 64 --ignore-eos\n", served}));
  const std::string summary = "Benchmark Completed - v1.80 Results:\nGenerationSpeed: 9.00T/s\n";
  EXPECT_TRUE(is_invalid({kobold, summary, "GenAmount: 100\n"}));
  EXPECT_FALSE(is_invalid({kobold, summary, "GenAmount: 40\n"}));
}

}  // namespace
}  // namespace tokgate::test::broken_runs_test
