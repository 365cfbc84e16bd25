// What the fuzzers once found stays mended, and their targets stay in working order.
#include <filesystem>

#include "base/digest.hpp"
#include "baseline/store.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "fuzz/targets.hpp"
#include "unit/common.hpp"

namespace tokgate::test::fuzz_test {
namespace {

TEST(Fuzzers, NothingThatTheyFoundIsBack) {
  const auto targets = fuzz_targets();
  const std::vector<std::string> found =
      list_files(SOURCE_DIR "/tests/fuzz/found", Depth::recursive);
  ASSERT_THAT(found, Not(IsEmpty()));
  for (const std::string& path : found) {
    const FuzzTarget& target = targets.at(std::filesystem::path(path).parent_path().filename());
    EXPECT_NO_THROW(target(read_file(path, 1))) << path;
  }
}

TEST(Fuzzers, EveryFormatHasATargetThatTakesAnyOthersOutput) {
  const auto targets = fuzz_targets();
  std::vector<std::string> wanted{"input", "policy", "baseline", "draft"};
  for (const auto& folder : std::filesystem::directory_iterator(SOURCE_DIR "/plugins/formats"))
    wanted.push_back(folder.path().filename());
  EXPECT_THAT(targets, testing::SizeIs(wanted.size()));
  for (const std::string& name : wanted) {
    ASSERT_TRUE(targets.contains(name)) << name;
    for (const char* file : {"awkward.json", "tuning.txt", "by-seed.yaml"})
      EXPECT_NO_THROW(targets.at(name)(data(file))) << name << " on " << file;
  }
}

// A target returns quietly from an input that it refuses. So the tests below show that their input
// is accepted, and thereby reaches the target's checks, before they also damage it.
void expect_no_fault(const FuzzTarget& target, const std::string& input) {
  EXPECT_NO_THROW(target(input));
  constexpr std::size_t parts = 12;
  for (std::size_t part = 1; part < parts; ++part) {
    const std::size_t at = input.size() * part / parts;
    EXPECT_NO_THROW(target(input.substr(0, at))) << "cut at " << at;
    EXPECT_NO_THROW(target(std::string(input).insert(at, "\xff\x1b["))) << "garbled at " << at;
  }
}

TEST(Fuzzers, ARealLogIsRecordedAndPassesAgainstItself) {
  const auto targets = fuzz_targets();
  for (const auto& [format, file] : {std::pair("llama-bench", "llama-bench.md"),
                                     {"llama-timings", "llama-server.log"},
                                     {"sglang", "sglang-joined.txt"},
                                     {"tabbyapi", "tabbyapi.txt"}}) {
    SCOPED_TRACE(file);
    std::string log = data(file);
    // The target judges only one input in 16, chosen by its digest.
    for (int i = 0; digest(log) % 16 != 0; ++i) log += std::to_string(i) + "\n";
    const Reading reading = read(log);
    ASSERT_THAT(reading.results, Not(IsEmpty()));
    EXPECT_EQ(reading.results.front().id.format, format);
    expect_no_fault(targets.at(format), log);
    expect_no_fault(targets.at("input"), log);
  }
}

TEST(Fuzzers, ARealPolicyAndBaselineAreJudgedAndReported) {
  const auto targets = fuzz_targets();
  ASSERT_EQ(error_of([] { policy(data("by-seed.yaml")); }), "");
  expect_no_fault(targets.at("policy"), data("by-seed.yaml"));

  std::string records;
  for (const std::string& path : list_files(SOURCE_DIR "/baselines/example", Depth::flat)) {
    if (!path.ends_with(".json")) continue;
    const std::string record = read_file(path, 1);
    ASSERT_THAT(parse_record(record, path).results, Not(IsEmpty()));
    records += (records.empty() ? "" : "\f") + record;
  }
  ASSERT_THAT(records, Not(IsEmpty()));
  expect_no_fault(targets.at("baseline"), records);
}

}  // namespace
}  // namespace tokgate::test::fuzz_test
