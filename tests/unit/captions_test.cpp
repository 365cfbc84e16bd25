// Which title and which command line a result gets.
#include "host/command_line.hpp"
#include "host/scrub.hpp"
#include "unit/common.hpp"

namespace tokgate::test {
namespace {

const std::string table = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 5.00 ± 0.10 |\n";
const std::string timings =
    "llama_print_timings:        load time =  50.00 ms\n"
    "llama_print_timings:        eval time = 100.00 ms / 10 runs ( 10.00 ms per token, 100.00 "
    "tokens per second)\n"
    "llama_print_timings:       total time = 150.00 ms\n";

TEST(Titles, ComeInTheFormsThatPeopleWrite) {
  for (const char* title :
       {"## Flash on\n\n", "Flash on:\n", "Flash on\n\n```\n", "**Flash on**\n",
        "=== Flash on ===\n", "Flash on\n--------\n",
        "# Old\n## Flash on\nSome words on it.\n\nOutput:\n", "Flash on\nggml_init: ready\n"}) {
    EXPECT_THAT(dimension(read(title + table), "label"), ElementsAre("Flash on")) << title;
  }
}

TEST(Titles, AreNotWhatProgramsPrint) {
  for (const char* noise : {"Warm-up is done.\n", "main: seed = 4\n", "[12:00:01] start\n",
                            "INFO go\n", "init: a\nRunning without TLS\n",
                            "Reading lists\nBuilding tree\n", " 50%|#####     | 1/2\n"}) {
    EXPECT_THAT(dimension(read(noise + table), "label"), ElementsAre("")) << noise;
  }
}

TEST(Titles, LoseWhatChangesFromRunToRun) {
  EXPECT_EQ(stable_title("Nightly 2026-03-04 05:06:07"), "Nightly");
  EXPECT_EQ(stable_title("Nightly (a1b2c3d), fa on"), "Nightly, fa on");
  EXPECT_EQ(stable_title("b4461 on Thu Mar  5 10:00:00 UTC 2026"), "on");
  EXPECT_EQ(stable_title("gpt-4o-2024-08-06 at 32768 tokens"), "gpt-4o-2024-08-06 at 32768 tokens");
}

TEST(Titles, ThatRepeatUnderOtherHeadingsStayApart) {
  const Reading reading =
      read("# Small\n## Cold\n" + table + "# Large\n## Cold\n" + table + "## Warm\n" + table);
  EXPECT_THAT(dimension(reading, "section"), ElementsAre("Small", "Large", ""));
}

TEST(Titles, AreNeverTheModelsText) {
  const std::string loading =
      "llama_model_loader: loaded meta data with 9 key-value pairs and 9 tensors from m.gguf "
      "(version 3)\n";
  for (const char* reply : {"Paris\n", "# Paris\nIt is the capital.\n",
                            "It goes so.\n\n## Step two\n", "First this.\n\nThe steps are:\n"}) {
    EXPECT_THAT(dimension(read(reply + timings), "label"), ElementsAre("")) << reply;
    EXPECT_THAT(dimension(read("# Mine\n" + loading + reply + timings), "label"),
                ElementsAre("Mine"))
        << reply;
    EXPECT_THAT(dimension(read("# Mine\nllama-cli -m m.gguf\n" + (reply + timings)), "label"),
                ElementsAre("Mine"))
        << reply;
  }
}

TEST(Titles, AreNeverAPromptThatAServerPrints) {
  const auto request = [](const std::string& prompt) {
    return "slot launch_slot_: id 0 | task 1 | processing task\nprompt:\n" + prompt +
           "\n       eval time = 100.00 ms / 10 tokens ( 10.00 ms per token, 100.00 tokens per "
           "second)\n      total time = 100.00 ms / 10 tokens\n";
  };
  const Reading reading = read(request("# Task") + "statistics: 4 calls\n" + request("Do this:") +
                               "## Second try\n" + request("# Other"));
  EXPECT_THAT(dimension(reading, "label"), ElementsAre("", "Second try"));
}

TEST(MixedLogs, EachToolKeepsItsOwnTitleCommandAndStartUp) {
  const Reading reading = read(data("tuning.txt"));
  ASSERT_EQ(reading.results.size(), 8U);
  const Result& sweep = reading.results[4];
  const Result& prompt = reading.results[7];
  EXPECT_EQ(field(sweep.id.dimensions, "args"), "-m moe-q4.gguf -c 2048 -fa --threads 8");
  EXPECT_EQ(field(prompt.id.dimensions, "label"), "#4. A real prompt");
  EXPECT_THAT(sweep.environment, IsEmpty());
  EXPECT_THAT(prompt.environment, IsEmpty());
  EXPECT_THAT(warnings(reading), ElementsAre(says("46", "no result follows")));
}

TEST(Commands, TellEqualTablesApart) {
  const Reading reading = read("llama-bench -ot a=CPU\n" + table + "llama-bench -ot b=CPU\n" +
                               table + "# Next\n" + table);
  EXPECT_THAT(dimension(reading, "args"), ElementsAre("-ot a=CPU", "-ot b=CPU", ""));
}

TEST(Commands, OfAnotherToolAreNotAttached) {
  EXPECT_THAT(dimension(read("llama-server -m m.gguf\n" + table), "args"), ElementsAre(""));
}

TEST(Commands, MayStartWithVariablesOnTheirOwnLine) {
  const Reading reading = read("GGML_X=1 \\\n  llama-bench \\\n  -t 4\n" + table);
  EXPECT_THAT(dimension(reading, "env"), ElementsAre("GGML_X=1"));
  EXPECT_THAT(dimension(reading, "args"), ElementsAre("-t 4"));
}

std::string args_of(const std::string& text) {
  const std::vector<std::string> programs{"llama-bench", "sglang.bench_serving", "./main"};
  const auto command = parse_command(text, programs);
  return command ? command->env + "|" + command->args : "no command";
}

TEST(Commands, AreFoundBehindPromptsAndLaunchers) {
  for (const char* text :
       {"$ ./llama-bench -t 4", "+ /opt/bin/llama-bench -t 4",
        "me@box:~/src$ llama-bench -t 4 2>&1 | tee out", "./main -t 4",
        R"(PS C:\x> .\llama-bench.exe -t 4)", "numactl -N 0 llama-bench -t=4 > out",
        "python3 -m sglang.bench_serving -t 4", "./run-bench.sh -t 4", "`llama-bench -t 4`"}) {
    EXPECT_EQ(args_of(text), "|-t 4") << text;
  }
  for (const char* text : {"llama-bench is fast", "I ran llama-bench -t 4 twice", "main -t 4",
                           "cmake --build . --target llama-bench -j 4"}) {
    EXPECT_EQ(args_of(text), "no command") << text;
  }
}

TEST(Commands, LoseFoldersAddressesAndOutputFlags) {
  EXPECT_EQ(
      args_of(
          R"(llama-bench -m /a/b/m.gguf,C:\c\n.gguf -o json --port 81 --host h --output-len 9 -ts 1/1 -ngl -1 --model org/name -v)"),
      "|-m m.gguf,n.gguf --output-len 9 -ts 1/1 -ngl -1 --model org/name");
}

TEST(Commands, LoseSecretsAndPrompts) {
  const std::string args = args_of(
      "HF_TOKEN=abc MY_API_KEY=def GGML_X=1 llama-bench --api-key one --hf-token=two -x "
      "sk-abcdef123 --max-tokens 5 -p 'my diary'");
  EXPECT_THAT(args,
              testing::MatchesRegex(R"(GGML_X=1\|-x \*\*\* --max-tokens 5 -p <text:[0-9a-f]+>)"));
  EXPECT_NE(args_of("llama-bench -p 'my diary'"), args_of("llama-bench -p 'your diary'"));
  EXPECT_EQ(args_of("llama-bench -p 512,1024"), "|-p 512,1024");
}

}  // namespace
}  // namespace tokgate::test
