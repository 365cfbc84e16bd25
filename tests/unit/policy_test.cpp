#include <filesystem>

#include "disk/folder.hpp"
#include "policy/dimensions.hpp"
#include "policy/limits.hpp"
#include "policy/load.hpp"
#include "unit/common.hpp"

namespace tokgate::test::policy_test {
namespace {

std::string with_rules(const std::string& rules, const std::string& head = "") {
  return "version: 1\n" + head + "rules:\n" + rules;
}

// Each as "rule: limit".
std::vector<std::string> limits(const Policy& policy, const std::string& metric,
                                const Fields& dimensions = {}) {
  std::vector<std::string> texts;
  for (const AppliedLimit& applied : limits_for(rules_naming(policy, metric), {"f", dimensions},
                                                info_of(plugins().metrics, metric).better)) {
    texts.push_back(applied.rule->name + ": " + to_text(applied.limit));
  }
  return texts;
}

TEST(Policy, EveryShippedOneLoadsAndKeepsValidity) {
  const std::vector<std::string> files = list_files(POLICY_DIR, Depth::flat);
  ASSERT_GE(files.size(), 5U);
  for (const std::string& file : files) {
    const Policy shipped = load_policy(std::filesystem::path(file).stem(), POLICY_DIR);
    EXPECT_EQ(error_of([&] { check_metrics(shipped, plugins().metrics); }), "") << file;
    EXPECT_THAT(limits(shipped, "retokenized_ratio"), Contains("text-came-back: min 0.4")) << file;
  }
}

TEST(Policy, ExtendsValidityUnlessItSaysOtherwise) {
  EXPECT_THAT(limits(policy("version: 1"), "success_ratio"),
              ElementsAre("requests-succeeded: min 0.99"));
  EXPECT_THAT(limits(policy("version: 1"), "decode_tps"), IsEmpty());
  EXPECT_THAT(policy("version: 1\nextends: none").rules, IsEmpty());
}

TEST(Policy, PathsAreRelativeToTheFileThatHoldsThem) {
  const Scratch scratch;
  scratch.write("team/base.yaml", "version: 1\nbaseline: ../runs\non_missing: warn\n");
  const Policy child = load_policy(
      scratch.write("team/gpu/a.yaml", "version: 1\nextends: ../base.yaml\n"), POLICY_DIR);
  EXPECT_EQ(child.baseline, scratch.path("runs"));
  EXPECT_EQ(child.on_missing, Reaction::warn);
  scratch.write("team/base.yaml", "version: 1\nextends: gpu/a.yaml\n");
  EXPECT_THAT(error_of([&] { load_policy(scratch.path("team/gpu/a.yaml"), POLICY_DIR); }),
              says("base.yaml:2", "leads back"));
}

TEST(Policy, TheLastMatchingRuleWinsForEachKindOfLimit) {
  const Policy gate = policy(with_rules(
      "- {name: a, metric: '*_tps', max_drop: 5%, min: 10}\n"
      "- {name: b, metric: [decode_tps], where: {model: [x, 'llama 8B*']}, max_worse: 2%}\n"));
  EXPECT_THAT(limits(gate, "decode_tps", {{"model", "llama 8B Q4"}}),
              ElementsAre("a: min 10", "b: max_drop 2%"));
  EXPECT_THAT(limits(gate, "decode_tps", {{"model", "llama 70B"}}),
              ElementsAre("a: max_drop 5%", "a: min 10"));
}

TEST(Policy, MaxWorseFollowsTheMetric) {
  const Policy gate = policy(with_rules("- {name: a, metric: '*', max_worse: {absolute: 0.5}}\n"));
  EXPECT_THAT(limits(gate, "accuracy"), ElementsAre("a: max_drop 0.5"));
  EXPECT_THAT(limits(gate, "load_ms"), ElementsAre("a: max_rise 0.5"));
  EXPECT_THAT(limits(gate, "input_tokens"), IsEmpty());
}

TEST(Policy, OnlyItsOwnNameReplacesAnInvalidRule) {
  const auto ratio = [](const std::string& rule) {
    return limits(policy(with_rules("- {" + rule + "}\n")), "retokenized_ratio");
  };
  EXPECT_THAT(ratio("name: mine, metric: '*', severity: off"), testing::SizeIs(3));
  EXPECT_THAT(ratio("name: mine, metric: retokenized_ratio, min: 0"),
              Contains("text-came-back: min 0.4"));
  EXPECT_THAT(ratio("name: text-came-back, metric: retokenized_ratio, severity: off"), IsEmpty());
  EXPECT_THAT(ratio("name: text-came-back, metric: retokenized_ratio, min: 0.2, severity: invalid"),
              ElementsAre("text-came-back: max 1.25", "text-came-back: max_drop 0.1",
                          "text-came-back: min 0.2"));
}

TEST(Policy, OffEndsOneKindOfLimitOrAll) {
  const auto speed = [](const std::string& more) {
    return limits(policy(with_rules("- {name: x, metric: decode_tps, severity: off" + more + "}\n",
                                    "extends: default\n")),
                  "decode_tps");
  };
  EXPECT_THAT(speed(""), IsEmpty());
  EXPECT_THAT(speed(", max_rise: 1%"),
              ElementsAre("token-rates: max_drop 5%", "token-rates: max_drift 7.5%"));
  EXPECT_THAT(speed(", max_drift: 1%"),
              ElementsAre("token-rates: max_drop 5%", "too-good: max_rise 100%"));
}

TEST(Policy, AShippedLimitOnDriftYieldsToALooserRule) {
  const auto drift = [](const std::string& rule) {
    std::vector<std::string> found = limits(
        policy(with_rules("- {name: x, metric: decode_tps, " + rule + "}\n", "extends: default\n")),
        "decode_tps");
    std::erase_if(found,
                  [](const std::string& text) { return text.find("drift") == std::string::npos; });
    return found;
  };
  EXPECT_THAT(drift("max_drop: 3%"), ElementsAre("token-rates: max_drift 7.5%"));
  EXPECT_THAT(
      limits(policy(with_rules("- {metric: tpot_ms.mean, max_rise: 8%}\n", "extends: default\n")),
             "tpot_ms.mean"),
      Contains("latency: max_drift 10%"));
  EXPECT_THAT(drift("max_drop: 20%"), ElementsAre("x: max_drift 30%"));
  EXPECT_THAT(drift("max_worse: {absolute: 2}"), ElementsAre("x: max_drift 3"));
  EXPECT_THAT(drift("max_drop: 3%, severity: warn"), ElementsAre("token-rates: max_drift 7.5%"));
  EXPECT_THAT(drift("max_drop: 5%, severity: warn"), ElementsAre("x: max_drift 7.5%"));
  EXPECT_THAT(drift("max_drop: 3%, severity: off"), IsEmpty());
  EXPECT_THAT(drift("max_drop: 20%, max_drift: 4%"), ElementsAre("x: max_drift 4%"));
}

TEST(Policy, ReadsTheSameHoweverItWasSaved) {
  const std::string text = with_rules("  - name: a\n    metric: decode_tps\n    max_drop: 2.5 %\n");
  for (const std::string& saved :
       {"\uFEFF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
        "---\n" + text + "...\n", "# caf\xE9\n" + text}) {
    EXPECT_THAT(limits(policy(saved), "decode_tps"), ElementsAre("a: max_drop 2.5%"));
  }
}

std::string fault_in(const std::string& yaml) {
  return error_of([&] { check_metrics(policy(yaml), plugins().metrics); });
}

TEST(Policy, AFaultyRuleIsNamedWithItsLineAndARemedy) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"metric: decode_tps, max_dorp: 5%", "did you mean 'max_drop'?"},
      {"metric: decode_tsp, max_drop: 5%", "did you mean 'decode_tps'?"},
      {"metric: ttft_ms, max_rise: 5%", "did you mean 'ttft_ms.mean'?"},
      {"metric: '*_tsp', max_drop: 5%", "declares a metric '*_tsp'"},
      {"metric: decode_tps, max_drop: 0.05", "bare number"},
      {"metric: decode_tps, max_drop: five%", "no percentage"},
      {"metric: decode_tps, max_drop: -5%", "negative"},
      {"metric: decode_tps, max_drop: 150%", "more than 100%"},
      {"metric: decode_tps, max_drop: {absolut: 1}", "did you mean 'absolute'?"},
      {"metric: decode_tps, max_drop: 5%, max_drop: 50%", "'max_drop' is repeated"},
      {"metric: decode_tps, max_drop: ", "has no value"},
      {"metric: decode_tps, min: .nan", "not a plain number"},
      {"metric: decode_tps, max: 500ms", "not a plain number"},
      {"metric: decode_tps, min: 2, max: 1", "above"},
      {"metric: decode_tps", "sets no limit"},
      {"max_drop: 5%", "names no metric"},
      {"metric: [], max_drop: 5%", "empty list"},
      {"metric: input_tokens, max_worse: 5%", "which way is better"},
      {"metric: decode_tps, max_worse: 5%, max_drop: 1%", "can't have both"},
      {"metric: decode_tps, min: 1, severity: wran", "did you mean 'warn'?"},
      {"metric: decode_tps, min: 1, where: model", "keys and values"},
      {"metric: *_tps, max_drop: 5%", "in single quotes"},
  };
  for (const auto& [rule, words] : faults)
    EXPECT_THAT(fault_in(with_rules("  - {name: r, " + rule + "}\n")),
                says("policy.yaml:3", words));
}

TEST(Policy, AFaultyFileIsNamedWithItsLineAndARemedy) {
  EXPECT_THAT(fault_in(""), says("policy.yaml:1", "no policy"));
  EXPECT_THAT(fault_in(","), says("policy.yaml:1", "no policy"));
  EXPECT_THAT(fault_in("rules: []"), says("policy.yaml:1", "version: 1"));
  EXPECT_THAT(fault_in("version: 2\nlater: 1"), says("policy.yaml:1", "upgrade"));
  EXPECT_THAT(fault_in("version: 1\nextends: defualt"),
              says("policy.yaml:2", "did you mean 'default'?"));
  EXPECT_THAT(fault_in("version: 1\nextends: gone.yaml"), says("policy.yaml:2", "doesn't exist"));
  EXPECT_THAT(fault_in("version: 1\non_inconclusive: ignore"), says("policy.yaml:2", "fail, warn"));
  EXPECT_THAT(fault_in("version: 1\nrules:\n\t- name: a"), says("policy.yaml:3", "tabs"));
  EXPECT_THAT(fault_in("version: 1\nbaseline: \"runs\nrules: []\n"),
              says("policy.yaml:2", "never closed"));
  EXPECT_THAT(fault_in("version: 1\n---\nrules: []"),
              says("policy.yaml:2", "second YAML document"));
  EXPECT_THAT(fault_in("version: 1\nrules: &a [*a]"), says("policy.yaml:2", "itself"));
  EXPECT_THAT(fault_in("rules: " + std::string(9000, '[')), says("policy.yaml:1", "deeper"));
  EXPECT_THAT(fault_in("version: 1\ndimensions: {split: {label: '(a'}}"),
              says("policy.yaml:2", "not valid"));
  EXPECT_THAT(fault_in("version: 1\ndimensions: {split: {label: '(a)'}}"),
              says("policy.yaml:2", "no named group"));
}

TEST(Policy, AliasesCantGrowWithoutBound) {
  std::string yaml = "version: 1\nrules: [&a0 [x, x]";
  for (int i = 1; i < 40; ++i)
    yaml += ", &a" + std::to_string(i) + " [*a" + std::to_string(i - 1) + ", *a" +
            std::to_string(i - 1) + "]";
  EXPECT_THAT(fault_in(yaml + "]"), says("policy.yaml:2", "beyond the limit"));
}

TEST(Policy, WarnsOfItsOwnRulesThatDoNothing) {
  const Reading reading = read(data("tabbyapi.txt"));
  const Policy gate =
      policy(with_rules("- {name: a, metric: decode_tps, where: {label: Q5*}, min: 1}\n- {name: b, "
                        "metric: perplexity, max: 9}\n"
                        "- {name: c, metric: decode_tps, min: 1}\n"
                        "- {name: d, metric: decode_tps, if_measured: perplexity, min: 1}\n",
                        "extends: default\n"));
  const std::vector<const Result*> results{&reading.results.front()};
  EXPECT_THAT(warnings({{}, idle_rules(gate, results)}),
              ElementsAre(says("4", "label=Q5* matches no case"), says("5", "has its metrics"),
                          says("7", "if_measured")));
}

Reading reshaped(const std::string& dimensions) {
  Reading reading = read(data("sglang-joined.txt"));
  const Policy gate = policy("version: 1\ndimensions: " + dimensions);
  reading.warnings = split_dimensions(reading.results, gate.dimensions);
  for (const Warning& warning : drop_dimensions(reading.results, gate.dimensions))
    reading.warnings.push_back(warning);
  return reading;
}

TEST(Dimensions, AnEscapedBracketOpensNoGroup) {
  Reading reading = read("## ring<x7\n| model | test | t/s |\n|-|-|-|\n| m | tg8 | 5.00 |\n");
  const Policy gate = policy(R"({version: 1, dimensions: {split: {label: 'ring\(?<x(?<n>\d)'}}})");
  EXPECT_THAT(split_dimensions(reading.results, gate.dimensions), IsEmpty());
  EXPECT_THAT(dimension(reading, "n"), ElementsAre("7"));
}

TEST(Dimensions, NamedGroupsReplaceWhatTheySplit) {
  const Reading reading = reshaped(
      R"({split: {label: 'load/(?<mode>fifo)/c(?P<c>\d+)-s(?P<seed>\d+)', file: '(?P<stem>\w+)\.log'}, drop: seed})");
  EXPECT_EQ(reading.results.at(0).id.dimensions,
            (Fields{{"c", "1"}, {"mode", "fifo"}, {"stem", "run"}}));
  EXPECT_EQ(reading.results.at(0).id, reading.results.at(1).id);
  EXPECT_EQ(field(reading.results.at(4).id.dimensions, "label"), "load/batch/c1-s1");
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(Dimensions, WarnOfWhatMissesOrMerges) {
  EXPECT_THAT(warnings(reshaped("{split: {label: '(?P<a>zzz)'}, drop: [sede]}")),
              ElementsAre(says("2", "no result"), says("2", "'sede'")));
  EXPECT_THAT(warnings(reshaped(R"({split: {label: 'c(?P<c>\d+)'}})")),
              ElementsAre(says("2", "makes one case of")));
}

}  // namespace
}  // namespace tokgate::test::policy_test
