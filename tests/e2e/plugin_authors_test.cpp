// The way of a third party: the SDK, `plugin new`, `plugin verify`, and dropping a plugin in.
#include <fmt/format.h>

#include "e2e/program.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::plugin_authors_test {
namespace {

class Authors : public ProgramTest {
 protected:
  /// Returns what puts the installation first on PATH. It was moved, and has a space in its path.
  std::string install() const {
    expect(0, shell_quoted(CMAKE_PROGRAM) + " --install " + shell_quoted(BINARY_DIR) +
                  " --prefix first && mv first 'my tools'");
    return R"(PATH="$PWD/my tools/bin:$PATH"; )";
  }

  /// Runs the steps that `plugin new` prints, and its test.
  std::string start(const std::string& setting, const std::string& options) const {
    const std::string printed =
        expect(0, setting + "rm -rf acme; tokgate plugin new acme " + options);
    write("steps", sdk::before(sdk::after(printed, "try it:"), "The manual is"));
    return expect(0, setting +
                         "sh -e steps && cmake -S acme -B acme/build && ctest --test-dir "
                         "acme/build --no-tests=error --output-on-failure");
  }

  std::string verified(int code, const std::string& order) const {
    write("a.log", "rogue: 12.5\nrogue: 13.5\nrogue: 14.5\nrogue: 15.5\n");
    return unwrapped(
        expect(code, fmt::format("ulimit -c 0; ROGUE={} tokgate plugin verify {}/rogue.so a.log",
                                 order, test_plugin("rogue"))));
  }
};

TEST_F(Authors, EachFormatProjectWorksAndAllReadTheSame) {
  const std::string setting = install();
  std::vector<std::string> readings;
  for (const std::string language : {"c", "cpp", "yaml"}) {
    EXPECT_THAT(start(setting, "--kind format --language " + language),
                HasSubstr("lines 2-3 by acme: 2 results"));
    readings.push_back(expect(
        0, setting + "TOKGATE_PLUGIN_PATH=acme:acme/build tokgate show acme/sample.log --json"));
    expect(1,
           "sed s/41.5/41/ acme/sample.log >other && mv other acme/sample.log && ctest --test-dir "
           "acme/build || exit 1");
  }
  EXPECT_THAT(readings, testing::Each(AllOf(readings.front(), HasSubstr(R"("value": 12.25)"))));
}

TEST_F(Authors, EachMetricProjectWorksWithClang) {
  const std::string setting = install() + "export CC=clang CXX=clang++; ";
  for (const std::string language : {"c", "cpp"}) {
    EXPECT_THAT(
        unwrapped(start(setting, "--kind metric --language " + language)),
        AllOf(HasSubstr("identification is Clang"), HasSubstr("ms_per_token 25 ± 0.188 ms")));
    EXPECT_EQ(expect(0, "nm -D --defined-only acme/build/acme.so | cut -d' ' -f3"),
              "tokgate_plugin_entry\n");
  }
}

TEST_F(Authors, PkgConfigIsEnoughForClangAndTheHeadersNeedNothingElse) {
  const std::string setting =
      install() +
      R"(ln -sfn 'my tools' prefix; export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig; )";
  EXPECT_EQ(expect(0, setting + "pkg-config --modversion tokgate"), VERSION "\n");
  expect(0, setting + R"sh(set -e; tokgate plugin new acme
flags="-Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags --libs tokgate)"
clang++ -std=c++20 -shared $flags acme/plugin.cpp -o acme/acme.so
tokgate plugin verify acme/acme.so acme/sample.log
echo '#include <tokgate/plugin.h>' | clang -std=c11 -fsyntax-only $flags -xc -
echo '#include <tokgate/plugin.h>' | clang++ -std=c++11 -fsyntax-only $flags -xc++ -
(cd prefix/include; find tokgate -name '*.hpp') | sed 's/.*/#include <&>/' |
  clang++ -std=c++20 -fsyntax-only $flags -xc++ -)sh");
  expect(1, R"(grep -rhE '^#include' prefix/include/ | grep -vE '"tokgate/|<[a-z_]+(\.h)?>')");
}

TEST_F(Authors, TwoPluginsWithOneClassNameStayApartWithoutHiddenVisibility) {
  expect(
      0,
      R"(tokgate plugin new one && sed -e 's/^namespace {$//' -e 's/^}  .. namespace$//' one/plugin.cpp >one.cpp
sed -e 's/"one/"two/g' one.cpp >two.cpp; mkdir both
for id in one two; do c++ -std=c++20 -shared -fPIC -I )" +
          shell_quoted(BINARY_DIR "/include") + " $id.cpp -o both/$id.so; done");
  EXPECT_THAT(expect(0,
                     "sed s/one:/two:/ one/sample.log | cat - one/sample.log | tokgate show - "
                     "--plugin-dir both --verbose"),
              AllOf(HasSubstr("4 results (one, two)"), Not(HasSubstr("warning"))));
}

TEST_F(Authors, NewNamesThePluginAfterItsFolderAndOverwritesNothing) {
  for (const auto& [folder, id] : {std::pair("a/b/My Format (2)/", "My-Format-2"),
                                   {".hidden", "hidden"},
                                   {"007", "007"},
                                   {"my-bench", "my-bench"},
                                   {"null", "null"}}) {
    EXPECT_THAT(expect(0, fmt::format("tokgate plugin new '{0}' --language yaml && tokgate show "
                                      "'{0}/sample.log' --plugin-dir '{0}'",
                                      folder)),
                HasSubstr(fmt::format("2 results ({})", id)));
  }
  EXPECT_THAT(expect(0, "tokgate plugin new sglang"), HasSubstr("replaces"));
  write("mine/notes/a.txt", "mine");
  for (const std::string words :
       {"mine", "tabbyapi.txt", "++", "x --kind metric --from results.csv", "x --language rust"})
    expect(2, "tokgate plugin new " + words);
  EXPECT_EQ(expect(0, "ls mine; test ! -e x"), "notes\n");
}

TEST_F(Authors, AnOlderAndALongerDescriptorBothWork) {
  write("a.log", "## Fast\ncounter: 12.5 tok/s\n{\"counter\": 30}\n");
  write("b.log", replaced(read("a.log"), "12.5", "10"));
  for (const std::string name : {"abi-1.1", "longer"}) {
    const std::string option = " --plugin-dir " + test_plugin(name);
    EXPECT_THAT(unwrapped(expect(0, "tokgate show a.log" + option)),
                AllOf(HasSubstr("doubled 25 halves"),
                      HasSubstr("from=counter decode_tps 30 ± 0.5 tok/s 4")));
    EXPECT_THAT(expect(1, "tokgate compare a.log b.log" + option),
                HasSubstr("FAIL  decode_tps 12.5 -> 10 tok/s"));
    expect(0, "tokgate plugin verify " + test_plugin(name) + "/counter.so a.log");
  }
}

TEST_F(Authors, VerifyPassesASoundPluginAndFindsEachFlaw) {
  EXPECT_THAT(verified(0, ""),
              AllOf(HasSubstr("PASS rogue 1.0"), HasSubstr("4 results, with decode_tps")));
  for (const auto& [order, words] :
       {std::pair("entry:unversioned", "FAIL descriptor it has no version"),
        {"entry:unmarked", "FAIL descriptor it takes only lines"},
        {"read:nan", "FAIL samples a.log gives no result"},
        {"read:unlisted", "FAIL samples it gives prefill_tps"},
        {"read:counts", "FAIL deterministic a.log, read again, gives decode_tps 14.5"},
        {"read:global", "FAIL deterministic a.log, read while another"},
        {"read:keeps", "FAIL blocks"},
        {"read:overreads", "FAIL blocks"},
        {"read:greedy", "FAIL foreign input"},
        {"entry:print", "FAIL manners it printed"},
        {"read:locale", "FAIL manners it changed the locale"},
        {"close:chdir", "FAIL manners it changed the working"}})
    EXPECT_THAT(verified(1, order), HasSubstr(words));
  EXPECT_THAT(verified(2, "read:fragile"),
              AllOf(HasSubstr("rogue.so"), HasSubstr("a.log (its first 6 bytes)")));
  for (const std::string words : {"absent.so", ".", "tabbyapi.txt", "by-seed.yaml"})
    EXPECT_THAT(expect(2, "tokgate plugin verify " + words), HasSubstr(words + ": "));
}

TEST_F(Authors, VerifyTakesAProjectsFolderAndASampleWithTitlesInItsLines) {
  expect(0, "tokgate plugin new acme --language yaml");
  expect(
      0,
      R"(for title in Before After; do sed -n "s/^acme/$title: &/p" acme/sample.log; done >a.log)");
  EXPECT_THAT(expect(0, "tokgate plugin verify acme a.log"), HasSubstr("(acme/acme.yaml)"));
  EXPECT_THAT(expect(2, "cp acme/acme.yaml acme/b.yaml; tokgate plugin verify acme"),
              HasSubstr("holds 2 plugins"));
}

TEST_F(Authors, VerifyWithoutASampleSaysWhatItLeftOut) {
  EXPECT_THAT(unwrapped(expect(0, "tokgate plugin verify " + test_plugin("rogue") + "/rogue.so")),
              HasSubstr("skipped samples"));
}

TEST_F(Authors, TheListHasOriginsAndMetrics) {
  const std::string list =
      "TOKGATE_PLUGIN_PATH=acme tokgate plugin list --plugin-dir " + test_plugin("longer");
  expect(0, "tokgate plugin new acme --language yaml; cp by-seed.yaml acme");
  EXPECT_THAT(unwrapped(expect(0, list)),
              AllOf(HasSubstr("acme format 0.1 TOKGATE_PLUGIN_PATH decode speed, as acme prints it "
                              "metrics: decode_tps, output_tokens"),
                    HasSubstr("counter format 1.0 --plugin-dir metrics: doubled"),
                    HasSubstr("llama-perplexity format " VERSION " bundled"),
                    HasSubstr("by-seed.yaml: it was skipped")));
  EXPECT_THAT(
      expect(0, list + " --json"),
      HasSubstr(
          R"(acme/acme.yaml", "origin": "TOKGATE_PLUGIN_PATH", "replaces": null, "served_by": "patterns")"));
}

TEST_F(Authors, ABundledIdIsReplacedAndEveryReportSaysSo) {
  expect(0, "tokgate plugin new tabbyapi --language yaml");
  expect(2, "tokgate show tabbyapi.txt --plugin-dir tabbyapi");
  for (const std::string kind : {"text", "json", "markdown", "html", "junit"}) {
    EXPECT_THAT(
        unwrapped(expect(
            0, "tokgate check tabbyapi/sample.log --no-baseline --plugin-dir tabbyapi --report " +
                   kind)),
        HasSubstr("replaces the bundled"))
        << kind;
  }
  EXPECT_THAT(expect(0, "tokgate plugin list --json --plugin-dir tabbyapi"),
              testing::ContainsRegex(R"("replaces": "[^"]*/tabbyapi.so")"));
  EXPECT_THAT(expect(0, "tokgate plugin list --plugin-dir " + shell_quoted(PLUGIN_DIR)),
              Not(HasSubstr("replaces")));
}

class ManyFormats : public ProgramTest {};

TEST_F(ManyFormats, EachGetsItsOwnLinesAlsoPastTheSixtyFourth) {
  std::string log;
  for (int i = 100; i < 170; ++i) {
    const std::string id = "z" + std::to_string(i);
    write("p/" + id + ".yaml", replaced(R"(tokgate_format: 1
id: ID
metrics: [decode_tps]
lines: [{marker: "ID:", pattern: '(?P<decode_tps>\S+) tok/s'}])",
                                        "ID", id));
    log += id + ": 9 tok/s\n";
  }
  write("run.log", log);
  EXPECT_THAT(expect(0, "tokgate show run.log --plugin-dir p --verbose"),
              AllOf(HasSubstr("70 results"), Not(HasSubstr("warning"))));
}

}  // namespace
}  // namespace tokgate::test::plugin_authors_test
