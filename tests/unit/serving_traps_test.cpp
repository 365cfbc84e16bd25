// Where serving benchmarks and other gates' files mislead. Their plain layouts are in
// tests/properties.
#include "unit/verdicts.hpp"

namespace tokgate::test::serving_traps_test {
namespace {

const std::string settings =
    "Namespace(backend='vllm', dataset_name='random', model='/m/small', num_prompts=100, "
    "request_rate=0.125, "
    "random_input_len=1024, input_len=None, header=['Authorization=hidden'])\n";
const std::string started =
    "Starting initial single prompt test run...\nStarting main benchmark run...\n";
const std::string block =
    "============ Serving Benchmark Result ============\nSuccessful requests:  100\nRequest rate "
    "configured (RPS):  0.12\n"
    "Total input tokens:  5000\nTotal generated tokens:  4000\nOutput token throughput (tok/s):  "
    "250.00\n"
    "Mean TTFT (ms):  80.00\n==================================================\n";
const std::string short_block = replaced(block, "requests:  100", "requests:  90");
const std::string from_sglang = replaced(block, "Successful", "Backend:  vllm\nSuccessful");

TEST(Serving, TellsTheTwoClientsApart) {
  const Reading reading =
      read(block + from_sglang +
           replaced(settings, "header=", "disable_ignore_eos=False, header=") + block);
  EXPECT_THAT(reading.results,
              ElementsAre(testing::Field(&Result::id, testing::Field(&Case::format, "vllm")),
                          testing::Field(&Result::id, testing::Field(&Case::format, "sglang")),
                          testing::Field(&Result::id, testing::Field(&Case::format, "sglang"))));
}

TEST(Serving, TheSettingsLineNamesTheNextBlockAloneAlsoWhenWrapped) {
  const Fields wanted{{"backend", "vllm"},      {"dataset", "random"}, {"input_len", "1024"},
                      {"mode", "serve"},        {"model", "small"},    {"num_prompts", "100"},
                      {"request_rate", "0.125"}};
  const std::string rest = started + block + block;
  for (const std::string& line : {settings, replaced(settings, "num_pro", "num_\npro")}) {
    const Reading reading = read(line + rest);
    EXPECT_EQ(reading.results.at(0).id.dimensions, wanted);
    EXPECT_TRUE(reading.results.at(1).unnamed);
  }
  EXPECT_THAT(
      dimension(read(replaced(settings, "input_len=None", "input_len=64") + block), "input_len"),
      ElementsAre("64"));
}

TEST(Serving, AShortfallShowsFailedRequests) {
  for (const std::string& sent :
       {settings, std::string("100%|####| 100/100 [00:15<00:00, 5.02it/s]\n"),
        std::string("$ vllm bench serve --num-prompt 100\n"),
        std::string("$ vllm bench serve --num_prompts=100\n")}) {
    EXPECT_THAT(means(read(sent + short_block), "requests_failed"), ElementsAre(10)) << sent;
    EXPECT_FALSE(is_invalid(sent + block)) << sent;
  }
  EXPECT_TRUE(is_invalid(
      R"({"model_id": "m", "num_prompts": 100, "completed": 90, "output_throughput": 9})"));
  EXPECT_TRUE(is_invalid(
      R"({"completed": 1, "total_output_tokens_retokenized": 9, "errors": ["", "refused"]})"));
}

TEST(Serving, ADatasetWithFewerPromptsIsNoShortfall) {
  const std::vector<std::string> starts{
      settings + "#Input tokens: 5000\n",
      settings + started + "100%|####| 90/90 [00:15<00:00, 5.02it/s]\n",
      replaced(settings, "'random'", "'generated-shared-prefix'")};
  for (const std::string& start : starts) {
    EXPECT_FALSE(is_invalid(start + short_block)) << start;
  }
}

TEST(Serving, ARunThatStartsAndGivesNoWholeSummaryIsInvalid) {
  const std::string sound = settings + started + block;
  const std::vector<std::string> losses{
      settings + started, settings + "Traceback (most recent call last):\n",
      settings + started + block.substr(0, block.find("4000") + 2),
      block.substr(0, block.find("Output")),
      std::string("Namespace(num_iters=3, model='m')\nTraceback (most recent call last):\n")};
  for (const std::string& lost : losses) {
    EXPECT_TRUE(is_invalid(sound + lost)) << lost;
  }
  EXPECT_TRUE(is_invalid(settings + started + sound));
  EXPECT_FALSE(is_invalid("benchmark_args=" + settings + sound));
}

TEST(Serving, EveryKindOfCrashBelowTheSettingsMakesARunInvalid) {
  for (const std::string& start : {settings, std::string("Namespace(num_iters=3, model='m')\n")}) {
    const std::string head = block + start;
    for (const char* crash :
         {"Killed\n", "Segmentation fault (core dumped)\n", "KeyboardInterrupt\n"})
      EXPECT_TRUE(is_invalid(head + crash)) << start << crash;
  }
}

TEST(Serving, ACrashedRunDoesntTakeTheNextOnesSummary) {
  const std::string crashed = settings + started + "Traceback (most recent call last):\n";
  const Reading reading = read(crashed + "## Next\n" + block);
  EXPECT_THAT(reading.results.at(0).invalid, HasSubstr("no whole summary"));
  EXPECT_THAT(dimension(reading, "model"), ElementsAre("small", ""));
  EXPECT_THAT(dimension(reading, "label"), ElementsAre("", "Next"));
  EXPECT_TRUE(is_invalid(settings + started + "$ vllm bench serve --model other\n" + block));
  EXPECT_FALSE(is_invalid(crashed + "100%|####| 100/100 [00:15<00:00, 5.02it/s]\n" + block));
}

TEST(Serving, AMetricThatALayoutLacksIsAWarningAndOneThatVanishedIsMissing) {
  const std::string record =
      R"({"backend": "vllm", "completed": 100, "total_input_tokens": 5000, "total_output_tokens": 4000, )"
      R"("total_output_tokens_retokenized": 4000, "output_throughput": 250})";
  const Report across = checked_logs(from_sglang, record);
  EXPECT_EQ(across.verdict, Verdict::warn);
  EXPECT_THAT(across.warnings.at(0).message, HasSubstr("lacks ttft_ms.mean"));
  EXPECT_THAT(statuses(checked_logs(block, replaced(block, "80.00", "0.00"))),
              Contains("missing ttft_ms.mean"));
  EXPECT_EQ(checked_logs(replaced(settings, "0.125", "0.12") + block, block).verdict,
            Verdict::warn);
  EXPECT_EQ(checked_logs(settings + block, settings + replaced(block, "80.00", "0.00")).verdict,
            Verdict::fail);
}

TEST(Serving, AScriptsBannerIsNoSummary) {
  EXPECT_EQ(read("Model: m | Backend: vllm | TP: 2\n" + block).results.size(), 1U);
}

TEST(Vllm, AnOfflineRunThatBeginsItsWorkOwesItsFigures) {
  const std::string begun =
      "Namespace(input_len=8, num_prompts=9, model='a')\nProcessed prompts:  40%\n";
  const std::string whole =
      begun + "Throughput: 10.00 requests/s, 2560.00 total tokens/s, 1280.00 output tokens/s\n";
  EXPECT_FALSE(is_invalid(whole + whole));
  EXPECT_TRUE(is_invalid(whole + begun));
  EXPECT_TRUE(is_invalid(begun + whole));
}

TEST(Vllm, ASwitchOrACompilersPassIsNoSecret) {
  const Reading reading = read(
      R"({"backend": "vllm", "model_id": "m", "num_prompts": 10, "duration": 1.28, "completed": 10, )"
      R"("total_output_tokens": 1280, "output_throughput": 1000, "p99_itl_ms": 5.0, )"
      R"("pass_config.level": 2, "pin_host": true, "db_pass": "hunter2"})");
  EXPECT_THAT(dimension(reading, "pass_config.level"), ElementsAre("2"));
  EXPECT_THAT(dimension(reading, "pin_host"), ElementsAre("1"));
  EXPECT_THAT(dimension(reading, "db_pass"), ElementsAre(""));
}

TEST(Guidellm, AConsoleThatEndsBeforeItsRatesIsInvalid) {
  EXPECT_TRUE(
      is_invalid("Benchmarks Info:\n==========\nMetadata || Requests Made ||\n"
                 "Benchmark| Duration (s)| Comp| Inc| Err\n---|---|---|---|---\n"
                 "concurrent@4| 60.0| 100| 1| 0\n==========\n"));
}

TEST(Json, ANanInQuotesIsAsInvalidAsABareOne) {
  EXPECT_TRUE(is_invalid(R"({"a": {"latency": {"value": "NaN"}}})"));
  EXPECT_TRUE(is_invalid(
      R"({"schema": 1, "results": [{"dimensions": {}, "metrics": {"decode_tps": {"samples": [40, "nan", 41]}}}]})"));
}

TEST(Sglang, AnEmbeddingRunHasNoOutputToMiss) {
  const std::string record =
      R"({"backend": "sglang-embedding", "completed": 9, "input_throughput": 80, "total_output_tokens": 0, "total_output_tokens_retokenized": 0})";
  EXPECT_FALSE(is_invalid(record));
  EXPECT_TRUE(is_invalid(replaced(record, "-embedding", "")));
}

TEST(Sglang, OneBatchFindsItsCaseInItsRates) {
  const std::string batch =
      "Prefill. latency: 0.02048 s, throughput: 1600390.00 token/s\nDecode.  median latency: "
      "0.01000 s, median throughput: 400.00 token/s\n"
      "Total. latency: 0.170 s, throughput: 9.00 token/s\n";
  const std::string start = "Warmup ...\n" + batch + "Benchmark ...\n";
  const Reading reading =
      read(start + batch + batch + "skipping (64, 8192, 16) due to max batch size limit\n");
  EXPECT_EQ(reading.results.at(0).id.dimensions,
            (Fields{{"batch", "4"}, {"input_len", "8192"}, {"mode", "one_batch"}}));
  EXPECT_THAT(dimension(reading, "position"), ElementsAre("", "2"));
  EXPECT_THAT(warnings(reading), ElementsAre(says("12", "too large")));
  EXPECT_TRUE(is_invalid(start + batch + start));
}

TEST(Vllm, MetadataNamesTheCaseUnlessItVariesOrIsPrivate) {
  const Result result =
      read(
          R"({"model_id": "m", "output_throughput": 9, "gpu_count": "4", "git_commit": "abc", "hf_token": "x", "base-url": "y"})")
          .results.at(0);
  EXPECT_EQ(result.id.dimensions, (Fields{{"gpu_count", "4"}, {"mode", "serve"}, {"model", "m"}}));
  EXPECT_EQ(result.environment, (Fields{{"git_commit", "abc"}}));
}

TEST(Vllm, ReadsItsOldestSummariesAndALastCountWithNoLineEnd) {
  EXPECT_THAT(means(read("Throughput: 2.00 requests/s, 700.00 tokens/s\n"), "total_tps"),
              ElementsAre(700));
  EXPECT_THAT(
      means(read("Total time: 200.10 s\nThroughput: 5.00 requests/s\nAverage latency: 9.12 s\n"),
            "e2e_ms.mean"),
      are_near({9120}));
  const std::string counts =
      "Throughput: 2.00 requests/s, 700.00 total tokens/s, 350.00 output tokens/s\nTotal num "
      "prompt tokens: 1280\nTotal num output tokens: 128";
  EXPECT_THAT(means(read(counts + "0"), "output_tokens"), ElementsAre(1280));
  EXPECT_THAT(means(read(counts), "output_tokens"), IsEmpty());
  EXPECT_TRUE(is_invalid(counts));
}

std::string aiperf(const std::string& more) {
  return R"({"request_throughput": {"unit": "requests/sec", "avg": 2}, "request_count": {"unit": "count", "avg": 66.0}, )" +
         more + "}";
}

TEST(Aiperf, CatchesEveryWayThatARunFails) {
  for (
      const char* broken :
      {R"("was_cancelled": true)", R"("metadata": {"submission_valid": false})",
       R"("is_complete": false)", R"("error_summary": [{"count": 9}])",
       R"("input_config": {"request_count": 100})",
       R"("input_config": {"perf_analyzer": {"measurement": {"mode": "request_count", "num": 100}}})",
       R"("input_config": {"phases": [{"name": "warmup", "requests": 1}, {"name": "main", "requests": 100}]})",
       R"("output_sequence_length": {"unit": "tokens", "avg": 0})"}) {
    EXPECT_TRUE(is_invalid(aiperf(broken))) << broken;
  }
  for (const char* sound :
       {R"("error_request_count": null)", R"("input_config": {"request_count": 0})",
        R"("input_config": {"loadgen": {"request_count": 100, "benchmark_duration": 9}})",
        R"("input_config": {"phases": [{"requests": 66}, {"requests": 100}]})"}) {
    EXPECT_FALSE(is_invalid(aiperf(sound))) << sound;
  }
}

TEST(Aiperf, ACsvNeedsItsTotalsButNoGpuTable) {
  const std::string statistics = "Metric,avg,p99\nRequest Latency (ms),\"9,182.22\",N/A\n\n";
  EXPECT_TRUE(is_invalid(statistics));
  const Reading reading =
      read(statistics +
           "Metric,Value\nRequest Throughput (per sec),4.44\n\nMetric,GPU,avg,p99\nGPU Power Usage "
           "(W),gpu0,80.30,90.00\n");
  EXPECT_THAT(means(reading, "e2e_ms.mean"), ElementsAre(9182.22));
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(Guidellm, ASweepMatchesByPositionAndADatasetKeepsNoSignature) {
  const auto sweep = [](const std::string& rate) {
    return R"({"benchmarks": [{"args": {"profile": {"type_": "sweep"}, "strategy": {"type_": "constant", "rate": )" +
           rate +
           R"(}}, "request_loader": {"data": "https://h/d.jsonl?sig=hidden"}, "metrics": {"requests_per_second": {"successful": {"mean": 2}}}}]})";
  };
  for (const char* rate : {"3.71", "3.69"})
    EXPECT_EQ(read(sweep(rate)).results.at(0).id.dimensions,
              (Fields{{"dataset", "d.jsonl"}, {"position", "1"}, {"strategy", "constant"}}));
}

TEST(TrtllmBench, AMeasuredLengthIsNoDimensionAndACutOrEmptyReportIsInvalid) {
  const std::string head =
      "= PYTORCH BACKEND\nModel: m\nTP Size: 1\nNumber of requests: 9\nAverage Output Length "
      "(tokens): 241.4400\n";
  const std::string report = head + "Total Output Throughput (tokens/sec): 900.0000\n";
  EXPECT_EQ(checked_logs(report, replaced(report, "241.44", "242.13")).verdict, Verdict::pass);
  EXPECT_TRUE(is_invalid(report + head));
  EXPECT_TRUE(is_invalid(replaced(report, "241.44", "0.00")));
}

const std::string mlperf =
    "MLPerf Results Summary\nScenario : Offline\nSamples per second: 100\nResult is : VALID\n  Min "
    "duration satisfied : Yes\ntarget_qps : 93\nNo errors encountered during test.\n";

TEST(Mlperf, OnlyTheWholeWordValidPasses) {
  EXPECT_FALSE(is_invalid(mlperf));
  EXPECT_THAT(
      read(replaced(replaced(mlperf, "VALID", "INVALID"), "Yes", "NO")).results.at(0).invalid,
      HasSubstr("not satisfied: min duration"));
  EXPECT_TRUE(is_invalid(mlperf.substr(0, mlperf.find("Result is"))));
  EXPECT_TRUE(is_invalid(replaced(mlperf, "Result is", "Tokens per second: 0\nResult is")));
  EXPECT_THAT(error_of([] { read("No errors encountered during test.\n"); }),
              HasSubstr("accuracy mode"));
}

TEST(Mlperf, GatesItsHeadlineWhateverSizeAnOfflineRunWasGiven) {
  EXPECT_THAT(statuses(checked_logs(mlperf, replaced(replaced(mlperf, "100", "90"), "93", "95"))),
              ElementsAre("fail request_rps"));
}

const std::string scores =
    "|Tasks|Version|Filter|n-shot|Metric| |Value| |Stderr|\n|-|-|-|-|-|-|-|-|-|\n"
    "|mmlu|2|none| |acc|↑|0.5000|±|0.01|\n| - other|1|none|5|acc|↑|0.2500|±|N/A|\n"
    "|gsm8k|3|flexible|8|exact_match|↑|0.7500|±|0.01|\n| | |strict|8|exact_match|↑|0.0000|±|0.00|\n"
    "| | | | |bleu|↑|30.0000|±|0.50|\n| | | | |bits_per_byte|↓|0.6000|±|N/A|\n\n"
    "|Groups|Version|Filter|n-shot|Metric| |Value| |Stderr|\n|-|-|-|-|-|-|-|-|-|\n|mmlu|2|none| "
    "|acc|↑|0.5000|±|0.01|\n";

TEST(LmEval, BlankCellsContinueAndGroupsDontRepeat) {
  const Reading reading = read(scores);
  EXPECT_THAT(means(reading, "accuracy"), ElementsAre(0.5, 0.25, 0.75, 0));
  EXPECT_THAT(means(reading, "score"), ElementsAre(30));
  EXPECT_THAT(dimension(reading, "task"),
              ElementsAre("mmlu", "other", "gsm8k", "gsm8k", "gsm8k", "gsm8k"));
  EXPECT_EQ(reading.results.at(5).metrics.at("bits_per_byte").better, Better::lower);
  EXPECT_THAT(statuses(checked_logs(scores, replaced(scores, "30.0000", "0.4000"))),
              Contains("fail score"));
  EXPECT_TRUE(is_invalid(replaced(scores, "0.6000", "nan")));
}

TEST(LmEval, ASubtaskHasTheSameNameInBothLayouts) {
  const Reading record = read(
      R"({"results": {"mmlu_other": {"alias": "  - other", "acc,none": 0.25, "acc_stderr,none": 0.1, "4096,none": -1}}, )"
      R"("group_subtasks": {"mmlu": ["mmlu_mid"], "mmlu_mid": ["mmlu_other"]}, "versions": {"mmlu_other": 1.0}, "n-shot": {"mmlu_other": 5}})");
  ASSERT_EQ(record.results.size(), 1U);
  EXPECT_EQ(record.results[0].id, read(scores).results.at(1).id);
}

TEST(LmEval, SamplesJoinATaskThatHasAnAlias) {
  const Scratch scratch;
  scratch.write("results_1.json",
                R"({"results": {"pro_biology": {"alias": "biology", "exact_match,none": 0.5}}, )"
                R"("versions": {"pro_biology": 1}, "n-shot": {"pro_biology": 0}, "config": {}})");
  scratch.write("samples_pro_biology_1.jsonl",
                R"({"doc_id": 0, "arguments": {"gen_args_0": {"arg_0": "Why?", "arg_1": {}}}, )"
                R"("resps": [["Cells divide."]], "filter": "none"})");
  const std::vector<Result> results = read_runs({scratch.folder()}, formats(), plugins()).results;
  ASSERT_EQ(results.size(), 1U);
  EXPECT_NE(results.front().answers, nullptr);
}

TEST(GoogleBenchmark, RepetitionsAreSamplesAndErrorsAreNoTimes) {
  const Reading reading = read(R"({"context": {}, "benchmarks": [
      {"name": "a_mean", "real_time": 1, "time_unit": "ms"}, {"name": "a_mean", "real_time": 3, "time_unit": "ms"},
      {"name": "b_BigO", "run_type": "aggregate", "aggregate_name": "BigO", "real_coefficient": 4},
      {"name": "c", "real_time": 5, "skipped": true},
      {"name": "d", "real_time": 5, "error_occurred": true}]})");
  EXPECT_THAT(dimension(reading, "name"), ElementsAre("a_mean", "d"));
  EXPECT_THAT(reading.results.at(0).metrics.at("real_time_ns").samples, ElementsAre(1e6, 3e6));
  EXPECT_THAT(reading.results.at(1).invalid, HasSubstr("error"));
  EXPECT_THAT(warnings(reading), ElementsAre(says("4", "skipped")));
}

TEST(GoogleBenchmark, TimesSavedAsTextAreStillTimes) {
  const Reading reading = read(R"({"context": {}, "benchmarks": [
      {"name": "a", "real_time": "2.5", "cpu_time": "2", "time_unit": "us", "label": "7"}]})");
  EXPECT_THAT(means(reading, "real_time_ns"), ElementsAre(2500));
  EXPECT_THAT(means(reading, "cpu_time_ns"), ElementsAre(2000));
  EXPECT_EQ(reading.results.at(0).metrics.size(), 2U);
}

TEST(ActionBenchmark, OnlyAPolicyGivesItADirectionAndAnotherUnitIsAnotherCase) {
  const auto entry = [](const std::string& value, const std::string& unit) {
    return read(R"([{"name": "n", "unit": ")" + unit + R"(", "value": )" + value + "}]").results;
  };
  const std::string rules = "rules: [{name: slower, metric: value, max_rise: 5%}]";
  EXPECT_EQ(checked(entry("20", "ms"), {entry("10", "ms")}).verdict, Verdict::error);
  EXPECT_THAT(statuses(checked(entry("20", "ms"), {entry("10", "ms")}, rules)),
              ElementsAre("fail value"));
  EXPECT_THAT(statuses(checked(entry("1", "s"), {entry("10", "ms")}, rules)),
              Contains("missing value"));
}

TEST(Answers, OneScriptIsNoSaladHoweverManyBlocksItSpans) {
  for (const std::string sentence : {"አዲስ አበባ የኢትዮጵያ ዋና ከተማ ናት። ሕዝቧ ብዙ ነው፣ ፀሐይም ትወጣለች።",
                                     "ঢাকা একটি বড় শহর। এখানে GPU দিয়ে কাজ হয়। নদী আছে।"})
    EXPECT_THAT(
        means(
            read(
                R"({"schema": 1, "results": [{"dimensions": {}, "metrics": {"decode_tps": {"value": 9}}, )"
                R"("answers": [")" +
                sentence + R"("]}]})"),
            "text_salad"),
        ElementsAre(0))
        << sentence;
}

TEST(BencherBmf, ClaimsOnlyItsExactShape) {
  EXPECT_THAT(means(read(R"({"a b": {"blocks": {"value": 0}}})"), "blocks"), ElementsAre(0));
  for (const char* other : {R"({"a": {"b": {"value": 1, "unit": "s"}}})",
                            R"({"a": {"b": {"value": 1}}, "c": 2})", R"({"a": {}})"})
    EXPECT_THAT(error_of([&] { read(other); }), HasSubstr("no plugin")) << other;
}

}  // namespace
}  // namespace tokgate::test::serving_traps_test
