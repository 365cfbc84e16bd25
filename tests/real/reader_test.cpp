// Reports as the programs that read them see them: Chromium, GitHub's Markdown parser, libxml2.
#include <fmt/format.h>
#include <unistd.h>

#include "base/wording.hpp"
#include "e2e/program.hpp"
#include "tokgate/text.hpp"

namespace tokgate::test::reader_test {
namespace {

class RealReader : public ProgramTest {
 protected:
  /// What probe.js saw in page.html.
  std::string seen(bool scripts, bool dark = false) const {
    write(
        "probe.html",
        fmt::format(
            R"(<iframe src="page.html" width="1200" height="900" sandbox="allow-same-origin {}"></iframe>
<script src="file://{}/tests/real/probe.js"></script>)",
            scripts ? "allow-scripts" : "", SOURCE_DIR));
    const Outcome outcome =
        run(fmt::format("HOME=$PWD \"$(command -v chromium || command -v google-chrome)\" "
                        "--headless --disable-gpu --no-first-run "
                        "--disable-background-networking --disable-component-update --disable-sync "
                        "--host-resolver-rules='MAP * ~NOTFOUND' "
                        "--user-data-dir=profile --allow-file-access-from-files "
                        "--blink-settings=preferredColorScheme={} {} --dump-dom probe.html",
                        dark ? 0 : 1, geteuid() == 0 ? "--no-sandbox" : ""));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return std::string(sdk::before(sdk::after(outcome.out, "<title>"), "</title>"));
  }

  /// Every awkward case fails, or with `renamed`, is missing.
  void awkward(const std::string& report, bool renamed) const {
    expect(1, fmt::format("rm -rf b; tokgate record awkward.json --baseline b && sed '{}' "
                          "awkward.json >'@run <b>' && "
                          "tokgate check '@run <b>' --baseline b --report {}",
                          renamed ? "s/label\": \"/&new /" : "s/100}/50}/", report));
  }
};

TEST_F(RealReader, ThousandsOfCasesArePagedSortedAndFiltered) {
  for (const bool slow : {false, true}) {
    std::string rows;
    for (int i = 1; i <= 3000; ++i) {
      rows += fmt::format(
          R"({}{{"dimensions": {{"label": "n{}x"}}, "metrics": {{"decode_tps": {{"value": {}}}}}}})",
          i == 1 ? "" : ",", i, slow && i % 70 == 0 ? 0.8 * i : i);
    }
    write(slow ? "slow" : "base", R"({"schema": 1, "results": [)" + rows + "]}");
  }
  expect(1, "tokgate compare base slow --report html=page.html");
  EXPECT_THAT(
      seen(true),
      AllOf(HasSubstr(
                R"("rows":100,"plots":100,"dark":false,"overflow":false,"foreign":0,"loaded":0)"),
            HasSubstr(
                R"("more":600,"lowest":"n1x","highest":"n3000x","failing":42,"found":["n70x"])")));
  EXPECT_THAT(seen(false, true),
              HasSubstr(R"("rows":3000,"plots":3000,"dark":true,"overflow":false)"));
}

TEST_F(RealReader, APageShowsALogsTextAsText) {
  for (const bool renamed : {false, true}) {
    awkward("html=page.html", renamed);
    EXPECT_THAT(seen(true), AllOf(HasSubstr(R"("foreign":0,"loaded":0)"),
                                  HasSubstr(renamed ? "\"rows\":12" : "\"rows\":6")));
  }
  for (const char* command : {"show awkward.json --rank decode_tps", "history --baseline b"}) {
    expect(0, fmt::format("tokgate {} --report html=page.html", command));
    EXPECT_THAT(seen(false),
                AllOf(HasSubstr(R"("plots":6,)"), HasSubstr(R"("overflow":false,"foreign":0)")));
  }
}

TEST_F(RealReader, MarkdownHoldsALogsTextOnlyAsCode) {
  const auto ask = [&](const std::string& path) {
    return std::string(sdk::trim(expect(
        0, "xmllint --html --nowarning --xpath " + shell_quoted(path) + " page.html 2>/dev/null")));
  };
  for (const bool renamed : {false, true}) {
    awkward("markdown=page.md", renamed);
    expect(0, "cmark-gfm --unsafe -e table -e autolink -e strikethrough page.md >page.html");
    EXPECT_EQ(ask("count(//table[thead/tr/th[1] = 'Status'][1]/tbody/tr[count(td) = 8 and "
                  "td[2]/code and td[3] != ''])"),
              "6");
    EXPECT_EQ(ask("count(//a | //img | //b | //em | //script | //code/*)"), "0");
    EXPECT_EQ(ask("count(//text()[not(ancestor::code)][contains(., '@') or contains(., '#')])"),
              "0");
    EXPECT_EQ(ask(R"(count(//td/code[. = 'a|b\|c ``d`` @all [e](f) www.g.h #1 &amp; **i**']))"),
              renamed ? "1" : "2");
  }
}

TEST_F(RealReader, JunitIsWellFormedAndCountsItsTests) {
  for (const bool renamed : {false, true}) {
    awkward("junit=junit.xml", renamed);
    EXPECT_THAT(
        expect(0,
               "xmllint --xpath 'count(//failure[text()]) = 6 and //testsuite/@failures = 6 and "
               "//testsuite/@tests = count(//testcase) and //testsuite/@skipped = "
               "count(//skipped)' junit.xml"),
        HasSubstr("true"));
  }
}

}  // namespace
}  // namespace tokgate::test::reader_test
