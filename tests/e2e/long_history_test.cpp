// A check forgets most of a long history as it reads it, and `record` reads only its ends.
#include <fmt/format.h>

#include "baseline/store.hpp"
#include "e2e/program.hpp"

namespace tokgate::test::long_history_test {
namespace {

class LongHistory : public ProgramTest {
 protected:
  void SetUp() override {
    for (int night = 0; night < 600; ++night) {
      const double jitter = 1 + (night * 7 % 11 - 5) / 2000.0;
      // `a` takes a step that nobody accepts, `b` slides, and `c` ran only for a while.
      Record record{.commit = fmt::format("n{}", night),
                    .results = {result("a", jitter * (night < 100 ? 100 : 93.5)),
                                result("b", jitter * (100 - night / 50.0))}};
      if (night > 200 && night < 210) record.results.push_back(result("c", 50));
      add_record(path("b"), std::move(record));
    }
  }

  static Result result(const std::string& label, double speed) {
    return {.id = {"tokgate", {{"label", label}}}, .metrics = {{"decode_tps", {.value = speed}}}};
  }
};

TEST_F(LongHistory, ItsVerdictIsThatOfTheWholeHistory) {
  const std::string check = "./bench.sh 93.5 88 >run; tokgate check run --baseline b --json";
  // A page draws every record, so they are all held for it.
  EXPECT_EQ(expect(1, check), expect(1, check + " --report html=page.html"));
  EXPECT_THAT(unwrapped(expect(1, check)),
              AllOf(HasSubstr("since commit n100"),
                    HasSubstr("beyond max_drift 7.5%. Measured from the first level, at commit n0"),
                    HasSubstr(R"("missing": 1)")));
  expect(0,
         "tokgate baseline rename --baseline b --where label=a --to label=d && tokgate baseline "
         "retire --baseline b --where label=c");
  EXPECT_THAT(expect(0, "LABELS=d ./bench.sh 93.5 | tokgate check - --baseline b --where label=d"),
              HasSubstr("n100"));
  expect(0, R"(sed -i 's/"value"/"worth"/' b/000300-*)");
  EXPECT_THAT(expect(2, check), HasSubstr("000300-"));
}

TEST_F(LongHistory, RecordFindsACaseThatHasNotRunLately) {
  EXPECT_THAT(expect(0, "LABELS=c ./bench.sh 30 | tokgate record - --baseline b"),
              HasSubstr("50 -> 30"));
}

}  // namespace
}  // namespace tokgate::test::long_history_test
