// What tells one serving case from another, and what doesn't.
#include "unit/verdicts.hpp"

namespace tokgate::test::serving_cases_test {
namespace {

Fields case_of(const std::string& log) { return read(log).results.at(0).id.dimensions; }

std::string saved(const std::string& appended, const std::string& among_figures = "") {
  return R"({"date": "20260304-050607", "model_id": "m", "duration": 9.5, "completed": 5, )" +
         among_figures + R"("output_throughput": 80.25, "p99_ttft_ms": 4.5)" + appended + "}";
}

const std::string figures =
    "Successful requests: 50\nFailed requests: 0\nOutput token throughput (tok/s): 250.00\n";
const std::string block = "==== Serving Benchmark Result ====\n" + figures + "=====\n";

TEST(ServingCases, ASweepsParametersNameTheCase) {
  EXPECT_EQ(
      case_of(saved(
          R"(, "run_number": 2, "max_num_seqs": 8, "enforce_eager": true, "gpu_memory_utilization": 0.90, )"
          R"("pipeline_parallel_size": 2, "compilation_config": {"level": 3}, "model_path": "/srv/big")")),
      (Fields{{"compilation_config.level", "3"},
              {"enforce_eager", "1"},
              {"gpu_memory_utilization", "0.9"},
              {"max_num_seqs", "8"},
              {"mode", "serve"},
              {"model", "m"},
              {"model_path", "big"},
              {"pipeline_parallel_size", "2"}}));
}

TEST(ServingCases, WhatIsMeasuredOrNewAtEachLaunchNamesNone) {
  const std::string record = saved(
      R"(, "seed": "7", "port": 8001, "pipeline": 991, "build_id": 412, "watts": 301.55821, "max_concurrent_requests": 5)",
      R"("stopped_early": 3, )");
  const Result result = read(record).results.at(0);
  EXPECT_EQ(result.id.dimensions, case_of(saved("")));
  EXPECT_EQ(field(result.environment, "build_number"), "412");
  EXPECT_EQ(field(result.environment, "date"), "2026-03-04T05:06:07");
}

TEST(ServingCases, ARunInASweepsSummaryCountsOnce) {
  const std::string first = saved(R"(, "run_number": 0)");
  const std::string second = replaced(saved(R"(, "run_number": 1)"), "80.25", "81.25");
  const Scratch scratch;
  scratch.write("a/run=0.json", first);
  scratch.write("a/run=1.json", second);
  scratch.write("a/summary.json", "[" + first + ",\n" + second + "]");
  EXPECT_THAT(means(read_runs({scratch.folder()}, formats(), plugins()), "output_tps"),
              ElementsAre(80.25, 81.25));
}

TEST(ServingCases, TheConsoleShowsARampAPrefixAndTheServersModel) {
  const Fields found = case_of(
      "Namespace(model=None, num_prompts=50, request_rate=inf, dataset_name='random', "
      "random_prefix_len=64)\n"
      "First model name: alias, first model id: /srv/small\nTraffic ramp-up strategy: linear.\n"
      "Will increase RPS from 1 to 20 RPS over the duration of the benchmark.\n" +
      block);
  EXPECT_THAT(found, testing::IsSupersetOf(Fields{{"model", "small"},
                                                  {"prefix_len", "64"},
                                                  {"ramp_up_strategy", "linear"},
                                                  {"ramp_up_start_rps", "1"},
                                                  {"ramp_up_end_rps", "20"}}));
}

TEST(ServingCases, EachTurnIsACaseInBothLayouts) {
  const std::string log =
      "==== Multi-Turn Benchmark Result ====\nTurns per conversation (configured): 2\nConcurrency: "
      "4\n"
      "Benchmark duration (s): 9.00\n---- Overall (All Turns) ----\n" +
      figures + "---- Turn 1 (25 samples) ----\n" + figures + "---- Turn 2 (25 samples) ----\n" +
      figures;
  const Reading reading = read(log + "=====\n" + block);
  EXPECT_THAT(dimension(reading, "turn"), ElementsAre("all", "1", "2", ""));
  EXPECT_THAT(dimension(reading, "multi_turn_concurrency"), ElementsAre("4", "4", "4", ""));
  EXPECT_FALSE(is_invalid(log + "=====\n"));
  EXPECT_TRUE(is_invalid(log));
  const Reading record = read(
      R"({"mode": "multi_turn", "turns_per_conversation": 2, "multi_turn_concurrency": 4, "completed": 50, "output_throughput": 9, )"
      R"("per_turn_metrics": [{"turn_index": 0, "completed": 25, "output_throughput": 5}]})");
  EXPECT_EQ(record.results.at(0).id, reading.results.at(0).id);
  EXPECT_EQ(record.results.at(1).id, reading.results.at(1).id);
}

TEST(ServingCases, SglangsServerInfoGivesItsSetUpAlone) {
  const std::string info =
      R"({"tp_size": 2, "quantization": null, "disable_radix_cache": true, "enable_lora": false, "random_seed": 7, "port": 30001, "max_total_num_tokens": 99})";
  const auto record = [](const std::string& server) {
    return R"({"total_output_tokens_retokenized": 9, "output_throughput": 9, "server_info": )" +
           server + "}";
  };
  EXPECT_EQ(case_of(record(info)),
            (Fields{{"disable_radix_cache", "1"}, {"quantization", "none"}, {"tp_size", "2"}}));
  EXPECT_EQ(case_of(record(
                R"({"prefill": [{"tp_size": 4}], "decode": [{"tp_size": 2}, {"tp_size": 2}]})")),
            (Fields{{"decode_workers", "2"},
                    {"prefill.tp_size", "4"},
                    {"prefill_workers", "1"},
                    {"tp_size", "2"}}));
}

TEST(ServingCases, AWarmUpIsKnownByTheLineBelowIt) {
  const auto batch = [](const std::string& total) {
    return "Prefill. latency: 0.10000 s, throughput: 1000.00 token/s\nDecode.  median latency: "
           "0.01000 s, "
           "median throughput: 100.00 token/s\nTotal. latency: 1.000 s, throughput: " +
           total + " token/s\n";
  };
  const std::string next = "Benchmark ...\n";
  const std::string run = batch("132.00") + next + batch("300.00");
  EXPECT_THAT(means(read(run + run), "mixed_tps"), ElementsAre(300, 300));
  EXPECT_THAT(
      means(read(next + batch("116.00") + next + batch("116.00") + batch("108.00")), "mixed_tps"),
      ElementsAre(116, 116, 108));
  EXPECT_THAT(means(read(batch("300.00") + next + batch("301.00")), "mixed_tps"),
              ElementsAre(300, 301));
}

TEST(ServingCases, AiperfNamesItsDataset) {
  const auto dataset = [](const std::string& input) {
    return case_of(
        R"({"request_throughput": {"unit": "requests/sec", "avg": 2}, "input_config": {"input": {)" +
        input + "}}}")["dataset"];
  };
  EXPECT_EQ(dataset(R"("file": "traces/chat.jsonl")"), "chat.jsonl");
  EXPECT_EQ(dataset(R"("public_dataset": "sharegpt")"), "sharegpt");
  EXPECT_EQ(dataset(""), "synthetic");
}

TEST(ServingCases, GuidellmNamesTurnsAndPrefixes) {
  const auto with = [](const std::string& data) {
    return case_of(
        R"({"args": {"data": [)" + data +
        R"(]}, "benchmarks": [{"metrics": {"requests_per_second": {"successful": {"mean": 2}}}}]})");
  };
  const Fields wanted{{"input_len", "9"}, {"prefix_len", "64"}, {"prefixes", "2"}, {"turns", "3"}};
  EXPECT_EQ(with(R"("prompt_tokens=9,turns=3,prefix_tokens=64,prefix_count=2")"), wanted);
  EXPECT_EQ(
      with(
          R"({"prompt_tokens": 9, "turns": 3, "prefix_buckets": [{"prefix_tokens": 64, "prefix_count": 2}]})"),
      wanted);
}

TEST(ServingCases, TrtllmBenchsMeanConcurrencyShowsItsLimit) {
  std::string log;
  for (const char* mean : {"0.9998", "7.9940", "7.4000", "8.0001", "47.1000", "66.0000"}) {
    log.append("= PYTORCH BACKEND\nModel: m\nNumber of concurrent requests: ")
        .append(mean)
        .append("\nTotal Output Throughput (tokens/sec): 9.0000\n");
  }
  EXPECT_THAT(dimension(read(log), "concurrency_up_to"), ElementsAre("1", "8", "8", "8", "64", ""));
}

TEST(ServingCases, LmEvalNamesHowItPrompted) {
  const std::string plain =
      R"({"results": {"t": {"acc,none": 0.5}}, "versions": {}, "config": {"model_args": "pretrained=m,dtype=float16"}, )"
      R"("date": 86400.5, "chat_template": null, "chat_template_sha": null, "fewshot_as_multiturn": false})";
  EXPECT_THAT(case_of(plain),
              testing::IsSupersetOf(Fields{
                  {"chat_template", "none"}, {"dtype", "float16"}, {"fewshot_as_multiturn", "0"}}));
  EXPECT_EQ(case_of(replaced(plain, R"(sha": null)", R"(sha": "0a1b2c3d4e5f")"))["chat_template"],
            "0a1b2c3d");
  EXPECT_EQ(case_of(replaced(plain, "false", "true"))["fewshot_as_multiturn"], "1");
  EXPECT_EQ(field(read(plain).results.at(0).environment, "date"), "1970-01-02T00:00:00Z");
}

}  // namespace
}  // namespace tokgate::test::serving_cases_test
