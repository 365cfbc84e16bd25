// A large file takes other ways through the input layer, which must end at the same place.
#include <algorithm>
#include <thread>

#include "baseline/thinning.hpp"
#include "input/read_ahead.hpp"
#include "match/points.hpp"
#include "read/dispatcher.hpp"
#include "report/listing/listing.hpp"
#include "stats/interval.hpp"
#include "tokgate/text.hpp"
#include "unit/common.hpp"

namespace tokgate::test::large_input_test {
namespace {

std::string listed(Reading reading) {
  for (Result& result : reading.results) result.source.file = "run.log";
  for (Warning& warning : reading.warnings) warning.source.file = "run.log";
  return json_listing({reading.results, reading.warnings, plugins().metrics});
}

Reading read_at(Pace pace, const std::string& log) {
  Dispatcher dispatcher({"run.log", "run.log", {}}, formats(), nullptr);
  std::thread::id reader;
  const BlockSource source = [&](const BlockSink& sink) {
    reader = std::this_thread::get_id();
    sink(log);
  };
  const std::uint64_t lines = read_pieces("run.log", source, dispatcher, pace);
  EXPECT_EQ(lines, static_cast<std::uint64_t>(std::count(log.begin(), log.end(), '\n')));
  EXPECT_EQ(reader != std::this_thread::get_id(), pace == Pace::ahead);
  return dispatcher.finish(lines);
}

TEST(ReadingAhead, LosesNoFigureAndChangesNothing) {
  std::string log;
  // Figures that occur nowhere else in the log, each with its line.
  std::vector<std::pair<double, std::uint64_t>> planted;
  for (int i = 0; i < 12; ++i) {
    for (const char* name : {"llama-server.log", "tuning.txt", "awkward.json", "tabbyapi.txt"})
      log += data(name);
    log += std::string(i == 5 ? 300'000 : 0, 'x') + std::string(3000, '\n');
    planted.emplace_back(9000 + i, std::count(log.begin(), log.end(), '\n') + 1);
    log +=
        R"({"schema": 1, "results": [{"dimensions": {"label": "planted"}, "metrics": {"decode_tps": {"value": )" +
        std::to_string(9000 + i) + "}}}]}\n";
  }
  const Reading ahead = read_at(Pace::ahead, log);
  std::vector<std::pair<double, std::uint64_t>> found;
  for (const Result& result : ahead.results) {
    if (field(result.id.dimensions, "label") == "planted")
      found.emplace_back(result.metrics.at("decode_tps").value, result.source.line);
  }
  EXPECT_EQ(found, planted);
  EXPECT_EQ(listed(ahead), listed(read_at(Pace::in_step, log)));
}

TEST(ReadingAhead, AnErrorOfEitherSideEndsBoth) {
  std::uint64_t taken = 0;
  const auto count = [&](std::span<const Line> lines) { taken += lines.size(); };
  const auto fail_late = [](LineBatches& batches) {
    for (std::uint64_t i = 1; i <= 50'000; ++i) batches.add({"line", i});
    throw Error({"source"}, "it broke", "mend it");
  };
  EXPECT_THAT(error_of([&] { read_ahead(fail_late, count); }), says("source", "it broke"));
  EXPECT_EQ(taken, 50'000U);

  const auto never_end = [](LineBatches& batches) {
    for (;;) batches.add({"line", 1});
  };
  const auto refuse = [](std::span<const Line>) { throw Error({"sink"}, "no more", "stop"); };
  EXPECT_THAT(error_of([&] { read_ahead(never_end, refuse); }), says("sink", "no more"));
}

TEST(WholeJson, ReadsAsItsLinesWould) {
  const std::string start = "{\n  \"schema\": 1,\n\n  \"results\": [\n";
  const std::string result = R"(    {"dimensions": {"a\"b": "c\u00e9"},)"
                             "\n\t"
                             R"("metrics": {"decode_tps": {"value": 9.5}}})";
  const std::string whole = start + result + ",\n" + result + "\n  ]\n}\n";
  const std::string with_title = whole + "# Title\n" + whole;
  for (const std::string& text :
       {whole, replaced(whole, "\n", "\r\n"), replaced(whole, "9.5", "9,5"),
        replaced(whole, "c\\u00e9", "c\u00a0d"), whole + whole, with_title}) {
    // A space before the first brace rules the short cut out.
    EXPECT_EQ(listed(read(text)), listed(read(" " + text))) << text;
  }
  EXPECT_EQ(read(whole).results.at(1).metrics.at("decode_tps").line, 8U);
}

TEST(ServerLog, ItsUsualLinesReadAsUnusualOnesDo) {
  const std::string log = data("llama-server.log");
  const std::string prefixed =
      replaced(replaced(log, "\nprompt eval", "\nslot print_timing: id 2 | task 0 | prompt eval"),
               "\n       eval", "\nslot print_timing: id 2 | task 0 | eval");
  for (const std::string& usual : {log, prefixed}) {
    const std::string unusual = replaced(replaced(usual, " ms /", " ms  /"), ": id ", ": slot id ");
    const Reading reading = read(usual);
    EXPECT_THAT(means(reading, "decode_tps"), are_near({408.787}));
    EXPECT_EQ(listed(reading), listed(read(unusual)));
  }
}

TEST(Thinning, KeepsEveryMetricsMeanWhateverRhythmTheLogHas) {
  for (const std::size_t runs : {1001U, 1500U, 2000U, 6000U}) {
    for (const std::size_t period : {2U, 3U, 1000U}) {
      std::vector<Result> results(runs, Result{{"f"}});
      for (std::size_t i = 0; i < runs; ++i) {
        results[i].metrics["always"] = {.value = i % period == 0 ? 60.0 : 40.0};
        if (i % period == 1) results[i].metrics["at times"] = {.value = static_cast<double>(i)};
      }
      const auto mean = [&](const char* metric) {
        return estimate(pool(results).begin()->second, metric).value().value;
      };
      const std::size_t fast_runs = (runs + period - 1) / period;
      const std::size_t last_at_times = runs - 1 - (runs - 2) % period;
      const std::vector wanted{40 + 20 * static_cast<double>(fast_runs) / static_cast<double>(runs),
                               static_cast<double>(1 + last_at_times) / 2};
      thin_out(results);
      EXPECT_EQ(results.size(), max_runs_kept);
      EXPECT_THAT((std::vector{mean("always"), mean("at times")}), are_near(wanted))
          << runs << " " << period;
    }
  }
}

TEST(Thinning, OfFewerRunsTakesOnlySamples) {
  const Measurement figures{.value = 7, .n = 5000, .samples = std::vector(1000, 7.0)};
  std::vector<Result> results(50, {.id = {"many"}, .metrics = {{"m", figures}}});
  results.resize(55, {.id = {"few"}, .metrics = {{"m", figures}}});
  thin_out(results);
  ASSERT_EQ(results.size(), 55U);
  EXPECT_EQ(results.front().metrics.at("m").samples.size(), 100U);
  EXPECT_EQ(results.front().metrics.at("m").n, 5000U);
  EXPECT_EQ(results.back().metrics.at("m").samples.size(), 1000U);
}

}  // namespace
}  // namespace tokgate::test::large_input_test
