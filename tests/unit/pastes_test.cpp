// Output as people wrap it, paste it and pass it through a spreadsheet.
#include "support/answers.hpp"
#include "unit/common.hpp"

namespace tokgate::test::pastes_test {
namespace {

constexpr const char* bench_csv = "model_type,n_prompt,n_gen,avg_ts,stddev_ts,note\n";

TEST(Pastes, BoldFiguresAreFigures) {
  EXPECT_THAT(
      means(read("Backend: sglang\nSuccessful requests: 4\n**Output token throughput (tok/s): "
                 "800.25**\nMean TTFT (ms): **20.50**\n"),
            "output_tps"),
      ElementsAre(800.25));
  EXPECT_THAT(means(read("llama_perf_context_print: eval time = 1000.00 ms / 50 runs (20.00 ms per "
                         "token, **50.00** tokens per second)\n"),
                    "decode_tps"),
              ElementsAre(50));
}

TEST(Pastes, AWordInFrontIsATitleOnlyBeforeOutput) {
  const std::string line = R"({"name": "a", "unit": "s", "value": 1})"
                           "\n";
  EXPECT_THAT(dimension(read("Before: " + line + "After: " + line), "label"),
              ElementsAre("Before", "After"));
  EXPECT_THAT(dimension(read("Before: 2 cards\n" + line), "label"), ElementsAre("Before: 2 cards"));
}

TEST(Pastes, ACsvMayHaveAnotherCaseTotalsAndLineBreaks) {
  const Reading reading = read(
      "MODEL_TYPE,N_PROMPT,N_GEN,AVG_TS,STDDEV_TS,NOTE\nm,512,0,410.25,2.14,\"two\nlines\"\n"
      "m,0,128,40.25,0.14,\nTotal,512,128,450.50,2.28,\n");
  EXPECT_THAT(dimension(reading, "test"), ElementsAre("pp512", "tg128"));
  EXPECT_THAT(warnings(reading), IsEmpty());
  EXPECT_THAT(means(read("METRIC,AVG,P99\nRequest Latency (ms),10.50,20.50\n"), "e2e_ms.p99"),
              ElementsAre(20.5));
}

TEST(Pastes, AQuoteThatNeverClosesIsStillACutRow) {
  const Reading reading =
      read(std::string(bench_csv) + "m,512,0,410.25,2.14,\"cut\nm,0,128,40.25,0.14,x\n");
  EXPECT_THAT(means(reading, "decode_tps"), ElementsAre(40.25));
  EXPECT_THAT(warnings(reading), ElementsAre(HasSubstr("2: this row is cut off")));
}

TEST(Pastes, NoFactIsFilledIn) {
  const Result result = read(std::string(bench_csv) + "m,512,0,410.25,2.14,x\n").results.at(0);
  EXPECT_FALSE(result.id.dimensions.contains("depth"));
  EXPECT_FALSE(result.environment.contains("backend"));
  EXPECT_THAT(error_of([] { read("card,n_prompt,n_gen,avg_ts,watts\na,512,0,410.25,97.5\n"); }),
              HasSubstr("--from"));
}

TEST(Pastes, WrappedResultsKeepTheirKeysAndSettings) {
  const std::string record = vllm_record(prose(2));
  const Reading reading = read(R"({"tp": 2, "elapsed": 37, "file": "a.json", "results": {"old": )" +
                               record + R"(, "new": {"result": )" + record + "}}}");
  EXPECT_THAT(dimension(reading, "part"), ElementsAre("old", "new"));
  EXPECT_THAT(dimension(reading, "tp"), ElementsAre("2", "2"));
  EXPECT_THAT(dimension(reading, "elapsed"), ElementsAre("", ""));
  EXPECT_THAT(
      error_of([] {
        read(R"({"id2label": {"0": "a", "1": "b"}, "x": {"name": "a", "unit": "s", "value": 1}})");
      }),
      HasSubstr("no plugin recognises"));
}

TEST(Pastes, ANotebookGivesWhatItsCellsPrinted) {
  const Reading reading = read(R"({"cells": [
{"cell_type": "markdown", "source": ["## Q8 cache"]},
{"cell_type": "code", "outputs": [{"output_type": "stream", "text": [
  "| model | test | t/s |\n", "|-|-|-|\n",
  "| m | tg128 | \u001b[1m40.25\u001b[0m |"]}],
 "source": ["!llama-bench -t 4\n", "# | m | tg128 | 1.00 |"]}], "nbformat": 4})");
  ASSERT_THAT(means(reading, "decode_tps"), ElementsAre(40.25));
  EXPECT_EQ(reading.results[0].source.line, 5U);
  EXPECT_EQ(field(reading.results[0].id.dimensions, "label"), "Q8 cache");
  EXPECT_EQ(field(reading.results[0].id.dimensions, "args"), "-t 4");
}

TEST(Pastes, LmEvalsModelLineMayBeWrappedAnywhere) {
  const std::string line =
      "hf (pretrained=org/small,dtype=half), gen_kwargs: (None), limit: 10.0, num_fewshot: None, "
      "batch_size: 8";
  const std::string table =
      "\n|Tasks|Version|Filter|n-shot|Metric|Value|\n|-|-|-|-|-|-|\n|quiz|1|none|0|acc|0.5|\n";
  const Case whole = read(line + table).results.at(0).id;
  for (std::size_t at = 20; at < line.size(); at += 3)
    EXPECT_EQ(read(std::string(line).insert(at, "\n").append(table)).results.at(0).id, whole) << at;
}

TEST(Pastes, LightevalsTableIsNotLmEvals) {
  const Reading reading = read(
      "|Task|Version|Metric|Value| |Stderr|\n|-|-|-|-|-|-|\n|all| "
      "|qem|0.5|±|0.01|\n|suite:quiz:5|0|qem|0.5|±|0.01|\n");
  EXPECT_THAT(dimension(reading, "task"), ElementsAre("all", "suite:quiz"));
  EXPECT_EQ(reading.results.at(1).id.format, "lighteval");
  EXPECT_THAT(means(reading, "accuracy"), ElementsAre(0.5, 0.5));
}

TEST(Pastes, ATableThatTheConsoleCutShortIsRefused) {
  EXPECT_THAT(
      error_of([] {
        read("┃ Metric ┃ avg ┃ p99 ┃\n┡━━╇━━╇━━┩\n│ Request Latency (ms) │ 1,2… │ 9.00 │\n");
      }),
      HasSubstr("too narrow"));
}

TEST(Pastes, AiperfsTableOfErrorsCounts) {
  const std::string figures =
      "┃ Metric ┃ avg ┃ p99 ┃\n┡━━╇━━╇━━┩\n│ Request Count (requests) │ 9.00 │ N/A │\n└──┴──┴──┘\n";
  const std::string errors =
      "NVIDIA AIPerf | Error Summary\n┏━━┳━━┳━━┳━━┓\n┃ Code ┃ Type ┃ Message ┃ Count ┃\n"
      "┡━━╇━━╇━━╇━━┩\n│ 500 │ Server │ down │ 3 │\n└──┴──┴──┴──┘\n";
  EXPECT_THAT(means(read(errors + figures), "success_ratio"), ElementsAre(0.75));
  EXPECT_THAT(means(read(figures + errors), "success_ratio"), ElementsAre(0.75));
  const Reading second = read(figures + errors + figures);
  EXPECT_EQ(second.results.at(1).metrics.at("success_ratio").value, 0.75);
  EXPECT_THAT(means(second, "requests_failed"), Not(ElementsAre(3, testing::_)));
  EXPECT_THAT(read("## A\n" + figures + "## B\n" + errors).results.at(1).invalid,
              HasSubstr("no figures"));
}

TEST(Pastes, SmallSummariesOfSglangAndVllmAreRead) {
  EXPECT_THAT(means(read("Accuracy: 0.815\nInvalid: 0.005\nLatency: 12.500 s\nOutput throughput: "
                         "1600.000 token/s\n"),
                    "accuracy"),
              ElementsAre(0.815));
  EXPECT_THAT(means(read("total_num_output_tokens: 221\nnum_drafts: 100\nnum_draft_tokens: 200\n"
                         "num_accepted_tokens: 120\nmean acceptance length: 2.20\n"),
                    "draft_acceptance"),
              ElementsAre(0.6));
  EXPECT_THAT(means(read(R"({"completed": 4, "output_throughput": 9, "request_goodput": 0.0})"),
                    "goodput_rps"),
              ElementsAre(0));
}

TEST(Pastes, LlmperfsResponsesAndTheirSummaryAreOneRun) {
  const auto request = [](const std::string& seconds, const std::string& code) {
    return R"({"error_code": )" + code +
           R"(, "inter_token_latency_s": 1, "number_total_tokens": 9, "ttft_s": )" + seconds +
           "}\n";
  };
  const std::string requests =
      request("0.25", "null") + request("0.75", "null") + request("0", "429");
  EXPECT_THAT(means(read(requests), "requests_failed"), ElementsAre(1));
  EXPECT_THAT(
      means(
          read(
              requests +
              R"({"num_concurrent_requests": 2, "results_num_completed_requests": 2, "results_ttft_s_mean": 0.5})"),
          "ttft_ms.mean"),
      ElementsAre(500));
}

}  // namespace
}  // namespace tokgate::test::pastes_test
