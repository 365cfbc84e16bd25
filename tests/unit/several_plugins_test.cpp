// What a plugin declares about its tool, and who gets a piece that two plugins know.
#include "unit/common.hpp"

#include "read/dispatcher.hpp"

namespace tokgate::test::several_plugins_test {
namespace {

const PluginPlace anvil{BINARY_DIR "/tests/plugins/anvil", "--plugin-dir"};
const PluginPlace bundled{PLUGIN_DIR, bundled_origin};
const std::string table = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 5.00 |\n";
const std::string object = R"({"name": "forge", "unit": "tok/s", "value": 7})";

Reading read_with(const std::string& log, const std::vector<std::string>& formats = {},
                  const std::vector<PluginPlace>& places = {bundled, anvil}) {
  const Scratch scratch;
  const Plugins loaded = load_plugins(places);
  return read_runs({scratch.write("run.log", log)}, formats_of(loaded, formats, Unchosen::muted),
                   loaded, {formats});
}

std::vector<std::string> formats_in(const Reading& reading) {
  std::vector<std::string> formats;
  formats.reserve(reading.results.size());
  for (const Result& result : reading.results) formats.push_back(result.id.format);
  return formats;
}

TEST(DeclaredWords, CleanACommandLine) {
  const std::string flags = " -t 4 --sparks-to x --guild smiths --say hello --ring m1\n";
  EXPECT_THAT(dimension(read_with("$ anvil" + flags + "anvil: 5\n"), "args"),
              ElementsAre(testing::MatchesRegex("m1 -t 4 --say <text:[0-9a-f]+>")));
  EXPECT_THAT(dimension(read("$ llama-bench" + flags + table), "args"),
              ElementsAre("-t 4 --sparks-to x --guild smiths --say hello --ring m1"));
}

TEST(DeclaredWords, StayOutOfLabels) {
  for (const std::string line : {"Bellows ready", "/quench", "heat1234"}) {
    const std::string log = std::string(line).append("\n").append(table);
    EXPECT_THAT(dimension(read_with(log), "label"), ElementsAre("")) << line;
    EXPECT_THAT(dimension(read(log), "label"), ElementsAre(line));
  }
}

TEST(DeclaredWords, ShowACrash) {
  const auto invalid = [](const std::string& log) { return read_with(log).results.at(0).invalid; };
  EXPECT_THAT(invalid("Cracked at 3\nanvil: 5\n"), HasSubstr("crashed at line 1"));
  EXPECT_THAT(invalid("anvil: 5\nthe hammer slipped.\n"), HasSubstr("crashed at line 2"));
  EXPECT_THAT(invalid("the hammer slipped.\nanvil: 5\n"), IsEmpty());
  EXPECT_THAT(invalid("anvil: 5\nCracked at last.\n"), IsEmpty());
}

TEST(DeclaredWords, OutliveAPluginThatIsReplacedByOneWithout) {
  const Scratch scratch;
  const std::string yaml = scratch.write("anvil.yaml", R"(tokgate_format: 1
id: anvil
metrics: [decode_tps]
lines: [{pattern: '^anvil: (?P<decode_tps>\S+)'}]
)");
  EXPECT_THAT(
      dimension(read_with("Bellows ready\n" + table, {}, {bundled, anvil, {yaml, ""}}), "label"),
      ElementsAre(""));
}

TEST(SeveralPlugins, AnObjectGoesToTheOneLoadedLast) {
  EXPECT_THAT(formats_in(read_with(object)), ElementsAre("anvil"));
  EXPECT_THAT(formats_in(read_with(object, {}, {anvil, bundled})), ElementsAre("action-benchmark"));
}

TEST(SeveralPlugins, AChosenFormatGoesFirst) {
  EXPECT_THAT(formats_in(read_with(object, {"action-benchmark"})), ElementsAre("action-benchmark"));
  EXPECT_THAT(formats_in(read_with(object, {"action-benchmark", "anvil"})), ElementsAre("anvil"));
}

TEST(SeveralPlugins, ATableHasOneOwner) {
  const std::string shared =
      "| model | anvil | test | t/s |\n|-|-|-|-|\n| m | hot | tg8 | 5.00 |\n| m | cold | tg8 | "
      "1.00 |\n\n";
  EXPECT_THAT(formats_in(read(shared)), ElementsAre("llama-bench", "llama-bench"));
  EXPECT_THAT(formats_in(read_with(shared + table)), ElementsAre("anvil", "llama-bench"));
}

TEST(SeveralPlugins, TheLinesOfAnUnchosenOneAreNoTitles) {
  EXPECT_THAT(dimension(read_with("anvil: 5\n\n" + table, {"llama-bench"}), "label"),
              ElementsAre(""));
}

TEST(SeveralPlugins, TheRestOfASummaryIsNoTitle) {
  for (const std::string& run : {table, std::string("anvil: 5\n")}) {
    const std::string log = std::string(run).append("Slowest step 2.5 ms\n\n").append(run);
    EXPECT_THAT(dimension(read_with(log), "label"), ElementsAre("", "")) << run;
  }
}

TEST(SeveralPlugins, AnImpossibleFigureIsAWarningFromAnyOfThem) {
  EXPECT_THAT(warnings(read_with("anvil: -5\n" + table)), Contains(says("1", "can't be -5")));
  EXPECT_THAT(warnings(read(table + "| m | pp8 | -5.00 |\n")), Contains(says("4", "can't be -5")));
}

TEST(NamedGroups, OnlyARealOneIsRespelt) {
  struct Example {
    std::string pattern;
    std::string text;
  };
  for (const auto& [pattern, text] : std::vector<Example>{{R"(\(?<x)", "<x"},
                                                          {R"(\Q(?<x\E)", "(?<x"},
                                                          {R"([^(?<x])", "P"},
                                                          {R"([^](?<x])", "P"},
                                                          {R"([^[:digit:](?<x])", "P"},
                                                          {R"(\\)", "\\"}}) {
    const Scratch scratch;
    const std::string yaml = scratch.write(
        "bell.yaml",
        "tokgate_format: 1\nid: bell\nmetrics: [decode_tps]\nlines: [{pattern: '^bell " + pattern +
            R"((?<decode_tps>\d+) t/s'}])");
    EXPECT_THAT(
        means(read_with("bell " + text + "8 t/s\n", {}, {bundled, {yaml, ""}}), "decode_tps"),
        ElementsAre(8))
        << pattern;
  }
}

}  // namespace
}  // namespace tokgate::test::several_plugins_test
