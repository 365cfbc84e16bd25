// Past a limit of docs/limits.md: exit 2, with the file and the limit, also under a cap on memory.
#include <fmt/format.h>
#include <zstd.h>

#include "e2e/program.hpp"

namespace tokgate::test::limits_test {
namespace {

#ifdef TOKGATE_SANITIZE
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

std::string times(std::size_t count, std::string_view part) {
  std::string text;
  text.reserve(count * part.size());
  while (count-- > 0) text += part;
  return text;
}

std::string packed(const std::string& text) {
  std::string frame(ZSTD_compressBound(text.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), text.data(), text.size(), 1));
  return frame;
}

class Limits : public ProgramTest {
 protected:
  void refuses(const std::string& command, const std::string& file,
               const std::string& limit) const {
    // A sanitizer reserves terabytes of addresses.
    const std::string cap = is_sanitized ? "" : "ulimit -v 2097152; ";
    EXPECT_THAT(unwrapped(expect(2, cap + command)),
                AllOf(HasSubstr("error: " + file), HasSubstr("limit of " + limit)));
  }

  void refuses_run(const std::string& content, const std::string& limit) const {
    write("big.log", content);
    refuses("tokgate show big.log", "big.log", limit);
  }

  void refuses_policy(const std::string& yaml, const std::string& limit) const {
    write("big.yaml", yaml);
    refuses("tokgate check tabbyapi.txt --policy big.yaml", "big.yaml", limit);
  }
};

TEST_F(Limits, OnALine) { refuses_run(times(65, packed(std::string(1 << 20, 'x'))), "64 MiB"); }

TEST_F(Limits, OnTheDepthOfJson) {
  const std::string deep = times(102, "[") + times(102, "]");
  refuses_run(R"({"a": )" + deep + "}", "100 levels");
  refuses_run("{\n\"a\": " + deep + "\n}", "100 levels");
  write("b/deep.json", deep);
  refuses("tokgate check tabbyapi.txt --baseline b", "b/deep.json", "100 levels");
}

TEST_F(Limits, OnWhatAFileUnpacksTo) {
  const std::string lines = times(1 << 8, std::string(1 << 16, '.') + "\n");
  refuses_run(times(129, packed(lines)), "2048 MiB");
}

TEST_F(Limits, OnTheSizeOfJsonAndTheNumberOfResults) {
  if (is_sanitized) GTEST_SKIP() << "each takes minutes without optimisation";
  const std::string mib = packed(times(1 << 10, '"' + std::string(1 << 10, 'x') + "\",\n"));
  refuses_run(packed("{\"a\": [\n") + times(129, mib) + packed("1]}"), "128 MiB");
  refuses_run("{\"a\": [" + times(10'000'000, "1,") + "1]}", "10000000 values");
  refuses_run("{\n\"a\": [" + times(10'000'000, "1,") + "1]\n}", "10000000 values");
  refuses_run(times(1'000'001, R"({"name": "a", "unit": "s", "value": 1})"
                               "\n"),
              "1000000");
}

// A dense start makes the file look as if it were past the limit, so it is counted first.
TEST_F(Limits, AFileThatOnlyStartsDenselyIsReadWhole) {
  if (is_sanitized) GTEST_SKIP() << "it takes minutes without optimisation";
  const std::string result = R"({"name": "a", "unit": "s", "value": 1})";
  write("big.log", times(110'000, result + "\n") + times(40'000, std::string(1000, '.') + "\n") +
                       R"({"name": "the last", "unit": "s", "value": 2})");
  for (const std::string input : {"big.log", "- <big.log"}) {
    EXPECT_THAT(expect(0, "tokgate show " + input),
                AllOf(HasSubstr("the last"), testing::ContainsRegex("110,?000")));
  }
}

TEST_F(Limits, OnOneResult) {
  std::string dimensions;
  std::string curves;
  for (int i = 0; i < 1000; ++i) {
    dimensions += fmt::format(R"("k{}": 1, )", i);
    curves += fmt::format(R"({{"metric": "m{}", "axis": "a", "x": [1], "y": [1]}}, )", i);
  }
  const std::string start = R"({"schema": 1, "results": [{"metrics": {}, "dimensions": {)";
  refuses_run(start + dimensions + R"("last": 1}}]})", "1000 dimensions");
  refuses_run(start + R"(}, "environment": {)" + dimensions + R"("last": 1}}]})", "1000 facts");
  refuses_run(start + R"(}, "curves": [)" + curves + R"({"metric": "m", "x": [1], "y": [1]}]}]})",
              "1000 curves");
}

TEST_F(Limits, OnAPolicy) {
  refuses_policy("version: 1\n" + times(1 << 23, "#\n"), "16 MiB");
  refuses_policy("version: 1\nrules: " + times(21, "[") + times(21, "]"), "20 levels");
  std::string aliases = "version: 1\nrules: [&a0 [x, x]";
  for (int i = 1; i < 40; ++i) aliases += fmt::format(", &a{0} [*a{1}, *a{1}]", i, i - 1);
  refuses_policy(aliases + "]", "64 MiB");
}

TEST_F(Limits, OnARecord) {
  expect(0, "mkdir b && dd if=/dev/null of=b/big.json bs=1048576 seek=513");
  refuses("tokgate check tabbyapi.txt --baseline b", "b/big.json", "512 MiB");
}

}  // namespace
}  // namespace tokgate::test::limits_test
