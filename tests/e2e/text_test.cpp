// Every run here has the same speed, so only what the model wrote can decide.
#include <map>

#include "e2e/program.hpp"
#include "support/answers.hpp"

namespace tokgate::test::text_test {
namespace {

std::string times(std::size_t count, std::string_view part) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

std::string filled(const std::string& text, std::string_view mark, std::string_view value) {
  return sdk::contains(text, mark) ? replaced(text, mark, value) : text;
}

std::string salad(std::size_t seed) {
  std::mt19937 random(static_cast<unsigned>(seed));
  constexpr std::array<unsigned, 4> scripts{'a', 0x430, 0x4e00, 0x5d0};
  std::string text;
  for (std::size_t i = 0; i < 200; ++i)
    text += fmt::format("\\u{:04x}", scripts.at(i / 4 % 4) + random() % 24);
  return text;
}

Texts with_every(std::size_t step, Texts texts, const std::string& text) {
  for (std::size_t i = step - 1; i < texts.size(); i += step) texts[i] = text;
  return texts;
}

class Text : public ProgramTest {
 protected:
  std::string judge(int code, const Texts& texts, const std::string& options) const {
    write("run.json", vllm_record(texts));
    return unwrapped(expect(code, "tokgate check run.json " + options));
  }

  void record(const Texts& texts) {
    write("base.json", vllm_record(texts));
    expect(0, fmt::format("tokgate record base.json --baseline b --commit c{}", ++records_));
  }

 private:
  int records_ = 0;
};

TEST_F(Text, PlainGarbageIsInvalidWithNoBaseline) {
  Texts salads;
  for (std::size_t i = 0; i < 20; ++i) salads.push_back(salad(i));
  for (const auto& [metric, texts] :
       std::map<std::string, Texts>{{"text_blank", Texts(20, "")},
                                    {"text_nan", Texts(20, "Sure" + times(60, "!"))},
                                    {"text_stuck", Texts(20, times(40, "ab "))},
                                    {"text_salad", salads}}) {
    EXPECT_THAT(judge(1, texts, "--no-baseline"),
                AllOf(HasSubstr("INVALID " + metric + " in 20 of 20 answers"),
                      HasSubstr("The first is answer 1.")));
    expect(1, "tokgate record run.json --baseline b");
  }
  EXPECT_THAT(judge(1, with_every(5, prose(20), times(64, "G")), "--no-baseline"),
              AllOf(HasSubstr("4 of 20"), HasSubstr("The first is answer 5.")));
}

TEST_F(Text, UglyButHealthyTextPasses) {
  for (const std::string& text :
       {times(3, "東京のカフェで API を使って、データベースからユーザーの記録を取得します。"),
        times(3, "设 α 与 β 为方程 f(x) = 0 的两个根，则 α + β = -b/a，其中 θ 是夹角。"),
        std::string(R"(int main() {\n  for (int i = 0; i < n; ++i) sum += a[i];\n}\n)"),
        times(20, R"(\ufffd\ufffd item )")})
    judge(0, Texts(20, text), "--no-baseline");
  judge(0, with_every(2, prose(20), times(64, "-")), "--no-baseline");
}

TEST_F(Text, AClearRiseFailsAndAChanceOneDoesNot) {
  record(prose(100));
  for (const auto& [metric, text] :
       std::map<std::string, std::string>{{"text_empty", " "},
                                          {"text_looping", times(30, "and then ")},
                                          {"text_undecodable", times(20, R"(word \ufffd)")}}) {
    EXPECT_THAT(judge(1, with_every(4, prose(100), text), "--baseline b"),
                HasSubstr(metric + " in 25 of 100 answers (the base had 0 of 100)"));
    judge(0, with_every(25, prose(100), text), "--baseline b");
  }
}

TEST_F(Text, AShiftInRepetitionFailsEitherWay) {
  Texts repetitive = prose(40, 1, 20);
  for (std::string& text : repetitive) text = times(3, text.append(" "));
  write("a.json", vllm_record(prose(40)));
  write("b.json", vllm_record(repetitive));
  for (const std::string sides : {"a.json b.json", "b.json a.json"})
    EXPECT_THAT(unwrapped(expect(1, "tokgate compare " + sides)), HasSubstr("FAIL text_novelty"));
}

TEST_F(Text, NoFileHoldsAnAnswer) {
  record(Texts(20, "confidential " + prose(1).front()));
  judge(1, Texts(20, "confidential" + times(20, "!")),
        "--baseline b --report json=r/1 --report markdown=r/2 --report html=r/3 --report junit=r/4 "
        "--report csv=r/5 --report codequality=r/6 --report text=r/7 >out");
  expect(1, "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=r/8 tokgate check run.json --baseline b >r/9");
  expect(0, "grep -q text_nan r/1 r/8");
  expect(1, "grep -r -e confidential -e '!!!!' b r out");
}

TEST_F(Text, ARunWithoutTextNamesTheFlagAndAnOlderBaselineStillWorks) {
  write("bare.json", vllm_record(prose(20), "other"));
  EXPECT_THAT(expect(0, "tokgate check bare.json --no-baseline"), HasSubstr("--save-detailed"));
  expect(0, "tokgate record bare.json --baseline b");
  EXPECT_THAT(judge(0, prose(20), "--baseline b"),
              AllOf(testing::StartsWith("PASS"), Not(HasSubstr("--save-detailed"))));
  record(prose(20));
  EXPECT_THAT(expect(1, "tokgate check bare.json --baseline b"), HasSubstr("MISSING"));
}

TEST_F(Text, ChangedOutputWarnsAndAPolicyCanFailIt) {
  record(prose(40));
  record(prose(40));
  EXPECT_THAT(judge(0, with_every(10, prose(40), prose(1, 9).front()), "--baseline b"),
              testing::StartsWith("PASS"));
  EXPECT_THAT(judge(0, prose(40, 2), "--baseline b"), HasSubstr("WARN output_agreement"));
  write("tokgate.yaml",
        "version: 1\nrules: [{metric: output_agreement, max_drop: {absolute: 0.3}}]\n");
  judge(1, prose(40, 2), "--baseline b");
}

TEST_F(Text, SampledOutputCannotBeTold) {
  record(prose(40, 1));
  record(prose(40, 2));
  EXPECT_THAT(judge(0, prose(40, 3), "--baseline b"),
              AllOf(testing::StartsWith("PASS"), HasSubstr("cannot tell")));
}

TEST_F(Text, SameOutputDemandsEveryAnswer) {
  record(prose(300));
  judge(0, prose(300), "--baseline b --same-output");
  Texts changed = prose(300);
  changed[211].insert(100, "x");
  judge(1, changed, "--baseline b --same-output");
  EXPECT_THAT(unwrapped(expect(1, "tokgate compare base.json run.json --same-output")),
              AllOf(HasSubstr("1 of 300 answers differ"),
                    HasSubstr("answer 212, which parts after 100 characters")));
  expect(1, "tokgate ab --base 'cat base.json' --new 'cat run.json' --same-output");
  expect(0, "tokgate ab --base 'cat base.json' --new 'cat base.json' --same-output");
  expect(1, "tokgate run --command 'cat run.json' --baseline b --same-output");
  write("bare.json", vllm_record(prose(300), "other"));
  EXPECT_THAT(expect(2, "tokgate compare base.json bare.json --same-output"),
              HasSubstr("--save-detailed"));
}

TEST_F(Text, AbLearnsTheUsualDivergenceFromItsRounds) {
  write("a.json", vllm_record(prose(40, 1)));
  write("b.json", vllm_record(prose(40, 2)));
  EXPECT_THAT(unwrapped(expect(0, "tokgate ab --base 'cat a.json' --new 'cat b.json'")),
              HasSubstr("WARN output_agreement"));
}

TEST_F(Text, AnswersPairByTheirPrompt) {
  const auto save = [&](const char* name, const char* first, const char* second) {
    write(name,
          fmt::format(
              R"({{"schema": 1, "results": [{{"dimensions": {{"a": 1}}, )"
              R"("metrics": {{"decode_tps": {{"value": 9}}}}, "answers": [)"
              R"({{"prompt": "{0}", "text": "{0}!"}}, {{"prompt": "{1}", "text": "{1}!"}}]}}]}})",
              first, second));
  };
  save("a.json", "one", "two");
  save("b.json", "two", "one");
  expect(0, "tokgate compare a.json b.json --same-output");
}

TEST_F(Text, AFileTooLargeToHoldGivesTheSameCounts) {
  const std::string record = vllm_record(with_every(1000, prose(60'000), times(64, "!")));
  ASSERT_GT(record.size(), 17U << 20);
  write("line.json", record);
  write("lines.json", replaced(record, ", ", ",\n"));
  write("tokgate.yaml", "version: 1\nrules: [{metric: text_nan, max: 0}]\n");
  for (const std::string file : {"line.json", "lines.json"}) {
    EXPECT_THAT(unwrapped(expect(1, "tokgate check --no-baseline " + file)),
                AllOf(HasSubstr("60 of 60000 answers"), HasSubstr("The first is answer 1000.")));
  }
}

// In each, @ is the answer, < and > enclose what is there for each request, and # is its number.
struct Saved {
  const char* name;
  std::map<std::string, std::string> files;
};

std::ostream& operator<<(std::ostream& out, const Saved& saved) { return out << saved.name; }

const std::string timings =
    R"("timings": {"prompt_n": 64, "prompt_ms": 50, "predicted_n": 64, "predicted_ms": 800})";
const std::string ollama_end =
    R"("done": true, "eval_count": 64, "eval_duration": 800000000, "prompt_eval_count": 64, "prompt_eval_duration": 50000000})";

const std::vector<Saved> sources{
    {"LlamaServer",
     {{"r", R"(<{"content": "@", "stop": true, "model": "m", )" + timings + "}\n>"}}},
    {"LlamaServerStreamed",
     {{"r",
       R"(<data: {"id": "c#", "object": "chat.completion.chunk", "model": "m", "choices": [{"finish_reason": null, "delta": {"reasoning_content": "@"}}]}
data: {"id": "c#", "object": "chat.completion.chunk", "model": "m", "choices": [{"finish_reason": "stop", "delta": {}}], )" +
           timings + "}\n>"}}},
    {"LlamaServerToolCall",
     {{"r",
       R"(<{"id": "c#", "model": "m", "choices": [{"finish_reason": "tool_calls", "message": {"content": null, "tool_calls": [{"function": {"name": "f", "arguments": "@"}}]}}], )" +
           timings + "}\n>"}}},
    {"Ollama", {{"r", R"(<{"model": "m", "message": {"thinking": "@"}, )" + ollama_end + "\n>"}}},
    {"OllamaStreamed",
     {{"r", R"(<{"model": "m", "created_at": "2026-01-01", "response": "@", "done": false}
{"model": "m", "created_at": "2026-01-01", "response": "", )" +
                ollama_end + "\n>"}}},
    {"TabbyApi",
     {{"r",
       R"(<{"id": "c#", "model": "m", "choices": [{"finish_reason": "stop", "text": "@"}], "usage": {"completion_tokens": 64, "completion_tokens_per_sec": 80}}
>)"}}},
    {"MlxLm",
     {{"r",
       "<==========\n@\n==========\nPrompt: 64 tokens, 900.10 tokens-per-sec\nGeneration: 64 "
       "tokens, 80.25 tokens-per-sec\nPeak memory: 1.50 GB\n>"}}},
    {"KoboldCpp",
     {{"r",
       "<CtxLimit:128/4096, Amt:64/64, Init:0.00s, Process:0.10s (640.00T/s), Generate:0.80s "
       "(80.00T/s), Total:0.90s\nOutput: @\n\nInput: {}\n>"}}},
    {"GuideLlm",
     {{"r",
       R"({"benchmarks": [{"metrics": {"requests_per_second": {"successful": {"mean": 2}}}, "requests": {"successful": [<{"prompt": "p#", "output": "@", "output_tokens": 64}, >{}]}}]})"}}},
    {"Aiperf",
     {{"profile_export_aiperf.json",
       R"({"request_throughput": {"unit": "requests/sec", "avg": 2}, "request_count": {"unit": "requests", "avg": 8}})"},
      {"inputs.json", R"({"data": [{"session_id": "s", "payloads": [{"prompt": "p"}]}]})"},
      {"outputs.json",
       R"({"data": [<{"session_num": #, "turn_index": 0, "response_text": "@"}, >{}]})"}}},
    {"TrtllmBench",
     {{"report.json",
       R"({"performance": {"system_output_throughput_tok_s": 80}, "request_info": {"num_requests": 8}})"},
      {"output.json", R"({<"#": "@", >"99": "the end"})"}}},
    {"LmEval",
     {{"results_2026.json", R"({"results": {"quiz": {"acc,none": 0.5}}, "versions": {"quiz": 1}})"},
      {"samples_quiz_2026.jsonl",
       R"(<{"doc_id": #, "arguments": {"gen_args_0": {"arg_0": "p#", "arg_1": {"until": []}}}, "resps": [["@"]], "filter": "none"}
>)"}}},
    {"Yaml", {{"r", "<acme 80.5 tok/s, 64 tokens: @\n>"}}}};

class TextSource : public ProgramTest, public testing::WithParamInterface<Saved> {
 protected:
  std::string judge(int code, const Texts& texts) const {
    write("plugins/acme.yaml", R"(tokgate_format: 1
id: acme
metrics: [decode_tps]
answers: {text: reply, tokens: count}
lines: [{pattern: '^acme (?P<decode_tps>\S+) tok/s, (?P<count>\d+) tokens: (?P<reply>.*)'}]
)");
    for (const auto& [name, layout] : GetParam().files) {
      const std::size_t first = std::min(layout.find('<'), layout.size());
      const std::size_t last = std::min(layout.find('>'), layout.size());
      std::string content = layout.substr(0, first);
      const std::string each = first == last ? "" : layout.substr(first + 1, last - first - 1);
      for (std::size_t i = 0; i < texts.size(); ++i)
        content += filled(filled(each, "#", std::to_string(i)), "@", texts[i]);
      write("out/" + name, content + (first == last ? "" : layout.substr(last + 1)));
    }
    return unwrapped(
        expect(code, "tokgate check out --no-baseline --plugin-dir plugins --verbose"));
  }
};

TEST_P(TextSource, IsRead) {
  judge(0, prose(8));
  EXPECT_THAT(judge(1, Texts(8, times(64, "!"))), HasSubstr("text_nan in 8 of"));
}

INSTANTIATE_TEST_SUITE_P(Tools, TextSource, testing::ValuesIn(sources),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace tokgate::test::text_test
