#include <filesystem>

#include "baseline/replay.hpp"
#include "baseline/store.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "unit/judging.hpp"

namespace tokgate::test::baseline_test {
namespace {

Record run_of(double speed, const std::string& commit = "") {
  return {.commit = commit, .results = {result({speed})}};
}

std::vector<double> speeds(const std::string& folder) {
  std::vector<double> values;
  for (const Record& record : load_baseline(folder)) {
    for (const double value : means({record.results, {}}, "decode_tps")) values.push_back(value);
  }
  return values;
}

TEST(Baseline, ARecordLosesNothing) {
  Record record{.sequence = 3,
                .digest = "d",
                .commit = "abc",
                .accept = "a \"reason\"\n模型",
                .results = read(data("tuning.txt") + "\n" + data("tabbyapi.txt")).results};
  record.results[0].curves = {{"decode_tps", "depth", {1, 2}, {0.1, 1e-9}}};
  record.results[0].metrics["joules"] = {.value = 1.0 / 3, .unit = "J", .better = Better::lower};
  const Record again = parse_record(to_json(record), "r.json");
  EXPECT_EQ(to_json(again), to_json(record));
  EXPECT_EQ(again.accept, record.accept);
  EXPECT_EQ(again.results.at(0).metrics.at("joules").value, 1.0 / 3);
}

TEST(Baseline, TheFirstFormatStillOpensWhole) {
  const std::vector<Record> records = load_baseline(SOURCE_DIR "/tests/data/baseline-format-1");
  ASSERT_EQ(records.size(), 2U);
  EXPECT_THAT(dimension({records[0].results, {}}, "label"), ElementsAre("FP16 cache", "Q8 cache"));
  EXPECT_THAT(records[0].results.at(0).metrics.at("decode_tps").samples,
              ElementsAre(31.2, 30.8, 31.0));
  EXPECT_EQ(records[1].accept, "a new kernel");
  EXPECT_EQ(records[1].results.at(0).metrics.at("prefill_tps").stddev, 21.4);
  EXPECT_EQ(field(records[1].results.at(0).environment, "gpu"), "NVIDIA GeForce RTX 4090");
}

TEST(Baseline, NoKeyOfTheFirstFormatIsLost) {
  const std::string folder = SOURCE_DIR "/tests/data/baseline-format-1-every-key";
  const std::vector<Record> records = load_records(folder);
  ASSERT_EQ(records.size(), 5U);
  for (const Record& record : records) {
    EXPECT_EQ(to_json(record), read_file(record.path, 1));
    EXPECT_EQ(content_digest(record), record.digest);
  }
  EXPECT_THAT(dimension({load_baseline(folder).at(1).results, {}}, "model"), ElementsAre("tiny"));
}

TEST(Baseline, SortsBySequenceWhateverTheFilesAreCalled) {
  const Scratch scratch;
  std::filesystem::rename(add_record(scratch.folder(), run_of(1)).path, scratch.path("z.json"));
  std::filesystem::rename(add_record(scratch.folder(), run_of(2)).path,
                          scratch.path("2026-01-01.json"));
  EXPECT_THAT(add_record(scratch.folder(), run_of(3)).path, HasSubstr("/000003-"));
  EXPECT_THAT(speeds(scratch.folder()), ElementsAre(1, 2, 3));
}

TEST(Baseline, TheSameResultsOfOneCommitCountOnce) {
  const Scratch scratch;
  const Scratch branch;
  add_record(scratch.folder(), run_of(1, "a"));
  EXPECT_TRUE(add_record(scratch.folder(), run_of(1, "a")).is_repeat);
  std::filesystem::copy(add_record(branch.folder(), run_of(1, "a")).path, scratch.folder());
  EXPECT_THAT(speeds(scratch.folder()), ElementsAre(1));
  for (const Record& record : {run_of(2, "a"), run_of(1, "b"), run_of(1), run_of(1)})
    add_record(scratch.folder(), record);
  EXPECT_THAT(speeds(scratch.folder()), ElementsAre(1, 2, 1, 1, 1));
}

TEST(Baseline, ARetiredCaseComesBackOnlyWhenItIsRecordedAgain) {
  const Scratch scratch;
  add_record(scratch.folder(), run_of(1, "a"));
  add_record(scratch.folder(), {.kind = RecordKind::retire, .results = {{.id = result({}).id}}});
  EXPECT_THAT(speeds(scratch.folder()), IsEmpty());
  add_record(scratch.folder(), run_of(1, "a"));
  EXPECT_THAT(speeds(scratch.folder()), ElementsAre(1));
}

TEST(Baseline, ADamagedFileIsRefusedByName) {
  const std::string whole = to_json({.sequence = 1, .digest = "d", .results = {result({9})}});
  const auto refusal = [](const std::string& text) {
    return error_of([&] { parse_record(text, "r.json"); });
  };
  for (std::size_t end = 0; end + 1 < whole.size(); ++end)
    EXPECT_THAT(refusal(whole.substr(0, end)), StartsWith("r.json")) << end;
  EXPECT_THAT(refusal(whole + whole), HasSubstr("damaged"));
  EXPECT_THAT(refusal(replaced(whole, "  \"kind\"", "<<<<<<< HEAD\n  \"kind\"")),
              says("r.json:2", "damaged"));
  EXPECT_THAT(refusal(replaced(whole, "\"schema\": 1", "\"schema\": 2")),
              says("r.json:2", "upgrade"));
  EXPECT_THAT(refusal(replaced(whole, "\"run\"", "\"later\"")), HasSubstr("upgrade"));
  EXPECT_THAT(refusal(replaced(whole, "\"value\": 9", "\"value\": null")),
              says("r.json:10", "'value'"));
  for (const std::string better : {R"("Higher")", R"("")", "1"})
    EXPECT_THAT(refusal(replaced(whole, "\"value\": 9", R"("value": 9, "better": )" + better)),
                says("r.json:10", "'better'"));
  EXPECT_THAT(refusal(R"({"schema": 1, "results": []})"), HasSubstr("no baseline record"));
  EXPECT_EQ(refusal("\uFEFF" + replaced(whole, "\n", "\r\n")), "");
}

}  // namespace
}  // namespace tokgate::test::baseline_test
