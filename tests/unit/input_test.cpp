// A log gives the same results however it was saved, and a damaged one never gives other figures.
#include <zlib.h>
#include <zstd.h>

#include <functional>
#include <map>
#include <set>

#include "base/utf8.hpp"
#include "input/lines.hpp"
#include "report/listing/listing.hpp"
#include "tokgate/text.hpp"
#include "unit/common.hpp"

namespace tokgate::test {
namespace {

std::string each_line(const std::string& text, const std::string& before,
                      const std::string& after = "") {
  return before + replaced(text.substr(0, text.size() - 1), "\n", after + "\n" + before) + after +
         "\n";
}

std::string utf16(std::string_view text, bool little) {
  std::string bytes;
  for (; !text.empty(); text.remove_prefix(first_character(text).size())) {
    const char32_t code = code_point(first_character(text));
    bytes += {static_cast<char>(little ? code : code >> 8),
              static_cast<char>(little ? code >> 8 : code)};
  }
  return bytes;
}

std::string gzip(const std::string& text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.path("z").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return scratch.read("z");
}

std::string zstd(const std::string& text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
  return packed;
}

// Cases, figures and line numbers.
std::string content(const std::string& bytes) {
  Reading reading = read(bytes);
  for (Result& result : reading.results) result.source.file = "run";
  return json_listing({reading.results, {}, plugins().metrics});
}

TEST(Input, EveryWayOfSavingGivesTheSame) {
  const std::string stamp = "2026-03-04T05:06:07.123456";
  const std::string log = data("tuning.txt") + "\n" + data("sglang-joined.txt") +
                          data("tabbyapi.txt") +
                          "{\"schema\": 1,\n \"results\": [{\"dimensions\": {}, \"metrics\": "
                          "{\"x\": {\"value\": 1}}}]}\n";
  const std::map<std::string, std::string> forms{
      {"CRLF", replaced(log, "\n", "\r\n")},
      {"bare CR", replaced(log, "\n", "\r")},
      {"byte order mark", "\uFEFF" + log},
      {"UTF-16 from PowerShell", utf16("\uFEFF" + replaced(log, "\n", "\r\n"), true)},
      {"UTF-16 with no mark", utf16(log, false)},
      {"Windows-1252", replaced(log, "±", "\xB1")},
      {"code page 437", replaced(log, "±", "┬▒")},
      {"an unknown sign", replaced(log, "±", "??")},
      {"no-break spaces", replaced(log, " ± ", "\u00A0±\u00A0")},
      {"colours", each_line(log, "\x1b[1;32m", "\x1b[0m")},
      {"indented", each_line(log, "\t  ", "  ")},
      {"quoted twice", each_line(log, "> > ")},
      {"GitHub", each_line(log, stamp + "7Z ")},
      {"gh run view", each_line(log, "job\tA step\t" + stamp + "7Z ")},
      {"GitLab", each_line(log, stamp + "Z 01O ")},
      {"docker compose", each_line(log, "llm-1  | ")},
      {"kubectl", each_line(log, "[pod/llm-0/server] ")},
      {"gzip", gzip(log)},
      {"gzip in two members", gzip(log.substr(0, 999)) + gzip(log.substr(999))},
      {"zstd", zstd(log)},
  };
  const std::string plain = content(log);
  ASSERT_EQ(read(log).results.size(), 20U);
  for (const auto& [name, bytes] : forms) EXPECT_EQ(content(bytes), plain) << name;
}

TEST(Input, LinesDontDependOnWhereBlocksEnd) {
  const auto lines = [](const std::string& bytes, std::size_t first, std::size_t block) {
    std::vector<std::string> all;
    LineReader reader("x", [&](const Line& line) {
      all.push_back(std::to_string(line.number) + std::string(line.text));
    });
    reader.feed(bytes.substr(0, first));
    for (std::size_t at = first; at < bytes.size(); at += block)
      reader.feed(bytes.substr(at, block));
    reader.finish();
    return all;
  };
  const std::string text = "a\n10%\r90%\rb ± é\r\n\nend";
  for (const std::string& bytes : {text, utf16(text, true)}) {
    for (std::size_t block = 1; block < 8; ++block) {
      EXPECT_THAT(lines(bytes, 4, block), ElementsAre("1a", "210%", "290%", "2b ± é", "3", "4end"));
    }
  }
}

TEST(Input, GitLabContinuesALineInItsOwnStream) {
  const std::string at = "2026-03-04T05:06:07.123456Z ";
  const Reading reading =
      read(at + "01O 9 tokens generated in 1.0 seconds (9.\n" + at +
           "01E noise: on the other stream\n" + at + "01O+50 T/s, context 5 tokens)\n");
  EXPECT_THAT(means(reading, "output_tps"), ElementsAre(9.5));
}

TEST(Input, AnEchoedScriptIsNoResult) {
  const std::string line = "9 tokens generated in 1.0 seconds (9.0 T/s, context 5 tokens)\n";
  const std::string group = "##[group]Run cat <<EOF\ncat <<EOF\n" + replaced(line, "9.0", "1.0");
  EXPECT_THAT(means(read(group + "shell: /bin/bash\n##[endgroup]\n" + line), "output_tps"),
              ElementsAre(9));
  EXPECT_THAT(means(read(group + "##[endgroup]\n"), "output_tps"), ElementsAre(1));
}

TEST(Input, CutArchivesAreErrors) {
  for (const std::string& packed : {gzip(data("tuning.txt")), zstd(data("tuning.txt"))}) {
    EXPECT_THAT(error_of([&] { read(packed.substr(0, packed.size() - 20)); }),
                says("run.log", "cut off"));
  }
}

TEST(Input, NoCutAnywhereInventsAFigure) {
  using Figures = std::set<std::pair<std::string, double>>;
  const auto figures = [](const std::string& text) {
    Figures all;
    error_of([&] {
      for (const Result& result : read(text).results) {
        for (const auto& [name, measurement] : result.metrics) {
          if (measurement.samples.empty() && name != "decode_retention" && name != "cache_hit_rate")
            all.emplace(name, measurement.value);
          for (const double sample : measurement.samples) all.emplace(name, sample);
        }
      }
    });
    return all;
  };
  const std::string block =
      "==== Serving Benchmark Result ====\nBackend: sglang\nSuccessful requests: 128\nOutput token "
      "throughput (tok/s): 1234.56\n=====\n";
  for (const std::string& whole : {data("tuning.txt"), data("tabbyapi.txt").substr(0, 600),
                                   data("sglang-joined.txt").substr(0, 340), block}) {
    const Figures printed = figures(whole + "\n");
    ASSERT_THAT(printed, Not(IsEmpty()));
    for (std::size_t end = 1; end < whole.size(); ++end) {
      if (!sdk::is_digit(whole[end - 1]) && whole[end - 1] != '.') continue;
      EXPECT_THAT(figures(whole.substr(0, end)), testing::IsSubsetOf(printed))
          << whole.substr(0, end);
    }
  }
}

constexpr std::string_view native =
    R"({"schema": 1, "results": [{"dimensions": {}, "metrics": {"x": {"value": 7}}}]})";

TEST(Json, IsFoundAmongOtherLines) {
  const std::string one(native);
  const Reading reading = read("int main()\n{\n  return 0;\n}\n[1]2.5,[2]2.6\n[INFO] go\n" + one +
                               "\ndata: " + one + "\n[" + one + ", " + one + "]\n");
  EXPECT_THAT(means(reading, "x"), ElementsAre(7, 7, 7, 7));
  EXPECT_THAT(warnings(reading), IsEmpty());
}

TEST(Json, ACutObjectLeavesTheNextOneReadable) {
  for (std::size_t end = 11; end < native.size(); ++end) {
    const Reading reading = read(std::string(native.substr(0, end)) + "\n" + std::string(native));
    EXPECT_THAT(means(reading, "x"), ElementsAre(7)) << end;
    EXPECT_THAT(warnings(reading), ElementsAre(says("1", "cut off"))) << end;
  }
}

TEST(Json, DepthIsLimited) {
  EXPECT_THAT(error_of([] { read("{\"a\": " + std::string(5000, '[')); }),
              says("run.log:1", "limit of 100 levels"));
}

TEST(Input, AFileWithNoResultSaysWhy) {
  EXPECT_THAT(error_of([] { read(" \n\n"); }), says("run.log", "it is empty"));
  EXPECT_THAT(error_of([] { read("loading\nKilled\n"); }), says("run.log:2", "crashed here"));
  EXPECT_THAT(error_of([] { read("loading\ndone\n"); }), says("run.log:2", "no plugin recognises"));
  EXPECT_THAT(error_of([] { read("{\"fruit\": 1,\n \"picked\": [1,]}"); }),
              says("run.log:2", "malformed"));
}

}  // namespace
}  // namespace tokgate::test
