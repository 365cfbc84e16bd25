// Formats and metrics in YAML: as they are drafted from a sample, and as they are written.
#include "e2e/team.hpp"

namespace tokgate::test::mappings_test {
namespace {

using testing::ContainsRegex;

class Mappings : public ProgramTest {
 protected:
  /// Returns the YAML.
  std::string draft(const std::string& sample) const {
    write("sample", sample);
    expect(0, "rm -rf mine; tokgate plugin new mine --from sample");
    expect(0, "tokgate plugin verify mine/mine.yaml sample");
    return read("mine/mine.yaml");
  }

  void define(const std::string& records) const {
    write("mine/mine.yaml", "tokgate_format: 1\nid: mine\nrecords:\n" + records);
  }

  void define_rates(const std::string& metric = "decode_tps") const {
    define("  - {table: rows, has: [engine, tok_s], dimensions: [engine], metrics: {tok_s: " +
           metric + "}}\n");
  }

  std::string shown(const std::string& run) const {
    write("run", run);
    return expect(0, "tokgate show run --plugin-dir mine --json");
  }

  std::string checked(int code, const std::string& run) const {
    write("run", run);
    return unwrapped(expect(code, "tokgate check run --plugin-dir mine --no-baseline"));
  }
};

auto has_figure(const std::string& metric, const std::string& value) {
  return ContainsRegex("\"" + metric + R"(": [^}]*"value": )" + value + "[,}]");
}

TEST_F(Mappings, AnUnknownTableIsRefusedWithTheCommandThatDraftsOne) {
  EXPECT_THAT(unwrapped(expect(2, "tokgate show results.csv")),
              HasSubstr("tokgate plugin new mine --from results.csv"));
}

TEST_F(Mappings, AMisspeltMetricIsRefusedAtItsLine) {
  const std::string record =
      "records:\n  - json: .\n    has: [wait]\n    metrics:\n"
      "      first: {name: ttft_ms, percentiles: true}\n      ";
  const std::string lines =
      "lines:\n  - marker: x\n    pattern: (?P<decode_tps>1) (?P<wait>2)\nmetrics:\n"
      "  decode_tps:\n  ";
  for (const std::string& body :
       {record + "wait:", record + "wait: tpot_sm.mean", record + "wait: ttft_ms.p42",
        record + "wait_{}: tpot_sm", record + "wait: {name: tpot_sm, percentiles: true}",
        lines + "wait:", lines + "wait: {name: tpot_sm.mean, scale: 1000}"}) {
    write("mine/mine.yaml", "tokgate_format: 1\nid: mine\n" + body + "\n");
    EXPECT_THAT(unwrapped(expect(2, "tokgate plugin list --plugin-dir mine")),
                HasSubstr("mine.yaml:8: no plugin declares its metric"))
        << body;
  }
}

TEST_F(Mappings, ColumnsGoByTheirNames) {
  EXPECT_THAT(draft(read("results.csv")), HasSubstr("#   power_w: "));
  write("new.csv",
        "TTFT_P99_MS;Engine;Output_tok_per_s;Concurrency\n211,0;acme;500,5;8\n80,0;acme;100,6;1\n"
        "Total;;601,1;\n");
  EXPECT_THAT(
      unwrapped(expect(1, "tokgate compare results.csv new.csv --plugin-dir mine")),
      AllOf(HasSubstr("concurrency=8 FAIL output_tps 640.5 -> 500.5"), Not(HasSubstr("NEW"))));
  write("other.csv", "engine,output_tok_per_s,ttft_p99_ms\nacme,100.5,80.2\n");
  expect(2, "tokgate show other.csv --plugin-dir mine");
}

TEST_F(Mappings, NoMeasurementNamesACaseAndNoUnitIsGuessed) {
  const std::string yaml = draft(
      "| Card | Batch | Speed | Power | Load | ttft | Temp |\n|-|-|-|-|-|-|-|\n"
      "| [A](https://example.com) | 8 | **92.49 Tokens/s** | 464W | 93% | 0.25 | 71 |\n"
      "| B | 8 | 1,310 tok/s | 97.5W | 80% | 0.50 | 64 |\n");
  for (const char* column : {"Power", "Load", "ttft", "Temp"})
    EXPECT_THAT(yaml, HasSubstr(std::string("#   ").append(column)));
  EXPECT_THAT(shown(read("sample")),
              AllOf(HasSubstr(R"({"batch": "8", "card": "A"})"), has_figure("output_tps", "92.49"),
                    has_figure("output_tps", "1310")));
  write("bare.csv", "model,ttft,throughput\nm,0.25,90.5\n");
  EXPECT_THAT(unwrapped(expect(2, "tokgate plugin new bare --from bare.csv")),
              HasSubstr("don't say what was measured: ttft, throughput"));
  expect(1, "test -e bare");
}

TEST_F(Mappings, JsonMayBeKeyedByCaseAndHaveOuterValues) {
  draft(R"({"config": {"model": "/models/m", "max_tokens": 256, "seed": 3}, "results": {
    "fp16": {"tokensPerSecond": {"mean": 80.5, "min": 70}, "ttft_s": [0.01, 0.03]},
    "int4": {"tokensPerSecond": {"mean": 120.5, "min": 70}, "ttft_s": [0.02, 0.04]}}})");
  EXPECT_THAT(shown(read("sample")),
              AllOf(HasSubstr(R"({"case": "int4", "max_tokens": "256", "model": "m"})"),
                    has_figure("output_tps", "120.5"), has_figure("ttft_ms.p50", "30")));
}

TEST_F(Mappings, TablesMayBeTurnedOrDrawn) {
  draft("| Metric | old | new | Change |\n|-|-|-|-|\n| Decode (tok/s) | 40.5 | 45.5 | +12% |\n");
  EXPECT_THAT(shown(read("sample")),
              AllOf(HasSubstr(R"({"column": "new"})"), has_figure("decode_tps", "45.5"),
                    Not(HasSubstr("Change"))));
  draft(
      "+--------+-----+\n| Metric | p99 |\n+========+=====+\n| TTFT (s) | 0.5 |\n+--------+-----+\n"
      "| ITL (ms) | 7.5 |\n+--------+-----+\n");
  EXPECT_THAT(shown(read("sample")),
              AllOf(has_figure("ttft_ms.p99", "500"), has_figure("itl_ms.p99", "7.5")));
  draft(
      "┏━━━━━━━┳━━━━━━━━━┓\n┃ Model ┃ Prefill ┃\n┃       ┃ (tok/s) ┃\n┡━━━━━━━╇━━━━━━━━━┩\n"
      "│ small │ 900.5   │\n│ one   │         │\n└───────┴─────────┘\n");
  EXPECT_THAT(shown(read("sample")),
              AllOf(HasSubstr("small one"), has_figure("prefill_tps", "900.5")));
}

TEST_F(Mappings, ARowKeepsToItsTableWhenAnotherBeginsAboveIt) {
  const std::string head = "| Model | Decode (tok/s) | TTFT (ms) |\n|-|-|-|\n| a | 40.5 | 9.5 |\n";
  const std::string last = "| b | 30.5 | 8.5 |\n";
  const std::string plain = draft(head + last);
  for (const char* between : {"CREATE TABLE x;\n", "CREATE TABLE x (one TEXT, two TEXT);\n"})
    EXPECT_EQ(draft(std::string(head).append(between).append(last)), plain) << between;
}

TEST_F(Mappings, OtherLinesAndTablesEndNoTable) {
  define_rates();
  const std::string other = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 5.00 ± 0.10 |\n";
  for (const std::string& between :
       {std::string("Loading the model: 1, 2\nPlease wait, it is large, very large, yes, huge\n"),
        std::string("b,N/A\n"), other})
    EXPECT_THAT(shown("engine,tok_s\na,100.5\n" + between + "c,90.5\n"),
                has_figure("decode_tps", "90.5"))
        << between;
  EXPECT_THAT(shown("engine,tok_s\na,100.5\n" + other), has_figure("decode_tps", "5"));
  EXPECT_THAT(
      shown("| engine | tok_s |\n|-|-|\n| a | 100.5 |\nLoading, please wait\n| c | 9.5 |\n"),
      has_figure("decode_tps", "9.5"));
}

TEST_F(Mappings, AnotherHeaderEndsATableAndAFailedRowDoesNot) {
  define_rates();
  const std::string head = "engine,tok_s\na,100.5\n";
  for (const char* other : {"engine,watts\na,300.5\n", "\nname,watts\na,300.5\n"})
    EXPECT_THAT(shown(head + other), Not(HasSubstr("300.5"))) << other;
  for (const char* failed : {"\nb,OOM\n", "\n通义,OOM\n"})
    EXPECT_THAT(checked(1, head + failed), HasSubstr("says that it failed")) << failed;
  EXPECT_THAT(shown("\tengine\ttok_s\n0\ta\t1.5\n1\tb\t2.5\nsum\t\t300.5\n"),
              Not(HasSubstr("300.5")));
  EXPECT_THAT(shown("engine;n;tok_s\na;9,5;1.234\n"), has_figure("decode_tps", "1234"));
}

TEST_F(Mappings, AWordForAFailureIsInvalidAndAnUnknownDeviationIsNot) {
  define_rates("{name: decode_tps, deviation: sd}");
  const std::string head = "engine,tok_s,sd\na,100.5,0.5\n";
  for (const char* word : {"OOM", "Killed", "aborted", "SIGSEGV", "Segmentation fault", "hung"})
    EXPECT_THAT(checked(1, head + "a," + word + ",\n"), HasSubstr("says that it failed")) << word;
  for (const char* cells : {"90.5,0.00", "90.5,nan", "90.5,", "N/A,N/A"})
    checked(0, head + "b," + cells + "\n");
}

TEST_F(Mappings, AFailureCountsWhereverItStandsAndHoweverItIsWritten) {
  const std::string mapping =
      "  - {json: ., has: [engine, ms], dimensions: [engine], failed: error, "
      "metrics: {ms: e2e_ms.mean}";
  const auto with = [](const std::string& more) { return R"({"engine": "a", )" + more + "}\n"; };
  const std::string sound = with(R"("ms": 10.5, "error": {"code": 0, "message": ""})");
  for (const std::string& failed :
       {with(R"("error": "refused")"), with(R"("ms": 1.5, "error": {"code": 500})"),
        with(R"("error": ["", "refused"])")}) {
    for (const std::string& run : {failed + sound, sound + failed}) {
      define(mapping + ", per_request: true}\n");
      EXPECT_THAT(shown(run), has_figure("success_ratio", "0.5")) << run;
      define(mapping + "}\n");
      EXPECT_THAT(checked(1, run), HasSubstr("says that it failed")) << run;
    }
  }
  checked(0, "{\"error\": \"of another program\"}\n" + sound);
  define("  - {json: ., has: [ms], failed: error, metrics: {ms: e2e_ms.mean}}\n");
  checked(0, R"({"level": "warn", "error": "no telemetry"})"
             "\n" +
                 sound);
  checked(1, with(R"("error": "refused")") + sound);
}

TEST_F(Mappings, TheRecordsAtTheTopOfJsonAreNumbered) {
  define(
      "  - {json: ., has: [tok_s], dimensions: {$position: step}, metrics: {tok_s: decode_tps}}\n");
  for (const char* run :
       {R"([{"tok_s": 9.5}, {"tok_s": 8.5}])", "{\"tok_s\": 9.5}\n{\"tok_s\": 8.5}\n"})
    EXPECT_THAT(shown(run), AllOf(HasSubstr(R"({"step": "1"})"), HasSubstr(R"({"step": "2"})")));
}

TEST_F(Mappings, NoFirstCellShiftsTheOthers) {
  define_rates();
  const std::string time = "2026-01-02T03:04:05Z";
  for (const std::string& run : std::vector<std::string>{
           "time\tengine\ttok_s\tother\n" + time + "\ta\t90.5\t7.5\n",
           "engine\ttok_s\ttime\na\t90.5\t" + time + "\n",
           "engine\tnote\ttime\ttok_s\na\tx\t" + time + "\t90.5\n",
           "note\tengine\ttok_s\tother\n\ta\t90.5\t7.5\n", "\tengine\ttok_s\n0\ta\t90.5\n",
           "\tengine\ttok_s\na\t90.5\n", "engine\ttok_s\n\ta\t90.5\n",
           "\t\tnote\tengine\ttok_s\n\t\t\ta\t90.5\n", "time,engine,tok_s\n" + time + ",a,90.5\n"})
    EXPECT_THAT(shown(run),
                AllOf(HasSubstr(R"({"engine": "a"})"), has_figure("decode_tps", "90.5")))
        << run;
}

TEST_F(Mappings, SoundRowsThatLookOddAreReadAsTheyStand) {
  define_rates();
  for (const char* run :
       {"engine,tok_s\na,100.5\nMAX,80.456\n", "engine,gpus,tok_s\na,\"0,1\",80.456\n",
        "engine\tgpus\ttok_s\na\t0,1\t80.456\n", "engine,tok_s,error\na,100.5,\nb,80.456,",
        "engine,TTFT (µs),tok_s\na,3.5,80.456\n"}) {
    EXPECT_THAT(shown(run), has_figure("decode_tps", "80.456")) << run;
    checked(0, run);
  }
  EXPECT_THAT(shown("engine,tok_s\na,100.5\nb,90.5\nMin,90.5\nMax,100.5\n"), Not(HasSubstr("Max")));
}

TEST_F(Mappings, ADraftedPatternReadsAnExponent) {
  draft("Model: a\nOutput tok/s: 950.5\nTTFT (ms): 12.5\n");
  EXPECT_THAT(shown("Model: a\nOutput tok/s: 950.5\nTTFT (ms): 1.25e+03\n"),
              has_figure("ttft_ms.mean", "1250"));
}

TEST_F(Mappings, TwoColumnsOfOneMetricAreTwoCases) {
  draft("users,a tok/s,b tok/s\n1,40.5,30.5\n");
  EXPECT_THAT(shown(read("sample")),
              AllOf(HasSubstr(R"("variant": "b tok/s")"), has_figure("output_tps", "30.5")));
  EXPECT_THAT(checked(1, "users,a tok/s,b tok/s\n1,OOM,30.5\n"), HasSubstr("says that it failed"));
}

TEST_F(Mappings, RequestsAreSamplesWithTheirFailuresAndAnswers) {
  const std::string header = "id,model,latency_s,error,response\n";
  draft(header + "1,m,1.25,,\"Hello,\nworld\"\n2,m,1.75,,Fine\n");
  EXPECT_THAT(shown(read("sample")),
              AllOf(has_figure("e2e_ms.mean", "1500"), has_figure("success_ratio", "1")));
  EXPECT_THAT(checked(1, read("sample") + "3,m,0,timeout,\n"), HasSubstr("success_ratio is 0.667"));
  EXPECT_THAT(checked(1, header + "1,m,1.25,,!!!!!!!!!!!!!!!!!!!!\n"), HasSubstr("text_nan"));
}

TEST_F(Mappings, LabelledLinesAreDraftedAsPatterns) {
  draft("Batch size: 8\nThroughput: 92.49 Tokens/s\nPower: 300 W\n");
  EXPECT_THAT(shown(read("sample")),
              AllOf(HasSubstr(R"({"batch_size": "8"})"), has_figure("output_tps", "92.49")));
}

TEST_F(Mappings, AFailedRunInADocumentIsNotPassedOver) {
  define(
      "  - {json: runs.*, has: [tps], failed: {state: died}, sent: all, metrics: {tps: decode_tps, "
      "ok: requests_ok}}");
  checked(0, R"({"runs": [{"tps": 9, "ok": 10, "all": 10}]})");
  checked(1, R"({"runs": [{"tps": 9, "ok": 5, "all": 10}]})");
  checked(1, R"({"runs": [{"tps": 9}, {"state": "died"}]})");
  checked(2, R"({"runs": [{"speed": 9}]})");
}

TEST_F(Mappings, AnotherUnitIsNeverTakenForTheUsualOne) {
  define(
      "  - {table: rows, has: [wait], metrics: {wait: {name: ttft_ms.mean, scale: {ms: 1, s: "
      "1000}}}}");
  EXPECT_THAT(shown("n,wait\na,1.5 s\n"), has_figure("ttft_ms.mean", "1500"));
  EXPECT_THAT(checked(1, "n,wait\na,1.5 min\n"), HasSubstr("in another unit"));
}

TEST_F(Mappings, AMistakeNamesItsLine) {
  for (const auto& [entry, cause] :
       {std::pair("{json: ., metrics: [decode_tps]}", "how to recognise its files"),
        {"{has: [a], metrics: [decode_tps]}", "one of 'json' and 'table'"},
        {"{table: columns, has: [a], metrics: [decode_tps]}", "its table's header"},
        {"{json: ., has: [a]}", "reads no metric"},
        {"{json: ., has: [a], only: {a: '('}, metrics: [decode_tps]}", "no valid pattern"}}) {
    define(std::string("  - ").append(entry));
    EXPECT_THAT(checked(2, "{}"), AllOf(HasSubstr("mine.yaml:4"), HasSubstr(cause)));
  }
}

TEST_F(Mappings, ExplainListsWhatNobodyRead) {
  draft(read("results.csv"));
  EXPECT_THAT(unwrapped(expect(0, "tokgate show results.csv --plugin-dir mine --explain")),
              HasSubstr("unread by mine: power_w "));
  write(
      "run.json",
      R"({"completed": 4, "output_throughput": 90.5, "duration": 2, "std_ttft_ms": 1.25, "gpu": {"watts": [3.25]}})");
  EXPECT_THAT(expect(0, "tokgate show run.json --explain --json"),
              HasSubstr(R"("keys": ["std_ttft_ms", "gpu"])"));
}

TEST_F(Mappings, AFormulaFollowsTheRulesOfArithmetic) {
  const auto shown = [&](int code, const std::string& formula) {
    write("f.yaml", "tokgate_metric: 1\nid: f\nmetrics:\n  x: {formula: '" + formula + "'}\n");
    return expect(code,
                  "./bench.sh 3 | tokgate show - --plugin-dir f.yaml --metric x --report csv");
  };
  for (const auto& [formula, value] : {std::pair("10 - decode_tps - 2", "5"),
                                       {"1 + decode_tps * 4 / 2 / 3", "3"},
                                       {"2 ^ decode_tps ^ 2", "512"},
                                       {"-decode_tps^2 * -(1 + 1)", "18"},
                                       {"min(abs(-decode_tps), 5e-1) + log(1)", "0.5"}})
    EXPECT_EQ(shown(0, formula), std::string("\"x\"\n") + value + "\n") << formula;
  for (const std::string formula :
       {"decode_tps +", "(decode_tps", "decode_tps 2", "2x", "sin(decode_tps)", "min(decode_tps)"})
    EXPECT_THAT(shown(2, formula), HasSubstr("f.yaml:4: this is no valid formula"));
  shown(2, std::string(100000, '('));
}

TEST_F(Mappings, AFormulaDerivesFromMetricsDimensionsAndValues) {
  draft(read("results.csv"));
  write("mine/cost.yaml", R"(tokgate_metric: 1
id: cost
values: {price: 3.6, concurrency: 99}
metrics:
  each: {formula: output_tps / concurrency, unit: tok/s, better: higher}
  cost: {formula: "price * max(each, 90) + ttft_ms.p99 * 0"}
  absent: {formula: "decode_tps + 1"}
)");
  EXPECT_THAT(shown("engine,concurrency,output_tok_per_s,ttft_p99_ms\na,8,640,1\n"),
              AllOf(has_figure("each", "80"), has_figure("cost", "324"), Not(HasSubstr("absent"))));
  write("mine/cost.yaml", "tokgate_metric: 1\nid: cost\nmetrics:\n  cost: {formula: '1,5 * a'}\n");
  EXPECT_THAT(checked(2, "{}"), HasSubstr("cost.yaml:4: this is no valid formula"));
}

TEST_F(Mappings, TheMetricTemplateWorksAsItIs) {
  expect(0, "tokgate plugin new cost --kind metric --language yaml");
  expect(0, "tokgate plugin verify cost/cost.yaml cost/sample.log");
  EXPECT_THAT(expect(0, "tokgate show cost/sample.log --plugin-dir cost --json"),
              ContainsRegex(R"("ms_per_token": [^}]*"value": 25, "stddev": 0.187)"));
}

class PolicyPlugins : public TeamTest {};

TEST_F(PolicyPlugins, AChangeCannotLoosenTheMappingThatGatesIt) {
  work(0,
       "tokgate plugin new mine --from ../results.csv && echo 'plugins: [mine/mine.yaml]' "
       ">>tokgate.yaml");
  EXPECT_THAT(work(0, "tokgate plugin list"), ContainsRegex("mine +format +0.1 +policy"));
  work(0, "tokgate record ../results.csv");
  commit();
  work(0, "sed s/640.5/320.25/ ../results.csv >../slow.csv");
  work(0,
       "sed 's/: output_tps/: {name: output_tps, scale: 2}/' mine/mine.yaml >../m && cp ../m "
       "mine/mine.yaml");
  const std::string check = "tokgate check ../slow.csv --where format=mine --plugin-dir mine";
  work(0, check);
  EXPECT_THAT(unwrapped(work(1, check + " --from-ref HEAD")), HasSubstr("mine/mine.yaml differs"));
}

TEST_F(PolicyPlugins, APolicyLoadsNoLibrary) {
  work(0, "echo 'plugins: [evil.so]' >>tokgate.yaml");
  EXPECT_THAT(unwrapped(work(2, "tokgate check run.json")), HasSubstr("only YAML plugins"));
}

TEST_F(Mappings, APasteWithTwoBuildsOrSidesIsCompared) {
  const auto table = [](const std::string& speed) {
    return "| model | test | t/s |\n|-|-|-|\n| m | tg128 | " + speed + " |\n\n";
  };
  write("builds.md",
        table("8.00") + "build: bbbbbbb (200)\n" + table("20.00") + "build: aaaaaaa (100)\n");
  write("sides.md", "Before:\n" + table("20.00") + "After:\n" + table("8.00"));
  write("lines.md",
        "Before: Output generated in 5.00 seconds (20.00 tokens/s, 100 tokens, context 9, seed 1)\n"
        "**After:** Output generated in 12.50 seconds (**8.00** tokens/s, 100 tokens, context 9, "
        "seed 1)\n");
  for (const std::string file : {"builds.md", "sides.md", "lines.md"})
    EXPECT_THAT(expect(1, "tokgate compare " + file), HasSubstr("20 -> 8")) << file;
}

}  // namespace
}  // namespace tokgate::test::mappings_test
