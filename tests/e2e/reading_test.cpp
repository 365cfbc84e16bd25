// Formats in YAML, --format, and seeing why.
#include <fmt/format.h>

#include "e2e/program.hpp"

namespace tokgate::test::reading_test {
namespace {

const std::string definition = R"(tokgate_format: 1
id: kiln
programs: [kiln run]
dimensions: [model, batch]
environment: [gpu]
metrics:
  rate: decode_tps
  wait_s: {name: ttft_ms.mean, scale: 1000}
  wait_ms: {name: ttft_ms.mean}
  output_tokens: {whole: true}
  joules: {unit: J, better: lower}
lines:
  - pattern: '^kiln on (?<gpu>.+), model (?P<model>\S+)'
    starts_run: true
  - marker: 'speed:'
    pattern: 'speed: (?P<rate>\S+) tok/s(?: at batch (?P<batch>\d+))?'
  - pattern: '^speed: pending'
  - pattern: '^wait: (?:(?P<wait_s>\S+) s|(?P<wait_ms>\S+) ms)$'
  - pattern: '^tokens: (?P<output_tokens>\S+) in all'
  - pattern: '^energy: (?P<joules>\S+)'
  - pattern: '^kiln: out of memory'
    invalid: it ran out of memory
)";

const std::string start = "kiln on H100, model /srv/m.gguf\n";

class Patterns : public ProgramTest {
 protected:
  Patterns() { write("plugins/kiln.yaml", definition); }

  std::string shown(const std::string& log) const {
    write("a.log", log);
    return unwrapped(expect(0, "tokgate show a.log --plugin-dir plugins --verbose"));
  }
};

TEST_F(Patterns, GroupsBecomeDimensionsAndMetrics) {
  EXPECT_THAT(
      shown(start +
            "speed: pending\nspeed: 40 tok/s\nwait: 0.25 s\nspeed: 42,0 tok/s\nwait: 350 ms\n"
            "tokens: 1,024 in all\nenergy: 7.5\nspeed: 90 tok/s at batch 4\n"),
      AllOf(HasSubstr("2 results (kiln)"), HasSubstr("decode_tps 41 ± 1.414 tok/s 2"),
            HasSubstr("ttft_ms.mean 300 ± 70.71 ms 2"), HasSubstr("output_tokens 1024"),
            HasSubstr("joules 7.5 J"), HasSubstr("batch=4, model=m.gguf"), HasSubstr("gpu=H100"),
            Not(HasSubstr("warning"))));
  expect(0, "tokgate plugin verify plugins/kiln.yaml a.log");
}

TEST_F(Patterns, TitlesCommandsAndStartsSeparateResults) {
  const std::string run = "speed: 40 tok/s\n";
  EXPECT_THAT(shown(start + run + start + run), HasSubstr("2 results"));
  EXPECT_THAT(
      shown(start + "## speed: old\n" + run + "## New\n$ kiln run --fast\n" + run),
      AllOf(HasSubstr("label=speed: old"), HasSubstr("args=--fast"), Not(HasSubstr("warning"))));
}

TEST_F(Patterns, ADeclaredMetricIsGatedAndAFailureIsInvalid) {
  write("tokgate.yaml", "version: 1\nrules: [{metric: joules, max_worse: 5%}]");
  write("base", start + "energy: 7.5\n");
  write("new", start + "energy: 9.5\n");
  write("dead", start + "energy: 7.5\nkiln: out of memory\n");
  expect(0, "tokgate compare new base --plugin-dir plugins");
  expect(1, "tokgate compare base new --plugin-dir plugins");
  EXPECT_THAT(expect(1, "tokgate compare base dead --plugin-dir plugins"),
              HasSubstr("ran out of memory"));
}

TEST_F(Patterns, ARunThatGivesNoFigureIsInvalid) {
  const std::string whole = start + "energy: 7.5\n";
  for (const std::string& log : {start + whole, whole + start}) {
    write("a.log", log);
    EXPECT_THAT(expect(1, "tokgate check a.log --no-baseline --plugin-dir plugins"),
                HasSubstr("gave no figure"));
  }
}

TEST_F(Patterns, ACrashBetweenTheLinesOfARunIsInvalid) {
  const std::string figure = "speed: 40 tok/s\n";
  for (const char* crash :
       {"run.sh: line 3:  42 Segmentation fault      ./kiln\n", "CUDA error: out of memory\n"}) {
    write("a.log", std::string(start).append(figure).append(crash).append(figure));
    EXPECT_THAT(expect(1, "tokgate check a.log --no-baseline --plugin-dir plugins"),
                HasSubstr("INVALID"));
  }
}

TEST_F(Patterns, TheToolsOtherLinesAreNoTitlesAndYoursStillAre) {
  const std::string run = start + "Oven statistics\nspeed: 40 tok/s\nRange 0.5 ms to 0.9 ms\n";
  EXPECT_THAT(shown(run + "\n" + run), AllOf(HasSubstr("2 results"), Not(HasSubstr("label"))));
  EXPECT_THAT(shown("fa on\n" + run + "fa off\n" + run + "## Third\nspeed: 9 tok/s\n"),
              AllOf(HasSubstr("label=fa on"), HasSubstr("label=fa off"), HasSubstr("label=Third")));
}

TEST_F(Patterns, UnitsMayVaryAndAMeanKeepsItsDeviation) {
  write("plugins/kiln.yaml", R"(tokgate_format: 1
id: kiln
metrics: {time: {name: e2e_ms.mean, deviation: spread, scale: {us: 0.001, ms: 1, s: 1000}}}
lines: [{pattern: '^Time: (?P<time>.+) ± (?P<spread>.+)'}]
)");
  EXPECT_THAT(shown("Time: 1.5 s ± 20 ms\nTime: 900us ± 50us\nTime: 2 min ± 1 s\n"),
              AllOf(HasSubstr("2 results"), HasSubstr("1500 ± 20 ms"), HasSubstr("0.9 ± 0.05 ms"),
                    HasSubstr("'2 min' is in no unit")));
}

TEST_F(Patterns, AMeanUnderAnotherTitleIsNoRepeat) {
  write("plugins/kiln.yaml", R"(tokgate_format: 1
id: kiln
metrics: {load: {name: load_ms}, time: {name: e2e_ms.mean, deviation: spread}}
lines: [{pattern: '^Load: (?P<load>.+)'}, {pattern: '^Time: (?P<time>.+) ± (?P<spread>.+)'}]
)");
  const std::string load = "Load: 12\n";
  const std::string time = "Time: 900 ± 50\n";
  const auto titled = [](const std::string& run) { return "## One\n" + run + "## Two\n" + run; };
  EXPECT_THAT(shown(titled(load + time)), HasSubstr("2 results"));
  EXPECT_THAT(shown(titled(time + load)), HasSubstr("2 results"));
  EXPECT_THAT(shown(titled(time + time)), HasSubstr("4 results"));
}

TEST_F(Patterns, WhatIsNeverReadOrLoadedIsPointedOut) {
  write("a.log", start + "speed: 40 tok/s\n" + data("tabbyapi.txt"));
  EXPECT_THAT(unwrapped(expect(0, "tokgate plugin verify plugins/kiln.yaml a.log")),
              HasSubstr("no sample gives joules"));
  expect(0, "tokgate record a.log --baseline b --plugin-dir plugins");
  EXPECT_THAT(expect(1, "tokgate check a.log --baseline b"),
              HasSubstr("No plugin 'kiln' is loaded"));
  EXPECT_THAT(unwrapped(expect(2, "mkdir bare; tokgate show bench.sh --plugin-dir bare")),
              HasSubstr("bare: there is no plugin"));
  write("b.log", "whisper_print_timings: total time = 12.50 ms\n");
  EXPECT_THAT(unwrapped(expect(2, "tokgate show b.log --explain")),
              HasSubstr("made no result of it"));
}

TEST_F(Patterns, DamagedLinesGiveWarningsAndNoFigures) {
  EXPECT_THAT(
      shown(start + "energy: 7.25\nspeed: 4\nspeed: 4x tok/s\nenergy: 7.2"),
      AllOf(HasSubstr("a.log:3: this line has the marker 'speed:'"),
            HasSubstr("a.log:4: '4x' is not a number"), HasSubstr("a.log:5: the input ends inside"),
            HasSubstr("joules 7.25 J"), Not(HasSubstr("decode_tps"))));
  EXPECT_THAT(shown(start + "energy: 7.25\nenergy: 7.75"), HasSubstr("joules 7.5 "));
  EXPECT_THAT(shown(start + "energy: 40\nenergy: 10"), HasSubstr("joules 25 "));
  EXPECT_THAT(shown(start + "energy: 40\nenergy: 4"), HasSubstr("joules 40 J"));
  EXPECT_THAT(shown(start + "energy: 40\nspeed: -3 tok/s\n"), HasSubstr("decode_tps can't be -3"));
}

TEST_F(Patterns, AFileSavedAnotherWayIsTheSameFormat) {
  const std::string plain = shown(start + "speed: 40 tok/s\n");
  for (const std::string saving :
       {R"(sed 's/$/\r/')", R"(tr '\n' '\r')", "iconv -t UTF-16", R"(sed '1s/^/\xef\xbb\xbf/')"}) {
    write("original", definition);
    expect(0, "rm plugins/*; " + saving + " <original >plugins/other.yml");
    EXPECT_EQ(shown(read("a.log")), plain) << saving;
  }
}

TEST_F(Patterns, EachMistakeNamesItsLine) {
  struct Mistake {
    const char* from;
    const char* to;
    const char* words;
  };
  for (const Mistake& mistake : std::vector<Mistake>{
           {"format: 1", "format: 2", ":1: this version"},
           {"id: kiln", "id: my kiln", ":2: it needs an id"},
           {"id: kiln\n", "", ":1: it needs an id"},
           {"programs:", "program:", ":3: the key 'program' is unknown"},
           {"[model, batch]", "[model, batch, depth]", ":4: no pattern has the group 'depth'"},
           {"[model, batch]", "[model]", ":16: nothing says what the group 'batch' is"},
           {"[model, batch]", "[model, batch, gpu]", ":5: the group 'gpu' is listed twice"},
           {"[model, batch]", "[format]", ":4: a dimension can't be named"},
           {"[model, batch]", "[model, [batch]]", ":4: each item here must be a text"},
           {"tokgate_format", "tokgate-format", "did you mean 'tokgate_format'"},
           {"rate: decode_tps", "rate: decode_tsp", "did you mean 'decode_tps'"},
           {"rate: decode_tps", "rate: e2e_ms", "e2e_ms.mean"},
           {"scale: 1000", "scale: lots", ":8: 'scale' must be"},
           {"whole: true", "whole: 3", ":10: 'whole' can't be '3'"},
           {"better: lower", "better: less", ":11: 'better' can't be"},
           {"{name: ttft_ms.mean}", "{name: ttft_ms.mean, unit: s}",
            "the plugin 'vocabulary' does with the unit ms"},
           {"'^speed: pending'", "'^speed: (?=p)'", ":17: this is no valid pattern"},
           {"pattern: '^speed: pending'", "marker: x", ":17: this entry has no pattern"},
           {"- pattern: '^speed: pending'", "- pending", ":17: this must have keys"},
           {"environment:", "dimensions:", ":5: the key 'dimensions' is repeated"},
           {"[gpu]", "[gpu", "not valid YAML"}}) {
    write("plugins/kiln.yaml", replaced(definition, mistake.from, mistake.to));
    EXPECT_THAT(
        unwrapped(expect(2, "tokgate check tabbyapi.txt --no-baseline --plugin-dir plugins")),
        AllOf(HasSubstr("plugins/kiln.yaml"), HasSubstr(mistake.words)));
  }
  for (const char* content :
       {"", "# A format", "tokgate_for", "{{{", "tokgate_format: 1\nid: kiln\n"}) {
    write("plugins/kiln.yaml", content);
    EXPECT_THAT(expect(2, "tokgate show tabbyapi.txt --plugin-dir plugins"),
                HasSubstr("kiln.yaml"));
  }
}

TEST_F(Patterns, TheExtensionMayBeInAnyCase) {
  write("a.log", start + "speed: 40 tok/s\n");
  for (const char* name : {"kiln.YAML", "kiln.Yml"}) {
    expect(0, fmt::format("mv plugins/* plugins/{0}; tokgate show a.log --plugin-dir plugins &&"
                          " tokgate plugin verify plugins/{0} a.log",
                          name));
  }
}

TEST_F(Patterns, OtherProgramsFilesAreSkipped) {
  write("plugins/pods.yaml", "kind: Pod\n---\nkind: Service\n");
  write("plugins/chart.yaml", "{{- if .Values.on }}\nkind: Pod\n{{- end }}\n");
  write("plugins/list.yml", "- tokgate_format\n");
  write("plugins/lock.yaml", "key: " + std::string(2 << 20, 'x'));
  expect(0,
         "cp by-seed.yaml plugins; tokgate check tabbyapi.txt --no-baseline --plugin-dir plugins "
         "--warn-exit-code 3");
  EXPECT_THAT(expect(2, "tokgate show bench.sh --plugin-dir plugins"), HasSubstr("by-seed.yaml"));
}

using Explain = ProgramTest;

TEST_F(Explain, ItTellsWhoClaimedWhatAndWhatWasDropped) {
  write("a.log", R"(## Tuned
$ llama-bench -m m.gguf -fa 1
| model | test | t/s |
|-|-|-|
| m | tg8 | 9.00 |
| m | pp8 | 0.00 |
| m | tg
other tool: 12.5 tok/s with api_key=sk-hunter2hunter2hunter2hunter2
{"speed": 3,
 "unit": "x"}
| engine | speed |
|-|-|
| x | 3 |
It took 3 tries, all told.
prompt eval time = 10.00 ms / 4 tokens ( 2.50 ms per token, 400.00 tokens per second)
eval time = 100.00 ms / 10 tokens ( 10.00 ms per token, 100.00 tokens per second)
)");
  const std::string text = unwrapped(expect(0, "tokgate show a.log --explain"));
  for (const char* words :
       {"claimed lines 3, 5-6 by llama-bench: 2 results",
        "claimed lines 15-16 by llama-timings: 1 result", "named line 1 gives label=Tuned",
        "named line 2 gives args=", "dropped line 6 by llama-bench: prefill_tps can't be 0",
        "dropped line 7: this row is cut off, and was left out | | m | tg",
        "dropped line 8: it has a figure with a unit, but no plugin's marker | other tool: 12.5",
        "dropped lines 9-10: no plugin knows this JSON object",
        "dropped line 11: no plugin claimed this header",
        "dropped line 15 by llama-timings: a prompt with fewer than 16"})
    EXPECT_THAT(text, HasSubstr(words));
  EXPECT_THAT(text, AllOf(Not(HasSubstr("hunter2")), Not(HasSubstr("line 14"))));
  EXPECT_THAT(expect(0, "tokgate show a.log --explain --json"),
              HasSubstr(R"("results": 2, "count": 3, "lines": [[3, 3], [5, 6]])"));
  EXPECT_THAT(expect(0, "tokgate show a.log --explain --report html"),
              HasSubstr("lines 3, 5-6 by llama-bench"));
}

TEST_F(Explain, ItWorksWhereNothingIsReadAndKeepsTextAsText) {
  write("a.log", "::error::<script> 12 tok/s\n");
  EXPECT_THAT(expect(2, "tokgate show a.log --explain"),
              AllOf(HasSubstr("no line, by any plugin"), Not(HasSubstr("::error")),
                    HasSubstr("error: a.log")));
  EXPECT_THAT(run("tokgate show a.log --explain --json").out, HasSubstr(R"("claimed": [])"));
  EXPECT_THAT(expect(0, "cat a.log tabbyapi.txt | tokgate show - --explain --report html"),
              HasSubstr("&lt;script&gt; 12 tok/s"));
}

TEST_F(Explain, SharedStartUpLinesAndAPluginsOwnReasonAreToldOnce) {
  write("a.log", R"(print_info: model type = 7B
system_info: n_threads = 2 / 2 |
perplexity: calculating perplexity over 2 chunks, n_ctx=512, batch_size=512, n_seq=1
Final estimate: PPL = 7.0000 +/- 0.10000
llama_perf_context_print: prompt eval time = 10.00 ms / 4 tokens ( 2.50 ms per token, 400.00 tokens per second)
)");
  EXPECT_THAT(
      unwrapped(expect(0, "tokgate show a.log --explain")),
      AllOf(HasSubstr("llama-bench, llama-sweep-bench: no result"),
            HasSubstr("these timings don't count"), Not(HasSubstr("made no result of it"))));
}

TEST_F(Explain, ItChangesNoResultAndNamesARunThatCountsOnce) {
  for (const std::string log :
       {"tuning.txt", "llama-server.log", "sglang-joined.txt", "tabbyapi.txt"}) {
    EXPECT_EQ(expect(0, "tokgate show " + log + " --json | grep '\"metrics\"'"),
              expect(0, "tokgate show " + log + " --json --explain | grep '\"metrics\"'"));
  }
  write("a.log",
        "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 9.00 |\n\n"
        R"({"build_commit": "a", "model_type": "m", "n_prompt": 0, "n_gen": 8, "avg_ts": 9.0})"
        "\n");
  EXPECT_THAT(expect(0, "tokgate show a.log --explain"), HasSubstr("counts once"));
}

using OneFormat = ProgramTest;

TEST_F(OneFormat, OnlyThatPluginReadsAndOnlyItsCasesAreDue) {
  expect(0, "cat tabbyapi.txt llama-bench.md >both; tokgate record both --baseline b");
  EXPECT_THAT(expect(0, "tokgate show both --verbose --format llama-bench"),
              HasSubstr(" (llama-bench)"));
  EXPECT_THAT(expect(0, "tokgate show both --verbose --format llama-bench --format tabbyapi"),
              HasSubstr(" (llama-bench, tabbyapi)"));
  EXPECT_THAT(expect(0, "tokgate check both --baseline b --format tabbyapi"),
              HasSubstr("--format leaves out the baseline's 9 cases of llama-bench"));
  expect(1, "tokgate check tabbyapi.txt --baseline b");
  expect(1, "tokgate check tabbyapi.txt --baseline b --format tabbyapi --format llama-bench");
  // This plugin gives results of any format, so none is excused.
  expect(1, "tokgate show tabbyapi.txt --json | tokgate check - --baseline b --format tokgate");
  write(
      "own.json",
      R"({"schema": 1, "results": [{"dimensions": {}, "metrics": {"decode_tps": {"value": 5}}}]})");
  expect(1,
         "tokgate record own.json --baseline b && tokgate check own.json --baseline b --format "
         "tokgate");
  // Every plugin still marks its lines, so a fault of any of them counts.
  expect(
      2,
      "echo rogue: 1 >>both; ROGUE=read:abort tokgate show both --format tabbyapi --plugin-dir " +
          test_plugin("rogue"));
}

TEST_F(OneFormat, CasesKeepTheirNamesAndOtherPluginsCantObject) {
  for (const std::string id : {"llama-bench", "llama-sweep-bench", "llama-timings"}) {
    EXPECT_EQ(
        expect(0,
               fmt::format("tokgate show tuning.txt --json --where format={} | grep metrics", id)),
        expect(0,
               fmt::format("tokgate show tuning.txt tabbyapi.txt --json --format {} | grep metrics",
                           id)));
  }
  write("mixed", data("tabbyapi.txt") +
                     R"({"schema": 99, "results": [{"dimensions": {}, "metrics": {}}]})" +
                     "\n$ llama-bench -m crashed.gguf\n");
  expect(2, "tokgate check mixed --no-baseline");
  expect(0, "tokgate check mixed --no-baseline --format tabbyapi --warn-exit-code 3");
  expect(2, "touch empty; tokgate check mixed empty --no-baseline --format tabbyapi");
}

TEST_F(OneFormat, AWrongIdIsAnError) {
  for (const auto& [id, words] : {std::pair("taby-api", "tabbyapi"),
                                  {"json", "use one of:"},
                                  {"integrity", "none that is loaded is"},
                                  {"sglang", "finds no result"}})
    EXPECT_THAT(unwrapped(expect(2, fmt::format("tokgate show tabbyapi.txt --format {}", id))),
                HasSubstr(words));
}

}  // namespace
}  // namespace tokgate::test::reading_test
