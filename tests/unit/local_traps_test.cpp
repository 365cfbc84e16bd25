// Where the output of local engines misleads. Their plain layouts are in tests/properties.
#include <fmt/format.h>

#include "unit/verdicts.hpp"

namespace tokgate::test::local_traps_test {
namespace {

std::string bench_record(const std::string& fields, const std::string& rate = "50.0") {
  return R"({"model_type": "llama 7B Q4_0", "n_prompt": 0, "n_gen": 8, "avg_ts": )" + rate + ", " +
         fields + "}\n";
}

TEST(LlamaBench, AnOldBuildsRecordMatchesANewBuilds) {
  const std::string old = replaced(
      bench_record(
          R"("cuda": true, "f16_kv": true, "flash_attn": true, "cpu_info": "Chip", "gpu_info": "Card/Card")"),
      "7B", "7B mostly");
  const std::string current = bench_record(
      R"("backends": "CUDA", "type_k": "f16", "type_v": "f16", "flash_attn": 1, "load_mode": "mmap", "cpu_info": "MKL, Chip", "gpu_info": "Card, Card")",
      "40.0");
  EXPECT_THAT(statuses(checked_logs(old, current)), ElementsAre("fail decode_tps"));
}

TEST(LlamaBench, ATableThatOmitsADefaultMatchesTheRecordThatNoOtherTableDoes) {
  const std::string records = bench_record(R"("flash_attn": 0, "poll": 50)") +
                              bench_record(R"("flash_attn": 1, "poll": 50)", "90.0");
  const std::string tables =
      "| model | test | t/s |\n|-|-|-|\n| llama 7B Q4_0 | tg8 | 50.00 |\n\n"
      "| model | fa | test | t/s |\n|-|-|-|-|\n| llama 7B Q4_0 | 1 | tg8 | 90.00 |\n";
  EXPECT_EQ(checked_logs(records, tables).verdict, Verdict::pass);
  EXPECT_EQ(checked_logs(tables, records).verdict, Verdict::pass);
  EXPECT_EQ(checked_logs(records, tables.substr(0, tables.find("\n\n") + 1)).verdict,
            Verdict::fail);
}

TEST(LlamaBench, TwoFilesOfOneModelTypeAreTwoCases) {
  const Reading reading = read(bench_record(R"("model_filename": "/a/x.gguf")") +
                               bench_record(R"("model_filename": "C:\\b\\y.gguf")"));
  EXPECT_THAT(dimension(reading, "model_file"), ElementsAre("x.gguf", "y.gguf"));
}

const std::string launch = "slot launch_slot_: id 0 | task 5 | processing task\n";
const std::string served =
    launch +
    "slot print_timing: id 0 | task 5 | \n"
    "prompt eval time = 100.00 ms / 20 tokens ( 5.00 ms per token, 200.00 tokens per second)\n"
    "eval time = 500.00 ms / 10 tokens ( 50.00 ms per token, 20.00 tokens per second)\n";

TEST(LlamaTimings, ARequestThatFailsMakesTheServersRunInvalid) {
  EXPECT_FALSE(is_invalid(served + served));
  const std::vector<std::string> ends{
      std::string("srv send_error: task id = 6, error: context is full\n"),
      launch + "ggml.c:9: GGML_ASSERT(n > 0) failed\n",
      launch + "Segmentation fault (core dumped)\n",
      replaced(served, "500.00 ms / 10 tokens", "0.00 ms / 0 tokens")};
  for (const std::string& end : ends) {
    EXPECT_TRUE(is_invalid(served + end)) << end;
  }
}

TEST(LlamaTimings, EachRequestThatNeverEndsCounts) {
  EXPECT_THAT(means(read(served + "slot launch_slot_: id 1 | task 71 | processing task\n"
                                  "slot launch_slot_: id 2 | task 72 | processing task\n"),
                    "requests_failed"),
              ElementsAre(2));
}

TEST(LlamaTimings, AnAnswerIsNoPerplexityRun) {
  EXPECT_THAT(means(read("Final estimate: about 200 piano tuners.\n"
                         "llama_perf_context_print:        eval time = 100.00 ms / 10 runs ( 10.00 "
                         "ms per token, 100.00 tokens per second)\n"),
                    "decode_tps"),
              ElementsAre(100));
}

TEST(LlamaBenchy, ARateOfZeroInJsonIsInvalid) {
  const std::string report =
      R"({"latency_mode": "api", "model": "m", "benchmarks": [{"prompt_size": 512, )"
      R"("response_size": 32, "pp_throughput": {"mean": 500}, "tg_throughput": {"mean": 30}}]})";
  EXPECT_FALSE(is_invalid(report));
  EXPECT_TRUE(is_invalid(replaced(report, "30", "0")));
}

TEST(LlamaTimings, ACrashInAPromptIsNoneAndAnUnfinishedRequestHasFailed) {
  EXPECT_FALSE(is_invalid(replaced(served, launch, launch + "Segmentation fault\n")));
  EXPECT_TRUE(is_invalid(served + launch));
  EXPECT_TRUE(is_invalid(served + launch + "srv stop: cancel task, id_task = 5\n"));
  EXPECT_THAT(warnings(read(served + launch)), ElementsAre(says("5", "never ends")));
  EXPECT_THAT(warnings(read(served + launch + "srv stop: cancel task, id_task = 5\n")),
              ElementsAre(says("6", "gave up")));
}

TEST(LlamaTimings, AChatTurnOfZerosOrAProcessThatDiesIsAFailure) {
  const std::string turn = "[ Prompt: 50,5 t/s | Generation: 26,0 t/s ]\n";
  EXPECT_THAT(means(read(turn), "decode_tps"), ElementsAre(26));
  EXPECT_TRUE(is_invalid(turn + "[ Prompt: 0.0 t/s | Generation: 0.0 t/s ]\n"));
  EXPECT_TRUE(is_invalid(turn + "Loading model...\nterminate called after throwing\n"));
}

TEST(LlamaTimings, ALineThatPowerShellWrappedKeepsItsRate) {
  const Reading reading = read(replaced(served, "per second)", "per\nsecond)"));
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(20));
  EXPECT_THAT(dimension(reading, "label"), ElementsAre(""));
}

TEST(LlamaTimings, OnlyThoseInsideAnotherToolsRunAreLeftOut) {
  const std::string table = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 50.00 |\n";
  const std::string timings = "llama_perf_context_print: load time = 9.00 ms\n";
  EXPECT_THAT(means(read(table + timings), "load_ms"), IsEmpty());
  EXPECT_THAT(means(read(table + "\nbuild: 1a2b3c4 (1)\n" + timings), "load_ms"), ElementsAre(9));
}

TEST(LlamaLog, OneToolsModelIsNotTheNextOnes) {
  const Reading reading = read("srv load_model: loading model 'a.gguf'\n" + served +
                               "Final estimate: PPL = 5.2500 +/- 0.03\n");
  EXPECT_THAT(dimension(reading, "model"), ElementsAre("a.gguf", ""));
}

TEST(LlamaLog, NamesTheGpuOfABackendThatListsNone) {
  for (const char* line :
       {"llama_model_load: using device MTL0 (Apple M2 (x)) (unknown id) - 9 MiB free\n",
        "I   - MTL0    : Apple M2 (x) (9 MiB, 8 MiB free)\n"}) {
    EXPECT_EQ(field(read(line + served).results.at(0).environment, "gpu"), "Apple M2 (x)");
  }
}

std::string chunk(int tokens, const std::string& finish) {
  return fmt::format(
      R"(data: {{"id": "a", "model": "m", "choices": [{{"finish_reason": {}}}], "timings": )"
      R"({{"prompt_n": 20, "prompt_ms": 100, "predicted_n": {}, "predicted_ms": {}, "draft_n": 8, "draft_n_accepted": 6}}}})"
      "\n\n",
      finish, tokens, tokens * tokens);
}

TEST(LlamaMetricsJson, AStreamIsOneRequestAndMustEnd) {
  const std::string stream = chunk(2, "null") + chunk(10, "null") + chunk(10, "\"length\"");
  const Reading reading = read(stream + replaced(stream, "\"a\"", "\"b\""));
  EXPECT_THAT(reading.results.at(0).metrics.at("decode_tps").samples, ElementsAre(100, 100));
  EXPECT_THAT(means(reading, "draft_acceptance"), ElementsAre(0.75));
  EXPECT_FALSE(is_invalid(
      R"({"stop": false, "content": "", "prompt_progress": {}, "timings": {"predicted_n": 0, "predicted_ms": 1}})"
      "\n" +
      stream));
  EXPECT_FALSE(
      is_invalid(R"({"error": {"code": 503, "message": "Loading", "type": "unavailable_error"}})"
                 "\n" +
                 stream));
  for (const std::string& broken :
       {replaced(chunk(2, "null"), "\"a\"", "\"b\""),
        std::string(R"(data: {"content": "x", "stop": false})"
                    "\n"),
        std::string(R"(error: {"code": 500, "message": "x", "type": "server_error"})"
                    "\n")}) {
    EXPECT_TRUE(is_invalid(stream + broken)) << broken;
  }
}

const std::string announced =
    "perplexity: calculating perplexity over 2 chunks, n_ctx=512, batch_size=512\n";
const std::string running = "[1]4.1000,[2]5.2500,\n";
const std::string estimate = "Final estimate: PPL = 5.2500 +/- 0.03\n";

TEST(LlamaPerplexity, NeverFallsBackToARunningValue) {
  const std::vector<std::string> failures{announced + "[1]4.1000,[2]nan,\n", announced + running,
                                          announced,
                                          announced + "[1]4.1000,\n[2]-nan,\n" + estimate,
                                          announced + running + "Final estimate: PPL = 5.2"};
  const std::string sound = announced + running + estimate;
  for (const std::string& broken : failures) {
    const Reading reading = read(sound + broken);
    EXPECT_THAT(reading.results.at(1).invalid, Not(IsEmpty())) << broken;
    EXPECT_THAT(means(reading, "perplexity"), Each(5.25)) << broken;
  }
  EXPECT_TRUE(is_invalid("Mean PPL(Q) : 5.25 ± 0.1\nMean    KLD: nan ± nan\n"));
}

TEST(LlamaPerplexity, IsOneRunInWhateverOrderItsStreamsWereJoined) {
  const std::string timings = "\nllama_perf_context_print: load time = 9.00 ms\n";
  const std::vector<std::string> logs{announced + running + estimate + timings,
                                      announced + estimate + running,
                                      "0.00 minutes\n" + running + announced + estimate};
  for (const std::string& log : logs) {
    const Reading reading = read(log);
    ASSERT_EQ(reading.results.size(), 1U) << log;
    EXPECT_EQ(reading.results[0].id.dimensions, (Fields{{"chunks", "2"}, {"n_ctx", "512"}})) << log;
    EXPECT_EQ(reading.results[0].metrics.at("perplexity").stddev, std::nullopt);
  }
  EXPECT_THAT(dimension(read("q4.log:" + estimate + "Q8: " + estimate), "label"),
              ElementsAre("q4.log", "Q8"));
}

const std::string tabby =
    "2026-01-02 03:04:05 INFO:     Metrics (ID: \nadfaef2a): 76 tokens generated in 3.9 seconds "
    "(Queue: 0.0 s, Process: 0 cached "
    "tokens and 405 new tokens at 358.4 T/s, Generate: 19.4 T/s, Context: 405 tokens)\n";

TEST(Replies, EveryStreamThatBreaksOffOrFailsCounts) {
  const auto event = [](const std::string& id, const std::string& end, const std::string& more) {
    return R"(data: {"id": ")" + id +
           R"(", "model": "m", "choices": [{"delta": {"content": "x"}, )" + R"("finish_reason": )" +
           end + "}]" + more + "}\n\n";
  };
  const std::vector<std::pair<std::string, std::string>> servers{
      {R"(, "timings": {"predicted_n": 4, "predicted_ms": 40})",
       R"({"error": {"code": 500, "message": "no", "type": "server_error"}})"},
      {R"(, "usage": {"completion_tokens": 4, "completion_tokens_per_sec": 100})",
       R"({"error": {"message": "no", "trace": null}})"}};
  for (const auto& server : servers) {
    const auto begun = [&](const std::string& id) { return event(id, "null", ""); };
    const auto whole = [&](const std::string& id) {
      return begun(id) + event(id, R"("stop")", server.first) + "data: [DONE]\n\n";
    };
    const auto ratios = [](const std::string& log) { return means(read(log), "success_ratio"); };
    const std::string error = "data: " + server.second + "\n\n";
    EXPECT_THAT(dimension(read(whole("a") + whole("b")), "label"), ElementsAre(""));
    EXPECT_THAT(ratios(whole("a") + begun("b") + begun("c") + whole("d")), ElementsAre(0.5));
    EXPECT_THAT(ratios(whole("a") + begun("b") + error), ElementsAre(0.5));
    EXPECT_THAT(ratios("## A\n" + whole("a") + "## B\n" + error + whole("b")), ElementsAre(1, 0.5));
    EXPECT_THAT(ratios("## A\n" + begun("a") + whole("b") + "## B\n" + whole("c")),
                ElementsAre(0.5, 1));
  }
  EXPECT_TRUE(is_invalid(servers.front().second + "\n"));
}

TEST(TabbyApi, ItsRequestLinesSwallowNoTitle) {
  const std::string request =
      "INFO:     #1 completions: 90 tokens generated at 50.0 T/s · first token 1.61 s, total 3.36 "
      "s\n";
  for (const char* title : {"=== Q4 ===\n", "Q4:\n", "## /v1/completions: long\n"})
    EXPECT_EQ(read(std::string("## First\n").append(request).append(title).append(request))
                  .results.size(),
              2U)
        << title;
  const std::string cancelled =
      "WARNING:  #2 completions: client disconnected, generation cancelled\n";
  EXPECT_EQ(read("## First\n" + request + cancelled + "q4 cache:\n" + request).results.size(), 2U);
}

TEST(TabbyApi, ARequestThatNeverEndsFailsOnce) {
  const auto begun = [](const std::string& number) {
    return "INFO:     #" + number + " chat/completions: 500 prompt tokens · top_k: 20 (preset)\n";
  };
  const auto ended = [](const std::string& number) {
    return "INFO:     #" + number +
           " chat/completions: 90 tokens generated at 50.0 T/s · first token 1.6 s, total 3.4 s\n";
  };
  const auto ratio = [&](const std::string& more) {
    return means(read(begun("1") + ended("1") + more), "success_ratio");
  };
  EXPECT_THAT(ratio(begun("2") + begun("3") + ended("3") + ended("2")), ElementsAre(1));
  EXPECT_THAT(ratio(begun("2.0") + begun("2.1") + ended("2.1") + ended("2.0")), ElementsAre(1));
  for (const char* word : {" prompt", " tokens", " top_k", " (preset)"}) {
    const auto wrapped = [&](const std::string& line) {
      return replaced(line, word, std::string("\n     ") + word);
    };
    EXPECT_THAT(ratio(wrapped(begun("2") + ended("2"))), ElementsAre(1)) << word;
    EXPECT_THAT(ratio(wrapped(begun("2"))), ElementsAre(0.5)) << word;
  }
  EXPECT_THAT(ratio(begun("2") + "INFO:     #2 chat/completions: parsed 1 tool call\n  (qwen3)\n" +
                    ended("2")),
              ElementsAre(1));
  for (const char* end :
       {"", "WARNING:  #2 chat/completions: client disconnected, generation cancelled\n",
        "ERROR:    #2 kobold/generate cancelled by user.\n",
        "ERROR:    Sent to request: #2 chat completion aborted.\n",
        "ERROR:    Sent to request: Prompt length 900 exceeds the context size\n",
        "INFO:     Loading model: /m/b\n"})
    EXPECT_THAT(ratio(begun("2") + end), ElementsAre(0.5)) << end;
  EXPECT_THAT(ratio(begun("2") + begun("1") + ended("1") + begun("2") + ended("2")),
              ElementsAre(0.75));
}

TEST(TabbyApi, AWrappedIdIsReadAndEachLoadedModelIsACase) {
  const Reading reading =
      read("INFO:     Loading model: /m/a\n" + tabby + "INFO:     Loading model: /m/b\n" + tabby);
  EXPECT_THAT(dimension(reading, "model"), ElementsAre("a", "b"));
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(19.4, 19.4));
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(TabbyApi, AFailedOrEmptyRequestAmongSoundOnesMakesTheRunInvalid) {
  EXPECT_TRUE(is_invalid(tabby + "ERROR:    Sent to request: Completion 1 aborted.\n"));
  EXPECT_TRUE(is_invalid(tabby + replaced(tabby, "76 tokens", "0 tokens")));
  EXPECT_THAT(means(read("Response generated in 3.0 seconds (30.0 T/s)\n"), "output_tps"),
              ElementsAre(30));
}

const std::string verbose =
    "total duration:  3s\nload duration:  1m2.5s\nprompt eval count:  200 token(s)\nprompt eval "
    "rate:  400.00 tokens/s\n"
    "eval count:  50 token(s)\neval rate:  25.00 tokens/s\n";

TEST(Ollama, ReadsEveryUnitOfADuration) {
  const std::vector<std::pair<std::string, double>> durations{{"1h1m2.5s", 3'662'500},
                                                              {"736.1ms", 736.1},
                                                              {"250µs", 0.25},
                                                              {"250┬╡s", 0.25},
                                                              {"500000ns", 0.5}};
  for (const auto& [text, ms] : durations)
    EXPECT_THAT(means(read("⠙ " + replaced(verbose, "1m2.5s", text)), "load_ms"), are_near({ms}))
        << text;
}

TEST(Ollama, TheCommandNamesTheModelAndKeepsNoPrompt) {
  for (const char* command : {"$ ollama run m:7b", "$ echo hidden | ollama run m:7b --verbose",
                              "ollama run --nowordwrap --think=false m:7b hidden words"}) {
    const Reading reading = read(command + ("\n# A reply\n\n" + verbose));
    EXPECT_THAT(dimension(reading, "model"), ElementsAre("m:7b")) << command;
    EXPECT_THAT(dimension(reading, "args"), ElementsAre(Not(HasSubstr("hidden")))) << command;
    EXPECT_THAT(dimension(reading, "label"), ElementsAre("")) << command;
  }
}

TEST(Ollama, AHeadingThatMayBeAPersonsIsAWarning) {
  const std::string reply = "\nThe sky is blue.\n\n";
  EXPECT_THAT(warnings(read("## Q4\n" + reply + verbose + "## Q8\n" + reply + verbose)),
              ElementsAre(says("11", "model's text")));
}

TEST(Ollama, ACachedPromptGivesNoPrefillRate) {
  EXPECT_THAT(means(read(verbose + replaced(verbose, "400.00", "4000.00")), "prefill_tps"),
              ElementsAre(400));
  const std::string reply =
      R"({"model": "m", "eval_count": 9, "eval_duration": 9, "prompt_eval_count": 200, "prompt_eval_duration": 1e9, "prompt_eval_cached_count": )";
  EXPECT_THAT(means(read(reply + "150}\n" + reply + "199}\n"), "prefill_tps"), ElementsAre(50));
}

TEST(Ollama, EmptyFailedAndBrokenRepliesMakeTheRunInvalid) {
  const std::string head = R"({"model": "m", "created_at": "t", )";
  const std::string sound =
      head + R"("done": true, "total_duration": 9, "eval_count": 9, "eval_duration": 9})"
             "\n";
  EXPECT_FALSE(is_invalid(head +
                          R"("done": true, "done_reason": "load", "total_duration": 9})"
                          "\n" +
                          sound));
  const std::vector<std::string> failures{head + R"("done": true, "total_duration": 9})",
                                          head + R"("done": false})",
                                          std::string(R"({"runs": [{"error": "oom"}]})")};
  for (const std::string& broken : failures) EXPECT_TRUE(is_invalid(sound + broken)) << broken;
  EXPECT_TRUE(is_invalid("## a\n" + head +
                         R"("done": false})"
                         "\n## b\n" +
                         sound));
  EXPECT_FALSE(is_invalid(R"({"error": "in a reply, or another tool's"})"
                          "\n" +
                          verbose + "## b\n" + sound));
  EXPECT_TRUE(is_invalid(verbose + verbose.substr(0, verbose.find("eval count:  50"))));
  EXPECT_TRUE(is_invalid(verbose + "Error: llama runner process has terminated\n"));
}

const std::string mlx =
    "==========\nSome text\n==========\nPrompt: 20 tokens, 48.314 tokens-per-sec\nGeneration: 50 "
    "tokens, 28.679 tokens-per-sec\n";

TEST(MlxLm, TheModelsTextIsNoResultAndBatchesAreACaseOfTheirOwn) {
  const Reading reading =
      read(replaced(mlx, "Some text", "Example:\nGeneration: 5 tokens, 9999.000 tokens-per-sec") +
           "[batch_generate] Generation: 500 tokens, 200,000 tokens-per-sec\n");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(28.679, 200));
  EXPECT_THAT(dimension(reading, "mode"), ElementsAre("", "batch"));
}

TEST(MlxLm, ACrashIsNotTheTextOfTheNextRun) {
  const std::string rule = "==========\n";
  const std::string crash = "libc++abi: terminating due to uncaught exception\n";
  const std::string figures =
      "Prompt: 40 tokens, 500.000 tokens-per-sec\nGeneration: 12 tokens, 90.000 tokens-per-sec\n";
  const std::string sound = rule + "The sky is blue.\n" + rule + figures;
  EXPECT_TRUE(is_invalid(sound + rule + crash + sound));
  EXPECT_FALSE(is_invalid(sound + rule + "It says:\n" + crash + rule + figures));
}

TEST(MlxLm, NoTextAndNoTrialAreFailures) {
  EXPECT_TRUE(is_invalid(mlx + "==========\n\n==========\nNo text generated for this prompt\n"));
  EXPECT_TRUE(
      is_invalid(mlx + "Timing with prompt_tokens=512, generation_tokens=1024, batch_size=1.\n"));
}

const std::string kobold =
    "CtxLimit: 99/2048, Process:2.00s (10.0ms/T = 100.00T/s), Generate:5.00s (100.0ms/T = "
    "10.00T/s), Total:7.00s (7.14T/s)\n";

TEST(Koboldcpp, DerivesTheRatesOfEarlyLinesAndSkipsCacheHits) {
  EXPECT_THAT(means(read("Time Taken - Processing:4.0s (50ms/T), Generation:9.0s (250ms/T), "
                         "Total:13.0s (2.8T/s)\n"),
                    "decode_tps"),
              ElementsAre(4));
  const std::string progress = "Processing Prompt (80 / 80 tokens)\nGenerating (36 / 80 tokens)\n";
  const std::string first = "Time Taken - Processing:4.0s, Generation:9.0s, Total:13.0s\n";
  const std::vector<std::string> logs{progress + first, first + progress};
  for (const std::string& log : logs) EXPECT_THAT(means(read(log), "prefill_tps"), ElementsAre(20));
  const std::string hit =
      replaced(kobold, "2.00s (10.0ms/T = 100.00T/s)", "0.03s (30.0ms/T = 33.33T/s)");
  EXPECT_THAT(means(read(kobold + hit + "Processing Prompt (1 / 1 tokens)\n" + hit), "prefill_tps"),
              ElementsAre(100));
}

TEST(Koboldcpp, ARequestThatNeverEndsOrHasNoPrefillRateIsInvalid) {
  const std::string begun =
      "Input: {\"prompt\": \"Hi\"}\n\nProcessing Prompt (500 / 500 tokens)\nGenerating (9 / 9 "
      "tokens)\n";
  const std::string whole = begun +
                            "CtxLimit:509/4096, Amt:9/9, Init:0.00s, Process:1.00s (500.00T/s), "
                            "Generate:0.30s (30.00T/s), Total:1.30s\nOutput: Hello.\n\n";
  EXPECT_FALSE(is_invalid(whole + whole));
  EXPECT_THAT(means(read(whole + begun), "success_ratio"), ElementsAre(0.5));
  EXPECT_THAT(means(read(begun + whole), "success_ratio"), ElementsAre(0.5));
  EXPECT_TRUE(is_invalid(whole + replaced(whole, "500.00T", "nanT")));
}

TEST(Koboldcpp, ItsOutputIsNoTitleButAHeadingBelowItIs) {
  const std::string request = "Input: {\"prompt\": \"x\"}\n" + kobold + "Output: Hello\n";
  EXPECT_THAT(
      dimension(read(request + "More text.\n# Its heading\nAnd more.\n\n" + request), "label"),
      ElementsAre(""));
  EXPECT_THAT(dimension(read("## Q4\n" + request + "\n## Q8\n" + request), "label"),
              ElementsAre("Q4", "Q8"));
}

TEST(Koboldcpp, AFailedRequestOrAnEmptyBenchmarkIsInvalid) {
  EXPECT_TRUE(is_invalid(kobold +
                         "Processing Prompt [BLAS] (512 / 600 tokens)CUDA error: out of memory\n"));
  const std::string summary =
      "Benchmark Completed - v1.80 Results:\nFlags: {'threads': 4, 'password': 'hidden'}\nModel: "
      "m\nGenerationSpeed: 9.00T/s\n";
  EXPECT_EQ(read(summary).results.at(0).id.dimensions, (Fields{{"model", "m"}, {"threads", "4"}}));
  EXPECT_TRUE(is_invalid(replaced(kobold, "Process:", "Amt:0/100, Process:") + summary));
}

TEST(Koboldcpp, RowsOfSeveralVersionsMixInOneFile) {
  const std::string row = "t,lib,33,m,4096,100,4.00,999.00,5.00,20.00,9.00, 1 1";
  const Reading reading = read(
      "Timestamp,Backend,Layers,Model,MaxCtx,GenAmount,ProcessingTime,ProcessingSpeed,"
      "GenerationTime,GenerationSpeed,TotalTime,Output\n" +
      row + "\n" + row + ",Threads=7 Tensor_Split=[1.0, 2.0] KvCache=0");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(20, 20));
  EXPECT_THAT(dimension(reading, "tensor_split"), ElementsAre("", "1.0 2.0"));
}

}  // namespace
}  // namespace tokgate::test::local_traps_test
