// Real llama.cpp programs, from PATH: what they print is read, recorded and matched on a second
// run.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "real/tiny_model.hpp"
#include "support/reading.hpp"
#include "support/shell.hpp"

namespace tokgate::test::llama_cpp_test {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::SizeIs;

class RealLlamaCpp : public testing::Test {
 protected:
  RealLlamaCpp() {
    shell_.write("tiny.gguf", tiny_model());
    // Speed is not under test, so no figure can break this rule: it only has to find its baseline.
    shell_.write("tokgate.yaml",
                 "version: 1\nrules:\n  - {name: paired, metric: ['*_tps', perplexity], max_drop: "
                 "{absolute: 1e12}}\n");
  }

  /// Runs a command that must succeed, and saves both of its streams. llama.cpp's logger thread
  /// now and then loses its last lines at exit, so it is run again if `ending` isn't there.
  void save(const std::string& command, const std::string& file,
            const std::string& ending = "") const {
    for (int attempt = 0; attempt < 5; ++attempt) {
      ASSERT_EQ(shell_.run(fmt::format("{} >{} 2>&1", command, file)).code, 0) << shell_.read(file);
      if (shell_.read(file).find(ending) != std::string::npos) return;
    }
    FAIL() << "it never printed " << ending << "\n" << shell_.read(file);
  }

  void serve(const std::string& arguments) const {
    save(SOURCE_DIR "/tests/real/serve.sh " + arguments, "serve.out");
  }

  Reading reading(const std::string& file) const { return read(shell_.read(file)); }

  void expect_match(const std::string& recorded, const std::string& run) const {
    const Outcome outcome =
        shell_.run(fmt::format("rm -rf base && tokgate record {} --baseline base >&2 && tokgate "
                               "check {} --baseline base --report json",
                               recorded, run));
    EXPECT_EQ(outcome.code, 0) << recorded << " with " << run << "\n" << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("\"paired\""),
                                            testing::Not(HasSubstr("\"status\": \"new\""))));
    EXPECT_EQ(shell_.run("grep -r not-to-be-kept base").code, 1);
  }

  Shell shell_;
};

// One thread, since several would spin while other tests have the cores.
const std::string bench = "llama-bench -m tiny.gguf -t 1 -p 32 -n 8 -r 2";
constexpr std::array outputs{"md", "csv", "json", "jsonl", "sql"};

TEST_F(RealLlamaCpp, BenchMatchesAcrossItsFiveOutputs) {
  for (const char* output : outputs) {
    for (const char* run : {"first", "second"})
      save(fmt::format("{} -pg 16,4 -d 0,16 -ub 16,32 -o {}", bench, output),
           fmt::format("{}.{}", run, output));
    const Reading first = reading(fmt::format("first.{}", output));
    for (const char* metric : {"prefill_tps", "decode_tps", "mixed_tps"})
      EXPECT_THAT(means(first, metric), SizeIs(4)) << output;
    EXPECT_THAT(warnings(first), testing::IsEmpty()) << output;
  }
  for (const char* recorded : outputs) {
    for (const char* run : outputs)
      expect_match(fmt::format("first.{}", recorded), fmt::format("second.{}", run));
  }
}

TEST_F(RealLlamaCpp, AbPairsItsRounds) {
  const Outcome outcome =
      shell_.run(fmt::format("tokgate ab --base '{0}' --new '{0} -o json' --verbose", bench));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("2 passed"), HasSubstr("6 paired rounds")));
}

TEST_F(RealLlamaCpp, BenchInTwoOutputsAtOnceCountsOnce) {
  for (const std::string_view output : outputs) {
    for (const std::string_view error : outputs) {
      if (output == error) continue;
      save(fmt::format("{} -o {} -oe {}", bench, output, error), "both");
      const Reading both = reading("both");
      EXPECT_THAT(both.results, SizeIs(2)) << shell_.read("both");
      EXPECT_THAT(warnings(both), testing::IsEmpty()) << shell_.read("both");
    }
  }
}

TEST_F(RealLlamaCpp, BenchThatCannotLoadItsModelNeverPasses) {
  for (const std::string_view output : outputs) {
    const std::string command = fmt::format(
        "llama-bench -m absent.gguf -o {} 2>&1 | tokgate check - --no-baseline", output);
    // A table's header names the tool, whose run is then invalid. JSON has none.
    EXPECT_EQ(shell_.run(command).code, output.starts_with("json") ? 2 : 1) << output;
  }
}

TEST_F(RealLlamaCpp, BatchedBenchMatchesAcrossItsOutputs) {
  const std::string batched = "llama-batched-bench -m tiny.gguf -c 512 -npp 32 -ntg 8 -npl 1,2";
  for (const char* file : {"first.md", "second.md"}) save(batched, file, "|     80 |");
  save(batched + " --output-format jsonl", "second.jsonl", R"("n_kv": 80)");
  EXPECT_THAT(dimension(reading("first.md"), "batch"), testing::ElementsAre("1", "2"));
  expect_match("first.md", "second.md");
  expect_match("first.md", "second.jsonl");
}

TEST_F(RealLlamaCpp, CompletionIsOneCaseWhateverItWrites) {
  for (const int seed : {1, 2}) {
    save(fmt::format("llama-completion -m tiny.gguf -p 'a prompt of enough bytes' -n 200 "
                     "--ignore-eos -no-cnv --seed {} "
                     "--grammar 'root ::= (\"\\n\\n## \" [a-z]{{3}})+'",
                     seed),
         fmt::format("{}.log", seed), "total time");
  }
  EXPECT_THAT(shell_.read("1.log"), HasSubstr("\n## "));
  EXPECT_THAT(means(reading("1.log"), "output_tokens"), testing::ElementsAre(199));
  EXPECT_EQ(reading("1.log").results.at(0).id, reading("2.log").results.at(0).id);
  expect_match("1.log", "2.log");
}

TEST_F(RealLlamaCpp, ChatIsOneCaseWhateverItWrites) {
  for (const int seed : {1, 2}) {
    save(fmt::format("llama-cli -m tiny.gguf -p hello -n 40 -st --seed {} --grammar 'root ::= \"## "
                     "\" [a-z]{{9}}'",
                     seed),
         fmt::format("{}.log", seed));
  }
  EXPECT_EQ(reading("1.log").results.at(0).id, reading("2.log").results.at(0).id);
  expect_match("1.log", "2.log");
}

TEST_F(RealLlamaCpp, PerplexityMatches) {
  const std::string perplexity =
      "seq 400 >text && llama-perplexity -m tiny.gguf -f text -c 128 --chunks 3";
  for (const char* file : {"1.log", "2.log"}) save(perplexity, file, "Final estimate");
  EXPECT_THAT(means(reading("1.log"), "perplexity"), testing::ElementsAre(testing::Gt(1)));
  expect_match("1.log", "2.log");
}

TEST_F(RealLlamaCpp, ServersLogAndRepliesAgreeAndMatch) {
  serve("first 20 30 40");
  serve("second 20 30 40");
  const Measurement logged = reading("first.log").results.at(0).metrics.at("decode_tps");
  const Measurement replied = reading("first.json").results.at(0).metrics.at("decode_tps");
  EXPECT_THAT(logged.samples, SizeIs(3));
  EXPECT_THAT(logged.samples, testing::Pointwise(testing::DoubleNear(0.011), replied.samples));
  expect_match("first.log", "second.log");
  expect_match("first.json", "second.json");
}

TEST_F(RealLlamaCpp, AServerOnDamagedWeightsIsInvalid) {
  serve("healthy 20 30 40 50");
  EXPECT_EQ(shell_.run("tokgate check healthy.json --no-baseline").code, 0);

  shell_.write("tiny.gguf", tiny_model(true));
  save(R"(SAMPLING='"temperature": 0' )" SOURCE_DIR "/tests/real/serve.sh damaged 20 30 40 50",
       "serve.out");
  EXPECT_THAT(means(reading("damaged.json"), "success_ratio"), Each(1));
  const Outcome outcome = shell_.run("tokgate check damaged.json --no-baseline");
  EXPECT_EQ(outcome.code, 1) << shell_.read("damaged.json");
  EXPECT_THAT(outcome.out, testing::ContainsRegex("INVALID +text_[a-z]+ in 4 of 4 answers"));
}

TEST_F(RealLlamaCpp, ARequestThatTheServerRefusesMakesTheRunInvalid) {
  serve("run 20 2000");
  for (const char* file : {"run.log", "run.json"}) {
    EXPECT_THAT(means(reading(file), "success_ratio"), testing::AllOf(SizeIs(1), Each(0.5)))
        << shell_.read(file);
    EXPECT_EQ(shell_.run(fmt::format("tokgate check {} --no-baseline", file)).code, 1);
  }
}

}  // namespace
}  // namespace tokgate::test::llama_cpp_test
