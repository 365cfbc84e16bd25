// What the fuzzers once found stays mended, and their targets stay in working order.
#include <filesystem>

#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "fuzz/targets.hpp"
#include "unit/common.hpp"

namespace tokgate::test {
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
  for (const auto& folder : std::filesystem::directory_iterator(SOURCE_DIR "/plugins/formats"))
    EXPECT_TRUE(targets.contains(folder.path().filename())) << folder.path();
  for (const auto& [name, target] : targets) {
    for (const char* file : {"awkward.json", "tuning.txt", "by-seed.yaml"})
      EXPECT_NO_THROW(target(data(file))) << name << " on " << file;
  }
}

}  // namespace
}  // namespace tokgate::test
