// The public text and number helpers, and the small values of the model.
#include <cmath>

#include "base/wording.hpp"
#include "model/case_names.hpp"
#include "model/samples.hpp"
#include "model/selector.hpp"
#include "tokgate/number.hpp"
#include "unit/common.hpp"

namespace tokgate::test::helpers_test {
namespace {

TEST(Fields, KeepTheFirstValueOfEachKeyInOrder) {
  for (const int count : {3, 30}) {
    Fields fields;
    std::map<std::string, std::string> expected;
    for (int i = 2 * count; i > 0; --i) {
      const std::string key = std::to_string(i * 7 % count);
      EXPECT_EQ(fields.add(key, std::to_string(i)),
                expected.emplace(key, std::to_string(i)).first->second);
    }
    EXPECT_EQ(keys_of(fields), keys_of(expected));
    for (const auto& [key, value] : expected) {
      EXPECT_EQ(field(fields, key), value);
      EXPECT_TRUE(fields.erase(key));
      EXPECT_FALSE(fields.contains(key) || fields.erase(key));
    }
  }
}

TEST(Number, ReadsEveryLocale) {
  for (const char* text :
       {"6812.74", "6812,74", "6,812.74", "6.812,74", " +6812.74 ", "6.81274e+3"}) {
    EXPECT_EQ(sdk::parse_number(text), 6812.74) << text;
  }
  EXPECT_EQ(sdk::parse_number("1,234,567"), 1234567);
  EXPECT_EQ(sdk::parse_number("0,125"), 0.125);
}

TEST(Number, GuessesNothing) {
  for (const char* text : {"1,234", "", "12x", "1.2.3", "1,2,3", "0x10", "xxx", "...", "1e999"}) {
    EXPECT_EQ(sdk::parse_number(text), std::nullopt) << text;
  }
}

TEST(Number, KnowsTheWordsForNotMeasured) {
  for (const char* text : {"nan", "-nan", "inf", "Infinity", "N/A", "Indeterminate", "null"}) {
    EXPECT_TRUE(std::isnan(sdk::parse_number(text).value_or(0))) << text;
  }
}

TEST(Number, ACountIsWholeSoItsCommaGroups) {
  EXPECT_EQ(sdk::parse_count("1,234"), 1234);
  EXPECT_EQ(sdk::parse_count("64.0"), 64);
  EXPECT_EQ(sdk::parse_count("1.5"), std::nullopt);
  EXPECT_EQ(sdk::parse_count("-3"), std::nullopt);
}

TEST(Scan, FindsFiguresWhateverThePadding) {
  EXPECT_THAT(sdk::scan<2>("x: time =   12,5 ms /3 runs", "time = {} ms / {} runs"),
              testing::Optional(ElementsAre("12,5", "3")));
  EXPECT_THAT(sdk::scan<1>("(at 14.75 T/s)", "{} T/s"), testing::Optional(ElementsAre("14.75")));
}

TEST(Scan, NeverTakesAPartOfAFigure) {
  EXPECT_FALSE(sdk::scan<1>("rate: 14.7x5 T/s", "{} T/s"));
  EXPECT_FALSE(sdk::scan<1>("rate: 14.7", "rate: {} T/s"));
}

TEST(Glob, OnlyStarAndQuestionMarkAreSpecial) {
  EXPECT_TRUE(glob_matches("*Split: [23.3*", "Auto Split: [23.3, 19.6]"));
  EXPECT_TRUE(glob_matches("mod?le", "modèle"));
  EXPECT_TRUE(glob_matches("a*b*c", "a-b-b-c"));
  EXPECT_FALSE(glob_matches("[ab]", "a"));
  EXPECT_FALSE(glob_matches("a.c", "abc"));
  EXPECT_FALSE(glob_matches("a*b", "a-b-c"));
}

TEST(Glob, TellsWhatTheWildcardsMatched) {
  EXPECT_THAT(glob_captures("load/*/c?-*", "load/a/b/c4-s1"),
              testing::Optional(ElementsAre("a/b", "4", "s1")));
}

TEST(Selector, OnlyTheEmptyGlobMatchesAnAbsentDimension) {
  const Case id{"f", {{"fa", "1"}}};
  EXPECT_FALSE(selects(std::vector<Selector>{{"mla", {"*"}}}, id));
  EXPECT_TRUE(selects(std::vector<Selector>{{"mla", {""}}, {"format", {"f"}}}, id));
}

TEST(Samples, MeanAndCountCoverAllButOnlySomeAreKept) {
  Samples samples;
  for (int i = 1; i <= 9999; ++i) samples.add(i);
  const Measurement summary = samples.measurement();
  EXPECT_EQ(summary.n, 9999U);
  EXPECT_DOUBLE_EQ(summary.value, 5000);
  EXPECT_NEAR(summary.stddev.value_or(0), std::sqrt(9999.0 * 10000 / 12), 1e-6);
  EXPECT_LE(summary.samples.size(), 1000U);
  EXPECT_GT(summary.samples.back(), 9900);
}

TEST(CaseNames, UseOnlyWhatTellsCasesApart) {
  const auto id = [](const char* label, const char* test) {
    return Case{
        "f",
        {{"label", label}, {"test", test}, {"model", "m"}, {"args", std::string("-x ") + label}}};
  };
  const CaseKeys keys = telling_keys({id("a", "pp"), id("a", "tg"), id("b", "pp")});
  EXPECT_EQ(case_name(id("a", "tg"), keys), "a, test=tg");
  EXPECT_EQ(case_name(id("b", "pp"), keys), "b");
}

}  // namespace
}  // namespace tokgate::test::helpers_test
