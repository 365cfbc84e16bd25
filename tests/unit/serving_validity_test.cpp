// Which serving runs are broken, and which only look so.
#include "unit/verdicts.hpp"

namespace tokgate::test::serving_validity_test {
namespace {

const std::string block =
    "==== Serving Benchmark Result ====\nSuccessful requests: 50\nTotal input tokens: 9000\n"
    "Total generated tokens: 5000\nRequest throughput (req/s): 2.50\n"
    "Output token throughput (tok/s): 250.00\nMean TTFT (ms): 70.00\nP99 ITL (ms): 9.00\n=====\n";
const std::string from_sglang = replaced(block, "Successful", "Backend: sglang\nSuccessful");
const std::string embedding =
    "==== Serving Benchmark Result ====\nSuccessful requests: 50\nTotal input tokens: 9000\n"
    "Request throughput (req/s): 2.50\nTotal token throughput (tok/s): 450.00\n=====\n";

void expect_invalid(bool wanted, const std::vector<std::string>& logs) {
  for (const std::string& log : logs) EXPECT_EQ(is_invalid(log), wanted) << log;
}

TEST(ServingValidity, CountedTokensNeedARateInEveryFormat) {
  const std::vector<std::string> logs{
      block,
      from_sglang,
      R"({"model_id": "m", "completed": 5, "total_output_tokens": 90, "output_throughput": 250.00})",
      R"({"completed": 5, "total_output_tokens": 90, "total_output_tokens_retokenized": 90, "output_throughput": 250.00})",
      R"({"batch_size": 1, "prefill_throughput": 900, "median_decode_throughput": 250.00})",
      R"({"total_num_tokens": 90, "requests_per_second": 2, "tokens_per_second": 250.00})",
      "Throughput: 2.00 requests/s, 700.00 total tokens/s, 250.00 output tokens/s\n",
      ("Prefill. latency: 0.10000 s, throughput: 250.00 token/s\nTotal. latency: 1.000 s, "
       "throughput: 90.00 token/s\n"),
      R"({"request_throughput": {"unit": "requests/sec", "avg": 2}, "total_osl": {"avg": 90}, "output_token_throughput": {"avg": 250.00}})",
      (R"({"benchmarks": [{"metrics": {"requests_per_second": {"successful": {"mean": 2}}, "output_token_count": {"successful": {"total_sum": 90}}, )"
       R"("output_tokens_per_second": {"successful": {"mean": 250.00}}}}]})"),
      ("= PYTORCH BACKEND\nModel: m\nNumber of requests: 9\nTotal Output Throughput (tokens/sec): "
       "250.00\n"),
      R"({"request_info": {"num_requests": 9}, "performance": {"system_output_throughput_tok_s": 250.00}})",
      ("MLPerf Results Summary\nSamples per second: 2\nTokens per second: 250.00\nResult is : "
       "VALID\nNo errors encountered during test.\n")};
  for (const std::string& log : logs) {
    EXPECT_FALSE(is_invalid(log)) << log;
    for (const char* rate : {"NaN", "null", "0.00"})
      EXPECT_TRUE(is_invalid(replaced(log, "250.00", rate))) << rate << " in " << log;
  }
}

TEST(ServingValidity, SuccessesNeedSomeRate) {
  expect_invalid(true, {replaced(block, "Output token throughput (tok/s): 250.00\n", ""),
                        replaced(embedding, "450.00", "0.00"),
                        "==== Serving Benchmark Result ====\nSuccessful requests: 50\n=====\n"});
  expect_invalid(false,
                 {embedding, replaced(embedding, "Total token throughput (tok/s): 450.00\n", "")});
}

TEST(ServingValidity, ADamagedBlockIsNotOutvoted) {
  for (const std::string& damaged :
       {replaced(block, "5000", "5#00"), replaced(block, "70.00", "7?.00"),
        block.substr(0, block.find("Mean TTFT")), block.substr(0, block.find("Successful")),
        std::string("a: Output token throughput (tok/s): 9.00 |Total generated tokens (ret\n")}) {
    expect_invalid(true, {block + damaged, damaged + block});
  }
  EXPECT_FALSE(is_invalid(replaced(block, "9.00\n=====\n", "9.00\n")));
}

TEST(ServingValidity, ARunThatIgnoresEosMustReachItsLength) {
  const auto vllm = [](const std::string& flags) {
    return "$ vllm bench serve --dataset-name random " + flags + "\n" + block;
  };
  const auto sglang = [](const std::string& flags) {
    return "$ python -m sglang.bench_serving --dataset-name random " + flags + "\n" + from_sglang;
  };
  const std::string settings =
      "Namespace(num_prompts=50, request_rate=inf, dataset_name='sonnet', sonnet_output_len=150, "
      "random_output_len=8, ignore_eos=True, extra_body=None)\n";
  expect_invalid(true, {vllm("--ignore-eos --random-output-len 150"),
                        vllm("--ignore_eos --random_output_len=400 --random-range-ratio 0.5"),
                        sglang("--random-output-len 150 --random-range-ratio 1"),
                        sglang("--random-output-len 900"), settings + block});
  expect_invalid(
      false,
      {vllm("--random-output-len 900"), vllm("--ignore-eos --random-output-len 100"),
       vllm("--ignore-eos --random-output-len 140 --random-range-ratio 0.5"),
       sglang("--random-output-len 200"), sglang("--random-output-len 900 --disable-ignore-eos"),
       replaced(settings, "True", "False") + block,
       replaced(settings, "extra_body=None", "best_of=1") + block});
}

TEST(ServingValidity, AiperfAndGuidellmMustReachAFixedLengthToo) {
  const std::string aiperf =
      R"({"request_throughput": {"unit": "requests/sec", "avg": 2}, "output_token_throughput": {"avg": 40}, "output_sequence_length": {"avg": 20}, )"
      R"("input_config": {"input": {"extra": [["ignore_eos", true]], "prompt": {"output_tokens": {"mean": 300}}}}})";
  const std::string guidellm =
      R"({"benchmarks": [{"request_loader": {"data": "prompt_tokens=9,output_tokens=300"}, "metrics": {)"
      R"("requests_per_second": {"successful": {"mean": 2}}, "output_token_count": {"successful": {"mean": 20}}}}]})";
  expect_invalid(true, {aiperf, guidellm});
  expect_invalid(false, {replaced(aiperf, "300", "21"), replaced(aiperf, "true", "false"),
                         replaced(guidellm, "300", "20"),
                         replaced(guidellm, "300", "300,output_tokens_min=1")});
}

TEST(ServingValidity, PromptsInBatchesAreNoFailures) {
  const std::string command = "$ vllm bench serve --num-prompts 198 --random-batch-size 4\n";
  const std::string record =
      R"({"model_id": "m", "num_prompts": 198, "completed": 50, "total_token_throughput": 9})";
  expect_invalid(false, {command + embedding, record});
  expect_invalid(true, {command + replaced(embedding, "requests: 50", "requests: 45"),
                        replaced(record, "50", "150")});
}

TEST(ServingValidity, AWindowOfATraceIsNoShortfall) {
  const std::string replay =
      R"({"request_throughput": {"unit": "requests/sec", "avg": 2}, "request_count": {"avg": 30}, "error_summary": [], )"
      R"("input_config": {"input": {"fixed_schedule_end_offset": 60000}, "loadgen": {"request_count": 4000}}})";
  EXPECT_FALSE(is_invalid(replay));
  EXPECT_TRUE(is_invalid(replaced(replay, "[]", R"([{"count": 3}])")));
}

TEST(ServingValidity, LoadGensErrorsCountWhereverItsSummaryEnds) {
  const std::string summary = "MLPerf Results Summary\nSamples per second: 2\nResult is : VALID\n";
  const std::string sound =
      summary + "1 warning encountered. See detailed log.\nNo errors encountered during test.\n";
  const std::string remarks = "a\nb\nc\nd\ne\nf\ng\nh\n";
  expect_invalid(false,
                 {sound + sound, summary + remarks + "No errors encountered during test.\n"});
  expect_invalid(
      true, {summary + "1 ERROR encountered. See detailed log.\n" + sound,
             summary + remarks + "12 ERRORS encountered. See detailed log.\n", summary + sound});
}

TEST(ServingValidity, AValueThatIsNoNumberSpoilsOtherGatesFiles) {
  expect_invalid(
      true,
      {R"({"context": {}, "benchmarks": [{"name": "a", "real_time": 1}, {"name": "a", "real_time": NaN}]})",
       R"({"context": {}, "benchmarks": [{"name": "a", "real_time": 1}, {"name": "a", "real_time": 1, "time_unit": "h"}]})",
       R"([{"name": "a", "unit": "s", "value": 1}, {"name": "a", "unit": "s", "value": null}])",
       R"({"a": {"latency": {"value": 1}}, "b": {"latency": {"value": null}}})",
       "|Tasks|Version|Metric|Value|\n|-|-|-|-|\n|a|1|acc|0.5000|\n|b|1|acc|0.5#00|\n"});
}

TEST(ServingValidity, LmEvalNeedsNoGroupScores) {
  const std::string log =
      "|Tasks|Version|Metric|Value|\n|-|-|-|-|\n| - a|1|acc|0.5000|\n| - b|1|acc|0.2500|\n"
      "|suite|N/A| | |\n| - c|1|acc|0.7500|\n\n|Groups|Version|Metric|Value|\n|-|-|-|-|\n\n";
  EXPECT_FALSE(is_invalid(log));
  EXPECT_THAT(dimension(read(log), "group"), ElementsAre("", "", "suite"));
  EXPECT_THAT(warnings(read(log)), IsEmpty());
}

}  // namespace
}  // namespace tokgate::test::serving_validity_test
