// tokgate-comment against a mock of each platform.
#include "e2e/program.hpp"
#include "real/tools.hpp"

namespace tokgate::test::comment_test {
namespace {

class Comment : public ProgramTest, public testing::WithParamInterface<std::string> {
 protected:
  /// A jq expression on the mock's defaults.
  void given(const std::string& state) const {
    expect(0, "jq -n " + shell_quoted((GetParam() == "gitlab" ? "{user: 5} | " : "{} | ") + state) +
                  " >forge.json");
  }

  std::string comment(int code, const std::string& text, const std::string& name = "") const {
    write("report.md", text);
    return expect(code, with_forge("forge.json",
                                   "TOKGATE_TOKEN=secret TOKGATE_PATIENCE=10 GITHUB_API_URL=$FORGE "
                                   "GITHUB_REPOSITORY=team/app CI_API_V4_URL=$FORGE "
                                   "CI_MERGE_REQUEST_PROJECT_ID=3 tokgate-comment " +
                                       GetParam() + " 7 report.md " + name));
  }

  std::string state(const std::string& query) const {
    return expect(0, "jq -cj " + shell_quoted(query) + " forge.json");
  }
};

TEST_P(Comment, KeepsOneForEachNameAmongPagesOfOthers) {
  given(".");
  comment(0, "first");
  // Others wrote on both sides of it, and copied its marker.
  write("forge.json", state(".comments |= (.[0].body as $body | [range(130) | {body: $body, "
                            "author: 9}] as $others | $others + . + $others)"));
  comment(0, "second \"é\" $(x)\n");
  comment(0, "third", "'other --> gate'");
  comment(0, "fourth", "'other --> gate'");
  EXPECT_EQ(state(R"([.comments[] | select(.author != 9) | .body | split("\n")[2]])"),
            R"x(["second \"é\" $(x)","fourth"])x");
  EXPECT_EQ(state("[.comments[] | select(.author == 9) | .body] | unique | length"), "1");
}

TEST_P(Comment, WaitsOutRateLimitsAndHiccups) {
  given(
      R"(.trouble = [["GET", 403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": (now | floor | tostring)}],
                       ["GET", 502, {}], ["POST", 429, {"Retry-After": "1"}]])");
  comment(0, "text");
  EXPECT_EQ(state(".comments | length"), "1");
}

TEST_P(Comment, GivesUpWhereTryingAgainWontHelp) {
  given(R"(.trouble = [["GET", 429, {"Retry-After": "3600"}]])");
  EXPECT_THAT(comment(1, "text"), HasSubstr("3600 s"));
  for (const char* trouble : {".read_only = true", R"(.trouble = [["POST", 502, {}]])"}) {
    given(trouble);
    EXPECT_THAT(comment(1, "text"), AllOf(HasSubstr("write a comment"), Not(HasSubstr("secret"))));
    EXPECT_EQ(state(".requests"), R"(["GET","GET","POST"])");
  }
}

TEST_P(Comment, AnyFileFitsAndRunsNoQuickAction) {
  given(".");
  std::string text = "a\n/merge\n \r/close\n";
  while (text.size() < 1'100'000) text += "größer\n";
  comment(0, text);
  EXPECT_EQ(
      state(
          R"(.comments[0].body | [utf8bytelength < 1000000, test("\n *[/\r]"), endswith("fit.\n")])"),
      "[true,false,true]");
}

INSTANTIATE_TEST_SUITE_P(Real, Comment, testing::Values("github", "gitlab"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace tokgate::test::comment_test
