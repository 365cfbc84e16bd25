// Which title and which command line a result gets.
#include "context/command_line.hpp"
#include "context/stable_fields.hpp"
#include "match/pooling.hpp"
#include "read/dispatcher.hpp"
#include "unit/common.hpp"

namespace tokgate::test::log_context_test {
namespace {

const std::string table = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 5.00 ± 0.10 |\n";
const std::string timings =
    "llama_print_timings:        load time =  50.00 ms\n"
    "llama_print_timings:        eval time = 100.00 ms / 10 runs ( 10.00 ms per token, 100.00 "
    "tokens per second)\n"
    "llama_print_timings:       total time = 150.00 ms\n";

const ToolWords& tools() { return formats().tools; }

std::string label_of(std::string_view title) { return stable_title(title, tools()); }

TEST(Titles, ComeInTheFormsThatPeopleWrite) {
  for (const char* title : {"## Flash on\n\n", "Flash on:\n", "Flash on\n\n```\n", "**Flash on**\n",
                            "=== Flash on ===\n", "Flash on\n--------\n",
                            "# Old\n## Flash on\nSome words on it.\n\nOutput:\n",
                            "Flash on\nggml_init: ready\n", "[Flash on]\n"}) {
    EXPECT_THAT(dimension(read(title + table), "label"), ElementsAre("Flash on")) << title;
  }
}

TEST(Titles, MayStartWithATagAfterABlankLine) {
  const Reading reading = read("baseline: fa off\n" + table + "sched: reserved 4 MiB\n" + table +
                               "\noffload: on\n" + table);
  EXPECT_THAT(dimension(reading, "label"),
              ElementsAre("baseline: fa off", "baseline: fa off", "offload: on"));
}

TEST(Titles, AreNoShellLinesAndHoldNoSecrets) {
  for (const char* line :
       {"python client.py --prompt 'my diary'\n", "./run.sh --fast\n", "curl -d x host\n",
        "me@box:~$ ls -l\n", "HEAD is now at 3c585b3 Fix rope\n"}) {
    EXPECT_THAT(dimension(read(line + table), "label"), ElementsAre("")) << line;
  }
  for (const char* title : {"client --api-key hunter2", "login --token=hunter2", "TOKEN=hunter2",
                            "Password: hunter2", "https://me:hunter2@h/m?sig=hunter2"}) {
    EXPECT_THAT(label_of(title), Not(HasSubstr("hunter2")));
  }
  EXPECT_EQ(label_of("hf_llama3_8b with --max-tokens 5"), "hf_llama3_8b with --max-tokens 5");
}

TEST(Titles, ThatAreNotRecognisedStillKeepRunsFromPoolingSilently) {
  const auto warned = [](const std::string& first, const std::string& second) {
    const Reading reading = read(first + table + "\n" + second + table);
    return !pooling_warnings(pool(reading.results), plugins().metrics).empty();
  };
  EXPECT_TRUE(warned("", "Now with flash attention.\n"));
  EXPECT_TRUE(warned("Large model\nQ8 cache\n", "Small model\nQ8 cache\n"));
  EXPECT_TRUE(warned("## build b4000\n", "## build b4100\n"));
  EXPECT_TRUE(warned("llama-bench -m a/m.gguf\n", "llama-bench -m b/m.gguf\n"));
  EXPECT_TRUE(warned("$ export GPUS=0\n", "$ export GPUS=0,1\n"));
  EXPECT_TRUE(warned("##[group]fa on\n", "##[group]fa off\n"));
  EXPECT_FALSE(warned("Two runs follow.\n", ""));
  EXPECT_FALSE(warned("llama-bench -m m.gguf\n", "llama-bench -m m.gguf\n"));
}

TEST(Titles, AreNotWhatProgramsPrint) {
  for (const char* noise : {"Warm-up is done.\n", "main: seed = 4\n", "[12:00:01] start\n",
                            "INFO go\n", "init: a\nRunning without TLS\n",
                            "Reading lists\nBuilding tree\n", " 50%|#####     | 1/2\n"}) {
    EXPECT_THAT(dimension(read(noise + table), "label"), ElementsAre("")) << noise;
  }
}

TEST(Titles, LoseWhatChangesFromRunToRun) {
  EXPECT_EQ(label_of("Nightly 2026-03-04 05:06:07"), "Nightly");
  EXPECT_EQ(label_of("Nightly (a1b2c3d), fa on"), "Nightly, fa on");
  EXPECT_EQ(label_of("b4461 on Thu Mar  5 10:00:00 UTC 2026"), "on");
  for (const char* title : {"main@3c585b3", "main Dec 25, 2026", "main 12/25/2026", "main at 14:05",
                            "main in 12.3s", "main-b4000", "main [3c585b3]"}) {
    EXPECT_EQ(label_of(title), "main");
  }
  EXPECT_EQ(label_of("commit 1234567, 1048576 tokens"), "commit, 1048576 tokens");
  EXPECT_EQ(label_of("gpt-4o-2024-08-06 at 32768 tokens"), "gpt-4o-2024-08-06 at 32768 tokens");
}

TEST(Titles, KeepSettingsThatLookLikeDatesOrBuilds) {
  for (const char* title : {"Decode 32", "Marlin 4 bit", "Large Nov 2024", "load/b2048",
                            "b1536 ub512", "c16d4096", "split 3:1", "in 4 bit"}) {
    EXPECT_EQ(label_of(title), title);
  }
}

TEST(Titles, ThatRepeatUnderOtherHeadingsStayApart) {
  const Reading reading =
      read("# Small\n## Cold\n" + table + "# Large\n## Cold\n" + table + "## Warm\n" + table);
  EXPECT_THAT(dimension(reading, "section"), ElementsAre("Small", "Large", ""));
  EXPECT_THAT(dimension(read("# A\n## GPU\n### Cold\n" + table + "# B\n## GPU\n### Cold\n" + table),
                        "section"),
              ElementsAre("A / GPU", "B / GPU"));
}

TEST(Titles, AreNeverTheModelsText) {
  const std::string loading =
      "llama_model_loader: loaded meta data with 9 key-value pairs and 9 tensors from m.gguf "
      "(version 3)\n";
  for (const char* reply : {"Paris\n", "# Paris\nIt is the capital.\n",
                            "It goes so.\n\n## Step two\n", "First this.\n\nThe steps are:\n"}) {
    const std::string run = reply + timings;
    EXPECT_THAT(dimension(read(run), "label"), ElementsAre("")) << reply;
    for (const std::string& start :
         {"# Mine\n" + loading, std::string("# Mine\nllama-cli -m m.gguf\n")}) {
      EXPECT_THAT(dimension(read(start + run), "label"), ElementsAre("Mine")) << start << reply;
    }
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

TEST(Commands, EndAtTheNextShellLineOnceTheyHaveAResult) {
  const Reading reading =
      read("$ llama-bench -t 1 >out\n$ cat out\n" + table + "$ make -j && ./llama-bench -t 2\n" +
           table + "$ ./other.sh\n" + table);
  EXPECT_THAT(dimension(reading, "args"), ElementsAre("-t 1", "-t 2", ""));
}

TEST(Commands, ComeFromAGitHubStepOfOneCommand) {
  const auto step = [](const std::string& script) {
    return "##[group]Run x\n" + script + "shell: /bin/bash -e {0}\n##[endgroup]\n" + table;
  };
  const Reading reading =
      read(step("./llama-bench \\\n -t 1\n") + step("./llama-bench -t 2\n./llama-bench -t 3\n"));
  EXPECT_THAT(dimension(reading, "args"), ElementsAre("-t 1", ""));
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
  const auto command = parse_command(text, tools());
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

TEST(Commands, DoNotEndAtAQuotedSign) {
  for (const std::string sign : {"'###'", "'>'", "'|'", "';'"})
    EXPECT_EQ(args_of("llama-cli -r " + sign + " -ctk f16 >'a.log'"), "|-r " + sign + " -ctk f16");
}

TEST(Commands, KeepSettingsThatOnlySoundIncidental) {
  for (const std::string args :
       {"--no-host 1", "--no-host -t 4", "--pin-host off", "--output 128", "-u 16", "--target cuda",
        "--max-token 64", "--model-url m.gguf", "--fixed-seed on", "--build release"})
    EXPECT_EQ(args_of("llama-bench " + args), "|" + args);
  for (const std::string variable :
       {"DISABLE_COMPILE_CACHE=1", "KV_CACHE=fp8", "CUDA_NO_HOST=1", "FAST_PATH=0", "TRANSPORT=ucx",
        "MAX_LOGPROBS=20", "TOPOLOGY=ring", "MODEL_PATH=m.gguf", "TOKEN_BUDGET=4096"})
    EXPECT_EQ(args_of(variable + " llama-bench -t 4"), variable + "|-t 4");
}

TEST(Commands, LoseWhatDiffersAtEveryLaunch) {
  EXPECT_EQ(args_of("SEED=3 PYTHONHASHSEED=0 BUILD_NUMBER=71 CI_JOB_ID=9 MASTER_PORT=29500 "
                    "HF_CACHE=/c LD_LIBRARY_PATH=lib APP_LOG_LEVEL=2 llama-bench --seed 1 -t 4 "
                    "--random-seed=-1 --dist-init-port 5000 --rpc-host h --build-id 7 --target "
                    "http://h:80 --with a=1,seed=2 --server 10.0.0.1:8001 -m pebble:2507"),
            "|-t 4 --with a=1 --server 10.0.0.1 -m pebble:2507");
  const Reading seeds =
      read("llama-bench -t 4 --seed 1\n" + table + "llama-bench -t 4 --seed 2\n" + table);
  EXPECT_THAT(dimension(seeds, "args"), ElementsAre("-t 4", "-t 4"));
  EXPECT_THAT(pooling_warnings(pool(seeds.results), plugins().metrics), IsEmpty());
}

TEST(Commands, LoseSecretsAndPrompts) {
  const std::string args = args_of(
      "HF_TOKEN=abc MY_API_KEY=def PGPASSWORD=ghi GH_PAT=jkl MYTOKEN=mno GGML_X=1 llama-bench "
      "--api-key one --hf-token=two -x "
      "sk-abcdef1234567890abcd --max-tokens 5 -p 'my diary'");
  EXPECT_THAT(args,
              testing::MatchesRegex(R"(GGML_X=1\|-x \*\*\* --max-tokens 5 -p <text:[0-9a-f]+>)"));
  EXPECT_NE(args_of("llama-bench -p 'my diary'"), args_of("llama-bench -p 'your diary'"));
  EXPECT_THAT(args_of(R"(llama-bench -mu https://h/m.gguf?token=one --body '{"user":"two"}')"),
              AllOf(Not(HasSubstr("one")), Not(HasSubstr("two"))));
  EXPECT_EQ(args_of("llama-bench -p 512,1024"), "|-p 512,1024");
}

}  // namespace
}  // namespace tokgate::test::log_context_test
