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

namespace tokgate::test::input_test {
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

// As from a pipe: with no size known, the frame asks for the whole window.
std::string zstd_long(const std::string& text) {
  ZSTD_CCtx* context = ZSTD_createCCtx();
  ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, 30);
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  ZSTD_inBuffer in{text.data(), text.size(), 0};
  ZSTD_outBuffer out{packed.data(), packed.size(), 0};
  ZSTD_compressStream(context, &out, &in);
  ZSTD_endStream(context, &out);
  ZSTD_freeCCtx(context);
  return packed.substr(0, out.pos);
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
  const std::string skippable("P*M\x18\4\0\0\0size", 12);
  const std::map<std::string, std::string> forms{
      {"CRLF", replaced(log, "\n", "\r\n")},
      {"bare CR", replaced(log, "\n", "\r")},
      {"byte order mark", "\uFEFF" + log},
      {"UTF-16 from PowerShell", utf16("\uFEFF" + replaced(log, "\n", "\r\n"), true)},
      {"UTF-16, big-endian", utf16("\uFEFF" + log, false)},
      {"Windows-1252", replaced(log, "±", "\xB1")},
      {"Windows-1252 with no-break spaces", replaced(log, " ± ", "\xA0\xB1\xA0")},
      {"1252 taken for UTF-8 twice", replaced(log, "±", "Ã‚Â±")},
      {"zero-width marks", replaced(log, ".", "\u200B.\uFEFF")},
      {"minus signs", replaced(log, "-", "\u2212")},
      {"code page 437", replaced(log, "±", "┬▒")},
      {"an unknown sign", replaced(log, "±", "??")},
      {"no-break spaces", replaced(log, " ± ", "\u00A0±\u00A0")},
      {"colours", each_line(log, "\x1b[1;32m", "\x1b[0m")},
      {"indented", each_line(log, "\t  ", "  ")},
      {"quoted twice", each_line(log, "> > ")},
      {"GitHub", each_line(log, stamp + "7Z ")},
      {"a stamp and a tab", each_line(log, stamp + "Z\t")},
      {"gh run view", each_line(log, "job\tA step\t" + stamp + "7Z ")},
      {"GitLab", each_line(log, stamp + "Z 01O ")},
      {"docker compose", each_line(log, "llm-1  | ")},
      {"kubectl", each_line(log, "[pod/llm-0/server] ")},
      {"gzip", gzip(log)},
      {"gzip in two members", gzip(log.substr(0, 999)) + gzip(log.substr(999))},
      {"gzip, padded with zeros", gzip(log) + std::string(300'000, '\0')},
      {"zstd", zstd(log)},
      {"pzstd", skippable + zstd(log.substr(0, 999)) + skippable + zstd(log.substr(999))},
      {"zstd --long=30", zstd_long(log)},
  };
  const std::string plain = content(log);
  ASSERT_EQ(read(log).results.size(), 20U);
  for (const auto& [name, bytes] : forms) EXPECT_EQ(content(bytes), plain) << name;
}

std::vector<std::string> numbered_lines(const std::string& bytes, std::size_t block) {
  std::vector<std::string> all;
  LineReader reader("x", [&](const Line& line) {
    all.push_back(std::to_string(line.number) + std::string(line.text));
  });
  reader.feed(bytes.substr(0, 2));
  for (std::size_t at = 2; at < bytes.size(); at += block) reader.feed(bytes.substr(at, block));
  reader.finish();
  return all;
}

TEST(Input, LinesDontDependOnWhereBlocksEnd) {
  const std::string text = "5%\ra\n10%\r90%\rb ± é\r\n\nend";
  for (std::size_t block = 1; block < 8; ++block) {
    for (const std::string& bytes : {text, utf16("\uFEFF" + text, true)}) {
      EXPECT_THAT(numbered_lines(bytes, block),
                  ElementsAre("15%", "1a", "210%", "290%", "2b ± é", "3", "4end"));
    }
    EXPECT_THAT(numbered_lines("a\rb\r\rend", block), ElementsAre("1a", "2b", "3", "4end"));
  }
}

TEST(Input, WhatIsInvalidIsReplacedAndTakesNothingAlong) {
  const std::string high = "\x3D\xD8";
  const std::string low = "\x01\xDE";
  const std::string bytes = utf16("\uFEFFa", true) + high + utf16("1", true) + high + low + low;
  for (std::size_t block = 1; block < 8; ++block) {
    EXPECT_THAT(numbered_lines(bytes, block), ElementsAre("1a\uFFFD1\U0001F601\uFFFD"));
    EXPECT_THAT(numbered_lines("é \xE9-1\xE2\n2", block), ElementsAre("1é \uFFFD-1\uFFFD", "22"));
  }
}

TEST(Input, ProgressBeforeTheFirstLineFeedIsOneLine) {
  std::string progress;
  while (progress.size() < 400'000) progress += "loading 50%\r";
  EXPECT_EQ(content(progress + "\n" + data("tabbyapi.txt")), content("\n" + data("tabbyapi.txt")));
}

TEST(Input, AStrayByteInsideAMeanIsNoSign) {
  const std::string table = "| model | test | t/s |\n|-|-|-|\n| m | tg8 | 9.00 ± 0.10 |\n";
  EXPECT_THAT(means(read(table + "| m | pp8 | 1\xA0"
                                 "234.50 \xB1 2.00 |\n"),
                    "prefill_tps"),
              Not(Contains(1)));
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

TEST(Input, CutOrDamagedArchivesAreErrors) {
  for (const std::string& packed : {gzip(data("tuning.txt")), zstd(data("tuning.txt"))}) {
    EXPECT_THAT(error_of([&] { read(packed.substr(0, packed.size() - 20)); }),
                says("run.log", "cut off"));
    for (const std::string& rest : {"?" + packed.substr(1), std::string(9, '\0') + packed})
      EXPECT_THAT(error_of([&] { read(packed + rest); }), says("run.log", "damaged"));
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

TEST(Json, ALoneSurrogateIsReplaced) {
  for (const auto& [escaped, text] : {std::pair(R"(a\ud83d)", "a\uFFFD"),
                                      {R"(\uDE01\ud83d\u0041)", "\uFFFD\uFFFDA"},
                                      {R"(\ud83d\ud83d\ude01)", "\uFFFD\U0001F601"},
                                      {R"(\\ud83d\")", R"(\ud83d")"}}) {
    const std::string quoted = std::string("\"") + escaped + '"';
    const Reading reading =
        read(replaced(std::string(native), "{}",
                      std::string("{").append(quoted).append(":").append(quoted) + "}"));
    EXPECT_THAT(reading.results.at(0).id.dimensions, ElementsAre(testing::Pair(text, text)));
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
}  // namespace tokgate::test::input_test
