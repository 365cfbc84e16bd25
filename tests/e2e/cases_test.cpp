// Different work is never one case, and what is lost or skipped fails.
#include <fmt/format.h>

#include "e2e/program.hpp"

namespace tokgate::test::cases_test {
namespace {

struct Serving {
  double speed = 1000;
  int prompt = 200;
  int answer = 100;
  int requests = 400;
  std::string more{};  ///< Further members of "metrics".
  std::string environment{};
};

std::string result_of(const Serving& run) {
  return fmt::format(
      R"({{"dimensions": {{"model": "m"}}, "environment": {{{}}}, "metrics": {{
        "output_tps": {{"value": {}}}, "requests_ok": {{"value": {}}},
        "input_tokens": {{"value": {}}}, "output_tokens": {{"value": {}}}{}}}}})",
      run.environment, run.speed, run.requests, run.requests * run.prompt,
      run.requests * run.answer, run.more);
}

std::string metric(const std::string& name, double value) {
  return fmt::format(R"(, "{}": {{"value": {}}})", name, value);
}

class Cases : public ProgramTest {
 protected:
  void save(const std::string& name, const std::vector<Serving>& runs) const {
    std::string results;
    for (const Serving& one : runs) results += (results.empty() ? "" : ",\n") + result_of(one);
    write(name, R"({"schema": 1, "results": [)" + results + "]}");
  }
  void record(const std::vector<Serving>& runs, const std::string& flags = "") const {
    save("run.json", runs);
    expect(0, "tokgate record run.json --baseline b " + flags);
  }
  std::string check(int code, const std::vector<Serving>& runs,
                    const std::string& flags = "") const {
    save("run.json", runs);
    return unwrapped(expect(code, "tokgate check run.json --baseline b " + flags));
  }
};

TEST_F(Cases, TokenCountsTellWorkloadsApart) {
  for (const auto& [prompt, answer] : {std::pair(4000, 100), {200, 800}, {260, 100}}) {
    expect(0, "rm -rf b");
    record({{4000}, {400, prompt, answer}});
    check(0, {{400, prompt + 3, answer}, {4000, 197}});
    EXPECT_THAT(check(1, {{4400}, {320, prompt, answer}}), HasSubstr("output_tps 400 -> 320"));
    EXPECT_THAT(check(1, {{4000}}), HasSubstr("1 missing"));
    save("base.json", {{4000}, {400, prompt, answer}});
    save("new.json", {{4400, 203}, {320, prompt - 2, answer}});
    EXPECT_THAT(expect(1, "tokgate compare base.json new.json"), HasSubstr("400 -> 320"));
    EXPECT_THAT(expect(1, "tokgate ab --base 'cat base.json' --new 'cat new.json'"),
                HasSubstr("400 -> 320"));
  }
}

TEST_F(Cases, WorkloadsThatAreRecordedInTurnsAreApartToo) {
  for (int i = 0; i < 3; ++i) {
    record({{4000}});
    record({{400, 4000}});
  }
  EXPECT_THAT(check(1, {{4000}, {320, 4000}}), HasSubstr("400 -> 320"));
}

TEST_F(Cases, ASizeThatChangedAndCameBackIsOneCase) {
  for (const Serving& other : {Serving{1000, 200, 87, 1000}, {1000, 175, 100, 1000}}) {
    const Serving usual{.requests = 1000};
    expect(0, "rm -rf b");
    int night = 0;
    for (const Serving& run : {usual, usual, other, other, usual}) {
      record({run}, fmt::format("--commit c{}", ++night));
      check(0, {usual});
    }
  }
}

TEST_F(Cases, FewRequestsMayDifferMoreAndStillBeRepeats) {
  record({{1000, 200, 100, 20}, {1001, 260, 120, 20}});
  EXPECT_THAT(expect(0, "tokgate baseline list --baseline b"), Not(HasSubstr("~")));
}

TEST_F(Cases, ASweepInSmallStepsIsNoChainOfRepeats) {
  for (const auto& [requests, step] : {std::pair(20, 1.5), {100, 1.25}}) {
    std::vector<Serving> sweep{{1000, 1024, 100, requests}};
    while (sweep.size() < 6) {
      const Serving& last = sweep.back();
      sweep.push_back({last.speed / step, static_cast<int>(last.prompt * step), 100, requests});
    }
    expect(0, "rm -rf b");
    record(sweep);
    check(0, sweep);
    sweep.back().speed *= 0.8;
    EXPECT_THAT(check(1, sweep), HasSubstr("prompt_tokens_per_request=~"));
  }
}

TEST_F(Cases, ANewWorkloadIsNewButAShortRepeatIsNot) {
  record({{}});
  EXPECT_THAT(check(0, {{}, {400, 4000}}), HasSubstr("1 new"));
  EXPECT_THAT(check(1, {{}, {1000, 200, 3}, {}}), HasSubstr("tokens_per_request 100 -> 3"));
}

TEST_F(Cases, OneWorkloadCanBeRetiredOrRenamed) {
  record({{4000}, {400, 4000}, {900, 900}});
  record({{4000, 201}, {400, 4010}, {900, 901}});
  expect(0, "tokgate baseline retire --baseline b --where 'prompt_tokens_per_request=~4000'");
  check(0, {{4000}, {900, 900}});
  check(1, {{3000}, {900, 900}});
  expect(
      0,
      "tokgate baseline rename --baseline b --where 'prompt_tokens_per_request=~900' --to model=n");
  EXPECT_THAT(check(1, {{4000}}), AllOf(HasSubstr("model=n"), HasSubstr("1 missing")));
}

TEST_F(Cases, APolicyMayPoolWorkloadsAfterAll) {
  write("tokgate.yaml",
        "version: 1\nextends: default\ndimensions: {drop: prompt_tokens_per_request}");
  save("run.json", {{4000}, {400, 4000}});
  EXPECT_THAT(expect(0, "tokgate show run.json"), Not(HasSubstr("~4000")));
}

TEST_F(Cases, SetUpsThatOnlyTheirPathsTellApartAreRefused) {
  expect(0, "mkdir -p runs/plain runs/spec");
  for (const char* other : {"runs/spec/r.json", "runs/plain/spec.json"}) {
    save("runs/plain/r.json", {{1000}});
    save(other, {{1800}});
    for (const char* command :
         {"record runs --baseline b", "check runs --no-baseline", "init runs"})
      EXPECT_THAT(expect(2, fmt::format("tokgate {}", command)), HasSubstr("--files cases"));
    expect(0, "tokgate check runs --no-baseline --files repeats");
    save(other, {{1050}});
    expect(0, fmt::format("tokgate check runs --no-baseline && rm {}", other));
  }
}

TEST_F(Cases, OlderRunsDoNotOutvoteTheNewest) {
  record({{}});
  std::vector<Serving> runs(19);
  runs.push_back({600});
  EXPECT_THAT(check(1, runs), HasSubstr("newest of 20 runs"));
  std::swap(runs.front(), runs.back());
  check(0, runs);
  for (const char* key : {"date", "build_number"}) {
    for (Serving& one : runs) one.environment = fmt::format(R"("{}": "2025")", key);
    runs.front().environment = fmt::format(R"("{}": "2026")", key);
    check(1, runs);
    expect(0, "mkdir -p runs");
    for (std::size_t i = 0; i < runs.size(); ++i) save(fmt::format("runs/{}.json", i), {runs[i]});
    expect(1, "tokgate check runs --baseline b");
  }
}

TEST_F(Cases, OlderRunsDoNotHideAMetricThatTheNewestLacks) {
  const Serving whole{.more = metric("ttft_ms.mean", 50)};
  record({whole});
  EXPECT_THAT(check(1, {whole, whole, {}}), HasSubstr("the newest run didn't measure it"));
  check(0, {{}, whole, whole});
  record({whole, {}});
  check(0, {whole, {}});
  std::vector<Serving> many(1100, whole);
  many.emplace_back();
  record(many);
  check(0, many);
}

TEST_F(Cases, OlderBuildsDoNotHideACaseThatTheNewestLacks) {
  const auto row = [](const char* test, int build) {
    return fmt::format(R"({{"dimensions": {{"test": "{}"}}, "environment": {{"build_number": "{}"}},
                           "metrics": {{"decode_tps": {{"value": 50}}}}}})",
                       test, build);
  };
  const auto save_rows = [&](const std::vector<std::string>& rows) {
    write("run.json", fmt::format(R"({{"schema": 1, "results": [{}]}})", fmt::join(rows, ",")));
  };
  const char* checking = "tokgate check run.json --baseline b";
  save_rows({row("a", 7), row("b", 7)});
  expect(0, "tokgate record run.json --baseline b && cp run.json old.json");
  save_rows({row("a", 7), row("b", 7), row("a", 8), row("b", 8)});
  expect(0, checking);
  // No case was run again, so these are two builds side by side.
  save_rows({row("a", 8), row("b", 7)});
  expect(0, checking);
  save_rows({row("a", 7), row("b", 7), row("a", 8)});
  EXPECT_THAT(expect(1, checking), HasSubstr("only from an older build"));
  expect(1, "tokgate compare old.json run.json");
  expect(0, "tokgate compare run.json run.json");
  expect(0, "tokgate record run.json --baseline b");
  expect(0, checking);
}

TEST_F(Cases, HalfOrDoubleTheWorkFailsUntilItIsAccepted) {
  const std::string none_failed = metric("requests_failed", 0);
  for (const Serving& other :
       {Serving{1000, 100}, Serving{1000, 400}, Serving{1000, 200, 50}, Serving{1000, 200, 200},
        Serving{1000, 200, 100, 200}, Serving{1000, 200, 100, 800}}) {
    Serving changed = other;
    changed.more = none_failed;
    expect(0, "rm -rf b");
    record({{.more = none_failed}});
    for (int night = 0; night < 3; ++night) {
      EXPECT_THAT(check(1, {changed}), HasSubstr("different work"));
      record({changed});
    }
    record({changed}, "--accept why");
    check(0, {changed});
  }
}

TEST_F(Cases, FewerSuccessesFailWhereNoFailuresArePrinted) {
  record({{}});
  check(1, {{.requests = 380}});
  record({{.more = metric("requests_failed", 0)}}, "--accept 'counts failures'");
  check(0, {{.requests = 380, .more = metric("requests_failed", 0)}});
}

TEST_F(Cases, AnyRiseOfFailuresFailsWhereNoSuccessesAreCounted) {
  for (const int failed : {0, 1})
    write(
        fmt::format("{}.json", failed),
        fmt::format(
            R"({{"schema": 1, "results": [{{"dimensions": {{"model": "m"}}, "metrics": {{"output_tps": {{"value": 9}}{}}}}}]}})",
            metric("requests_failed", failed)));
  expect(1, "tokgate compare 0.json 1.json");
  expect(0, "tokgate compare 1.json 0.json");
}

TEST_F(Cases, TheDefaultRulesGateWhatRatesDoNotShow) {
  for (const auto& [name, before, tolerated, failing] :
       {std::tuple("ttft_ms.p99", 200.0, 600.0, 800.0),
        {"overhead_ratio", 0.01, 0.05, 1.0},
        {"cache_hit_rate", 0.7, 0.6, 0.0},
        {"accept_length", 3.0, 2.9, 2.5}}) {
    expect(0, "rm -rf b");
    record({{.more = metric(name, before)}});
    check(0, {{.more = metric(name, tolerated)}});
    EXPECT_THAT(check(1, {{.more = metric(name, failing)}}), HasSubstr(name));
  }
}

TEST_F(Cases, RecordSaysWhenItStoresARegression) {
  record({{}});
  save("run.json", {{700}});
  EXPECT_THAT(expect(0, "tokgate record run.json --baseline b"),
              AllOf(HasSubstr("stores a regression"), HasSubstr("output_tps 1000 -> 700")));
  EXPECT_THAT(expect(0, "tokgate record run.json --baseline b --accept why"),
              HasSubstr("That accepts:"));
  EXPECT_THAT(expect(0, "tokgate record run.json --baseline b"), Not(HasSubstr("output_tps")));
}

TEST_F(Cases, AGainOnOtherWorkIsNoImprovement) {
  record({{}});
  EXPECT_THAT(check(0, {{1200}}), HasSubstr("improved"));
  EXPECT_THAT(check(0, {{1200, 260}}), Not(HasSubstr("improved")));
}

TEST_F(Cases, ALostMetricIsMissingUntilThatIsAccepted) {
  record({{.more = metric("ttft_ms.mean", 80)}});
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(check(1, {{}}), AllOf(HasSubstr("ttft_ms.mean was 80"), HasSubstr("--accept")));
    record({{1000.0 + i}});
  }
  record({{}}, "--accept 'not streamed'");
  check(0, {{}});
}

class Table : public ProgramTest {
 protected:
  /// Each row as its model, ngl, fa, test and speed.
  using Row = std::tuple<const char*, int, int, const char*, int>;

  void save(const std::vector<Row>& rows, const std::string& above = "") const {
    std::string text = above +
                       "| model | size | params | backend | ngl | fa | test | t/s |\n"
                       "|---|---|---|---|---|---|---|---|\n";
    for (const auto& [model, ngl, fa, test, speed] : rows)
      text += fmt::format("| {} | 1 GiB | 1 B | CUDA | {} | {} | {} | {}.00 ± 0.10 |\n", model, ngl,
                          fa, test, speed);
    write("run.md", text);
  }
  void record(const std::vector<Row>& rows, const std::string& above = "",
              const std::string& flags = "") const {
    save(rows, above);
    expect(0, "tokgate record run.md --baseline b " + flags);
  }
  std::string check(int code, const std::vector<Row>& rows, const std::string& above = "") const {
    save(rows, above);
    return unwrapped(expect(code, "tokgate check run.md --baseline b"));
  }
};

TEST_F(Table, AnEngineSettingThatMovedIsComparedAndShown) {
  record({{"m", 99, 0, "tg8", 50}, {"m", 99, 1, "tg8", 80}});
  EXPECT_THAT(check(1, {{"m", -1, 0, "tg8", 50}, {"m", -1, 1, "tg8", 40}}),
              AllOf(HasSubstr("1 failed, 1 passed"), HasSubstr("ngl from '99' to '-1'"),
                    HasSubstr("80 -> 40")));
  record({{"m", -1, 0, "tg8", 50}, {"m", -1, 1, "tg8", 81}});
  EXPECT_THAT(check(0, {{"m", -1, 0, "tg8", 50}, {"m", -1, 1, "tg8", 80}}), HasSubstr("2 passed"));
  expect(0, "tokgate baseline retire --baseline b --where fa=0");
  check(0, {{"m", -1, 1, "tg8", 80}});
}

TEST_F(Table, SoIsOneOnTheCommandLine) {
  record({{"m", 99, 0, "tg8", 50}}, "$ GGML_A=0 llama-bench -m m.gguf -fa 0\n");
  EXPECT_THAT(
      check(1, {{"m", 99, 1, "tg8", 25}}, "$ GGML_A=1 llama-bench -m m.gguf -fa 1 --no-host 1\n"),
      HasSubstr("50 -> 25"));
  EXPECT_THAT(check(1, {{"m", 99, 0, "tg8", 50}}, "$ GGML_A=0 llama-bench -m n.gguf -fa 0\n"),
              HasSubstr("1 missing, 1 new"));
}

TEST_F(Table, NothingIsPairedAcrossAModelATestALabelOrARival) {
  record({{"m", 99, 0, "tg8", 50}}, "## A\n");
  for (const auto& [row, title] : {std::pair(Row{"n", -1, 0, "tg8", 50}, "## A\n"),
                                   {{"m", -1, 0, "tg16", 50}, "## A\n"},
                                   {{"m", -1, 0, "tg8", 50}, "## B\n"}})
    EXPECT_THAT(check(1, {row}, title), HasSubstr("1 missing, 1 new"));
  EXPECT_THAT(check(1, {{"m", 10, 0, "tg8", 50}, {"m", 20, 0, "tg8", 50}}, "## A\n"),
              HasSubstr("1 missing, 2 new"));
}

TEST_F(Table, SettingsThatShardsRecordForOneCommitAreRivals) {
  record({{"m", 99, 0, "tg8", 50}}, "", "--commit c1");
  record({{"m", 99, 1, "tg8", 80}}, "", "--commit c1");
  EXPECT_THAT(check(1, {{"m", 99, 1, "tg8", 80}}), HasSubstr("1 missing"));
}

TEST_F(Table, SoAreSettingsThatAlternateUnderEverNewBuilds) {
  for (int night = 0; night < 6; ++night) {
    const int fa = night % 2;
    save({{"m", 99, fa, "tg8", 50 + (30 * fa)}});
    expect(0, fmt::format(R"((cat run.md; printf '\nbuild: abcdef{0} (500{0})\n') | )"
                          "tokgate record - --baseline b --commit c{0}",
                          night));
  }
  EXPECT_THAT(check(1, {{"m", 99, 1, "tg8", 60}}), HasSubstr("80 -> 60"));
  EXPECT_THAT(check(1, {{"m", 99, 0, "tg8", 50}}), HasSubstr("1 missing, 1 passed"));
}

TEST_F(Table, ACaseFromOtherHardwareIsNotCoveredByAnotherCase) {
  const auto on = [](const std::string& gpu) {
    return "ggml_cuda_init: found 1 CUDA devices:\n  Device 0: " + gpu +
           ", compute capability 8.9, VMM: yes\n";
  };
  record({{"m", 99, 0, "tg8", 50}}, on("Card A"));
  record({{"n", 99, 0, "tg8", 50}}, on("Card B"));
  EXPECT_THAT(check(2, {{"m", 99, 0, "tg8", 5}, {"n", 99, 0, "tg8", 50}}, on("Card B")),
              HasSubstr("only from other hardware"));
  check(0, {{"o", 99, 0, "tg8", 5}, {"n", 99, 0, "tg8", 50}}, on("Card B"));
}

TEST_F(Table, ACaseThatNoShardSelectsIsMissing) {
  record({{"a", 9, 0, "tg8", 50},
          {"b", 9, 0, "tg8", 50},
          {"c", 9, 0, "tg8", 50},
          {"d", 9, 0, "tg16", 50}});
  for (const char* model : {"a", "b", "c"})
    expect(0, fmt::format("tokgate check run.md --baseline b --where test=tg8 --where model={0} "
                          "--report json={0}.json",
                          model));
  EXPECT_THAT(expect(1, "tokgate report a.json b.json --expect 2"),
              AllOf(HasSubstr("1 missing"), HasSubstr("model=c")));
  expect(0, "tokgate report a.json b.json c.json --expect 3");
  expect(0, "tokgate report a.json --expect 1");
}

TEST_F(Table, ShardsMayBeSplitBySetAndSpellTheirBaselineAnyWay) {
  save({{"m", 9, 0, "tg8", 50}});
  for (const char* part : {"a", "b", "c"})
    expect(0, fmt::format("tokgate record run.md --baseline b --set part={}", part));
  for (const auto& [part, folder] : {std::pair("a", "b"), {"b", "./b"}, {"c", "b/"}})
    expect(0,
           fmt::format("tokgate check run.md --baseline {1} --set part={0} --report json={0}.json",
                       part, folder));
  EXPECT_THAT(expect(1, "tokgate report a.json b.json --expect 2"),
              AllOf(HasSubstr("1 missing"), HasSubstr("part=c")));
  expect(0, "tokgate report a.json b.json c.json --expect 3");
  expect(0, "tokgate report a.json --expect 1");
}

TEST_F(Table, ShardsMayHaveTheirCheckoutsInDifferentPlaces) {
  record({{"a", 9, 0, "tg8", 50}, {"b", 9, 0, "tg8", 50}, {"c", 9, 0, "tg8", 50}});
  for (const char* model : {"a", "b", "c"})
    expect(0, fmt::format("git init -q runner-{0} && cp -r b runner-{0} && cd runner-{0} && "
                          "tokgate check ../run.md --baseline \"$PWD/b\" --where model={0} "
                          "--report json=../{0}.json",
                          model));
  EXPECT_THAT(expect(1, "tokgate report a.json b.json --expect 2"),
              AllOf(HasSubstr("1 missing"), HasSubstr("model=c")));
  expect(0, "tokgate report a.json b.json c.json --expect 3");
}

TEST_F(Table, ASweepIsDrawnWhetherOrNotItsCommandLinesAreShown) {
  for (const std::vector<std::string>& extras :
       {std::vector<std::string>{""}, {"--x a ", "--x b "}}) {
    std::string log;
    for (const std::string& extra : extras) {
      for (const int ngl : {10, 20, 30}) {
        save({{"m", ngl, 0, "tg8", ngl}},
             fmt::format("$ llama-bench -m m.gguf {}-ngl {}\n", extra, ngl));
        log += read("run.md") + "\n";
      }
    }
    write("sweep.md", log);
    EXPECT_THAT(expect(0, "tokgate show sweep.md --report html"),
                AllOf(HasSubstr("<figure"), HasSubstr(">ngl<")));
  }
}

TEST_F(Table, ATighterWarningAddsToTheFailingLimit) {
  record({{"m", 99, 0, "tg8", 100}});
  for (const char* limit : {"2%", "{absolute: 2}"}) {
    write("tokgate.yaml", fmt::format("version: 1\nextends: default\nrules: [{{metric: decode_tps, "
                                      "max_drop: {}, severity: warn}}]",
                                      limit));
    EXPECT_THAT(check(0, {{"m", 99, 0, "tg8", 97}}), HasSubstr("1 warned"));
    check(1, {{"m", 99, 0, "tg8", 94}});
  }
}

}  // namespace
}  // namespace tokgate::test::cases_test
