// The plugins for servers' output and for tokgate's own JSON, and the metrics derived from them.
#include "report/listing/listing.hpp"
#include "unit/common.hpp"

namespace tokgate::test::serving_formats_test {
namespace {

TEST(TabbyApi, ATitledGroupIsOneResult) {
  const Reading reading = read(data("tabbyapi.txt"));
  EXPECT_THAT(dimension(reading, "label"), ElementsAre("FP16 cache", "Q8 cache", "Q4 cache"));
  EXPECT_THAT(reading.results.at(0).metrics.at("decode_tps").samples,
              ElementsAre(31.2, 30.8, 31.0));
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(TabbyApi, CachedPromptsGiveNoPrefillRate) {
  EXPECT_THAT(means(read(data("tabbyapi.txt")), "prefill_tps"), ElementsAre(910.4, 902.7, 655.1));
}

TEST(TabbyApi, ATypedAverageIsCheckedButNotUsed) {
  const Reading reading =
      read(replaced(data("tabbyapi.txt"), "= 31.00 tokens/s", "= 33.00 token/s"));
  EXPECT_THAT(means(reading, "decode_tps"), are_near({31, 30.8, 28}));
  EXPECT_THAT(warnings(reading),
              ElementsAre(says("7", "is 33.00, but the 3 requests above it average 31")));
  EXPECT_THAT(warnings(read(replaced(data("tabbyapi.txt"), "= 30.80", "= 31"))), IsEmpty());
}

TEST(TabbyApi, ALineMayBeWrappedAtAnySpace) {
  const std::string line =
      "INFO: Metrics (ID: 9f3a77c1): 200 tokens generated in 8.1 seconds (Queue: 0.0 s, Process: 0 "
      "cached tokens and 900 new tokens at 850.5 T/s, "
      "Generate: 28.4 T/s, Context: 900 tokens, Draft: 30 / 40 tokens accepted (75.0%))\n";
  for (std::size_t at = line.find(')'); (at = line.find(' ', at + 1)) != std::string::npos;) {
    const Reading reading = read(std::string(line).insert(at, "\n") + line);
    ASSERT_EQ(reading.results.size(), 1U) << at;
    EXPECT_THAT(reading.results[0].metrics.at("decode_tps").samples, ElementsAre(28.4, 28.4)) << at;
    EXPECT_THAT(reading.results[0].metrics.at("prefill_tps").samples, ElementsAre(850.5, 850.5))
        << at;
    EXPECT_THAT(means(reading, "draft_acceptance"), ElementsAre(0.75)) << at;
  }
}

TEST(TabbyApi, ACutRequestCostsOnlyItself) {
  const Reading reading =
      read(replaced(data("tabbyapi.txt"),
                    "31.0 T/s, Context: 1500 tokens)\n= 31.00 tokens/s average\n\n", "3\n"));
  EXPECT_THAT(dimension(reading, "label"), ElementsAre("FP16 cache", "Q8 cache", "Q4 cache"));
  EXPECT_EQ(reading.results.at(0).metrics.at("decode_tps").n, 2U);
  EXPECT_THAT(warnings(reading), ElementsAre(says("6", "cut off")));
}

TEST(TabbyApi, LoggedPromptsAndRepliesAreNoTitles) {
  const std::string request =
      "INFO: Prompt:\n\n## Secret\nINFO: Response:\nSure.\n\n### Findings\nINFO: Metrics: 9 tokens "
      "generated in 1.0 seconds (9.0 T/s)\n";
  EXPECT_THAT(dimension(read("# Mine\n" + request + request), "label"), ElementsAre("Mine"));
}

TEST(TabbyApi, ARemarkOrAnAverageEndsAGroup) {
  const std::string line = "9 tokens generated in 1.0 seconds (9.0 T/s)\n";
  EXPECT_EQ(read(line + "\nNow the other model.\n" + line + "= 9.0 tokens/s average\n" + line +
                 "\n" + line)
                .results.size(),
            3U);
}

TEST(TabbyApi, AnEmptyReplyIsAWarning) {
  EXPECT_THAT(warnings(read("0 tokens generated in 1.0 seconds (0.0 T/s)\n")),
              ElementsAre(says("1", "no token")));
}

TEST(TabbyApi, OlderLinesGiveOnlyWhatTheyMeasured) {
  const Reading oldest =
      read("Metrics: 90 tokens generated in 3.0 seconds (30.0 T/s, context 500 tokens)\n");
  EXPECT_THAT(means(oldest, "output_tps"), ElementsAre(30));
  EXPECT_THAT(means(oldest, "decode_tps"), IsEmpty());
  const Reading older = read(
      "90 tokens generated in 3.0 seconds (Queue: 0.0 s, Process: 9000.0 T/s, Generate: "
      "Indeterminate T/s, Context: 500 tokens)\n");
  EXPECT_THAT(means(older, "prefill_tps"), IsEmpty());
  EXPECT_THAT(means(older, "decode_tps"), IsEmpty());
  EXPECT_THAT(warnings(older), IsEmpty());
}

const std::string block =
    "============ Serving Benchmark Result ============\n"
    "Backend:                                 sglang\n"
    "Traffic request rate:                    20.0\n"
    "Max reqeuest concurrency:                not set\n"
    "Successful requests:                     40\n"
    "Total generated tokens:                  4000\n"
    "Total generated tokens (retokenized):    3000\n"
    "Output token throughput (tok/s):         250.00\n"
    "Peak output token throughput (tok/s):    999.00\n"
    "---------------Time to First Token----------------\n"
    "Median TTFT (ms):                        80.50\n"
    "P99 E2E Latency (ms):                    900.00\n"
    "Mean ITL (ms):                           0.00\n"
    "==================================================\n";

TEST(Sglang, ReadsTheBlockByWholeLabels) {
  const Reading reading = read(block);
  ASSERT_EQ(reading.results.size(), 1U);
  EXPECT_EQ(reading.results[0].id.dimensions,
            (Fields{{"backend", "sglang"}, {"concurrency", "none"}, {"request_rate", "20"}}));
  EXPECT_THAT(means(reading, "output_tps"), ElementsAre(250));
  EXPECT_THAT(means(reading, "output_tokens"), ElementsAre(4000));
  EXPECT_THAT(means(reading, "ttft_ms.p50"), ElementsAre(80.5));
  EXPECT_THAT(means(reading, "e2e_ms.p99"), ElementsAre(900));
  EXPECT_THAT(means(reading, "itl_ms.mean"), IsEmpty());
  EXPECT_EQ(reading.results[0].metrics.at("output_tps").line, 8U);
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(Sglang, OnlyATitleOrACommandNamesABlock) {
  EXPECT_TRUE(read(block).results.at(0).unnamed);
  EXPECT_FALSE(read("## Small model\n" + block).results.at(0).unnamed);
  EXPECT_FALSE(read("python -m sglang.bench_serving --model m\n" + block).results.at(0).unnamed);
}

TEST(Sglang, JoinedLinesCarryTheirLabels) {
  const std::string tail = "Successful requests: 4 |Output token throughput (tok/s): 9.50";
  const Reading reading = read("# Heading\na/c1: " + tail + " |\nlogs/b.txt:" + tail +
                               "\nrun: two | " + tail + "\n" + tail);
  EXPECT_THAT(dimension(reading, "label"),
              ElementsAre("a/c1", "logs/b.txt", "run: two", "Heading"));
  EXPECT_THAT(means(reading, "output_tps"), ElementsAre(9.5, 9.5, 9.5, 9.5));
}

TEST(Sglang, TheServersLogMayRunIntoTheBlock) {
  const Reading reading =
      read(replaced(block, "Total generated tokens:",
                    "[12:00:00] Decode batch. #running-req: 0\n\nTotal generated tokens:"));
  EXPECT_THAT(means(reading, "retokenized_ratio"), ElementsAre(0.75));
}

TEST(Sglang, APlaceholderIsAWarningAndACutIsInvalid) {
  const Reading blanked = read(replaced(block, "250.00", "xxx"));
  EXPECT_THAT(means(blanked, "output_tps"), IsEmpty());
  EXPECT_THAT(warnings(blanked), ElementsAre(says("8", "'xxx'")));
  const Reading cut = read(block.substr(0, block.find("250.00") + 2));
  EXPECT_THAT(means(cut, "output_tps"), IsEmpty());
  EXPECT_THAT(blanked.results.at(0).invalid, IsEmpty());
  EXPECT_THAT(cut.results.at(0).invalid, HasSubstr("at line 8 is cut off"));
}

TEST(Sglang, ARunWhoseCountsCantBeReadGivesNoSpeed) {
  const std::string line =
      "a: Output token throughput (tok/s): 2500.00 |Total generated tokens (retokenized): ";
  for (const std::string& damaged : {replaced(block, "3000", "3O00"), line + "|\n", line + "20"}) {
    const Reading reading = read(block + damaged);
    EXPECT_THAT(means(reading, "output_tps"), ElementsAre(250)) << damaged;
    EXPECT_THAT(reading.results.at(1).invalid, HasSubstr("cut off or garbled")) << damaged;
  }
}

std::string native(const std::string& metrics, const std::string& more = "") {
  return R"({"schema": 1, "results": [{"dimensions": {"batch": 8.0, "on": true}, )" + more +
         R"("metrics": {)" + metrics + "}}]}";
}

TEST(OwnJson, NeedsLittleAndTakesNoTitle) {
  const Reading reading = read(
      "# Title\n" +
      native(
          R"("decode_tps": {"samples": [9, null, 11, NaN, 0]}, "joules": {"value": 3, "unit": "J", "better": "lower"})"));
  const Result& result = reading.results.at(0);
  EXPECT_EQ(result.id, (Case{"tokgate", {{"batch", "8"}, {"on", "true"}}}));
  EXPECT_THAT(result.metrics.at("decode_tps").samples, ElementsAre(9, 11));
  EXPECT_EQ(result.metrics.at("decode_tps").value, 10);
  EXPECT_EQ(result.metrics.at("joules").unit, "J");
  EXPECT_EQ(result.metrics.at("joules").better, Better::lower);
}

TEST(OwnJson, ZeroIsACountButNoRate) {
  const Reading reading = read(native(
      R"("decode_tps": {"value": 0}, "ttft_ms.p50": {"value": Infinity}, "output_tokens": {"value": 0})",
      R"("invalid": "empty", )"));
  EXPECT_THAT(reading.results.at(0).metrics, ElementsAre(testing::Key("output_tokens")));
  EXPECT_EQ(reading.results.at(0).invalid, "empty");
}

TEST(OwnJson, ReadsBackAllThatShowPrints) {
  const auto printed = [](const std::string& text) {
    Reading reading = read(text);
    for (Result& result : reading.results) {
      result.source = {};
      for (auto& entry : result.metrics) entry.second.line = 0;
    }
    return json_listing({reading.results, {}, plugins().metrics});
  };
  const std::string curve =
      R"("curves": [{"metric": "decode_tps", "axis": "depth", "x": [1, 2, 3, 4], "y": [8, 7, 6, 4]}], )";
  const std::string first = printed(block + data("tuning.txt") + "\n" + data("tabbyapi.txt") +
                                    native(R"("decode_tps": {"value": 6})", curve));
  EXPECT_THAT(first, AllOf(HasSubstr("\"unnamed\": true"), HasSubstr("decode_tps.late")));
  EXPECT_EQ(printed(first), first);
}

TEST(OwnJson, BringsInNoSecrets) {
  const Reading reading =
      read(native(R"("x": {"value": 1})",
                  R"("environment": {"HF_TOKEN": "a", "gpu": "L4", "url": "https://me:b@h"}, )"));
  EXPECT_EQ(reading.results.at(0).environment, (Fields{{"gpu", "L4"}, {"url", "https://h"}}));
  const std::string dimensions =
      replaced(native(R"("x": {"value": 1})"), R"("batch": 8.0, "on": true)",
               R"("api_key": "a", "key": "b")");
  EXPECT_EQ(read(dimensions).results.at(0).id.dimensions, (Fields{{"key", "b"}}));
}

TEST(OwnJson, MistakesAreErrorsWithTheirLine) {
  EXPECT_THAT(error_of([] { read(native(R"("load_ms": {"value": 1, "unit": "s"})")); }),
              says("run.log:1", "is in ms"));
  EXPECT_THAT(error_of([] { read("{\"results\": [],\n\"schema\": 2}"); }),
              says("run.log:2", "schema 2"));
  EXPECT_THAT(error_of([] { read(native("\n\"decode_tps\": 9")); }), says("run.log:2", "neither"));
  EXPECT_THAT(error_of([] { read(native(R"("x": {"value": 1, "better": "up"})")); }),
              says("run.log:1", "\"higher\""));
  EXPECT_THAT(
      error_of([] { read(replaced(native(R"("x": {"value": 1})"), "\"schema\": 1, ", "")); }),
      says("run.log:1", "no \"schema\""));
}

TEST(Integrity, DerivesItsRatios) {
  const Reading reading = read(native(
      R"("requests_ok": {"value": 30}, "requests_failed": {"value": 10}, "output_tokens": {"value": 600}, "retokenized_tokens": {"value": 0})"));
  EXPECT_THAT(means(reading, "success_ratio"), ElementsAre(0.75));
  EXPECT_THAT(means(reading, "tokens_per_request"), ElementsAre(20));
  EXPECT_THAT(means(reading, "retokenized_ratio"), ElementsAre(0));
}

TEST(Integrity, AssumesNothingThatWasntPrinted) {
  const Reading reading = read(native(
      R"("requests_ok": {"value": 0}, "output_tokens": {"value": 0}, "retokenized_tokens": {"value": 0})"));
  EXPECT_EQ(reading.results.at(0).metrics.size(), 3U);
}

TEST(Vocabulary, GivesUnitsAndDirections) {
  const Catalog& metrics = plugins().metrics;
  EXPECT_EQ(metrics.at("decode_tps").unit, "tok/s");
  EXPECT_EQ(metrics.at("decode_tps").better, Better::higher);
  EXPECT_EQ(metrics.at("perplexity").better, Better::lower);
  EXPECT_EQ(metrics.at("input_tokens").better, Better::unknown);
  for (const std::string latency : {"ttft_ms", "tpot_ms", "itl_ms", "e2e_ms"}) {
    for (const char* statistic : {".mean", ".p50", ".p90", ".p95", ".p99"})
      EXPECT_EQ(metrics.at(latency + statistic).better, Better::lower);
  }
}

}  // namespace
}  // namespace tokgate::test::serving_formats_test
