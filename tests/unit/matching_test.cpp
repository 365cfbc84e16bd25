#include "match/pooling.hpp"
#include "unit/judging.hpp"

namespace tokgate::test::matching_test {
namespace {

const Fields plain{{"model", "m"}};
const Fields with_fa{{"model", "m"}, {"fa", "1"}};
const Fields without_fa{{"model", "m"}, {"fa", "0"}};

TEST(Matching, ACaseSurvivesANewColumn) {
  const Report report = checked({result({80}, with_fa)}, {{result({100}, plain)}});
  EXPECT_THAT(statuses(report), ElementsAre("fail decode_tps"));
  EXPECT_THAT(note_texts(report), Contains(HasSubstr("only one has fa")));
}

TEST(Matching, ItsOldNameIsNotMissingOnceTheNewOneIsRecorded) {
  const std::vector<Results> records{{result({92}, plain)}, {result({90}, with_fa)}};
  EXPECT_THAT(statuses(checked({result({90}, with_fa)}, records)), ElementsAre("pass decode_tps"));
  const Fields third{{"model", "m"}, {"fa", "1"}, {"mmap", "0"}};
  EXPECT_THAT(statuses(checked({result({90}, third)}, records)), ElementsAre("pass decode_tps"));
}

TEST(Matching, RecordsMayTakeTurnsBetweenLayoutsOrBuilds) {
  for (const bool by_layout : {true, false}) {
    const auto form = [&](bool rich, double rate) {
      Result made =
          result({rate}, rich ? with_fa : plain, {{"build", by_layout || rich ? "a" : "b"}});
      made.layout = by_layout && rich ? "json" : "markdown";
      return made;
    };
    const std::vector<Results> records{
        {form(true, 99)}, {form(false, 100)}, {form(true, 99)}, {form(false, 100)}};
    for (const bool rich : {true, false}) {
      EXPECT_THAT(statuses(checked({form(rich, 100)}, records)), ElementsAre("pass decode_tps"));
      const Report slow = checked({form(rich, 90)}, records);
      EXPECT_THAT(statuses(slow), ElementsAre("fail decode_tps"));
      EXPECT_THAT(in_words(slow.findings.at(0)).detail, HasSubstr("4 records"));
    }
  }
}

TEST(Matching, CasesThatWereRecordedTogetherAreNeverJoined) {
  EXPECT_THAT(
      statuses(checked({result({9}, with_fa)}, {{result({9}, plain), result({9}, with_fa)}})),
      ElementsAre("missing decode_tps", "pass decode_tps"));
}

TEST(Matching, TwoFormsFromOneBuildAreNotJoinedSilently) {
  const Result bare = result({9}, plain, {{"build", "a"}});
  const Result tuned = result({9}, with_fa, {{"build", "a"}});
  EXPECT_THAT(statuses(checked({bare}, {{tuned}, {bare}})),
              ElementsAre("missing decode_tps", "pass decode_tps"));
  EXPECT_EQ(checked({tuned}, {{bare}, {tuned}}).verdict, Verdict::warn);
  EXPECT_EQ(checked({bare}, {{result({9}, with_fa)}, {bare}}).verdict, Verdict::fail);
  EXPECT_EQ(checked({bare}, {{result({9}, with_fa, {{"build", "old"}})}, {bare}}).verdict,
            Verdict::pass);
}

TEST(Matching, ACaseIsFoundWhetherOrNotItsLogNeedsSections) {
  const auto under = [](const std::string& heading) {
    return "# " + heading + "\n## Cold\n9 tokens generated in 1.0 seconds (9.0 T/s)\n";
  };
  const Results one = read(under("A")).results;
  const Results both = read(under("A") + under("B")).results;
  EXPECT_THAT(statuses(checked(one, {both})),
              testing::IsSupersetOf({"missing output_tps", "pass output_tps"}));
  EXPECT_THAT(statuses(checked(both, {one})),
              testing::IsSupersetOf({"new output_tps", "pass output_tps"}));
}

TEST(Matching, FewerCardsOfOneModelAreTheSameHardware) {
  const Results two_cards{result({200}, plain, {{"gpu", "L4, L4"}})};
  EXPECT_THAT(statuses(checked({result({20}, plain, {{"gpu", "L4"}})}, {two_cards})),
              ElementsAre("fail decode_tps"));
}

TEST(Matching, OnlyOneToOneCounts) {
  const Results two{result({9}, with_fa), result({9}, without_fa)};
  EXPECT_THAT(statuses(checked(two, {{result({9}, plain)}})),
              ElementsAre("missing decode_tps", "new decode_tps", "new decode_tps"));
  EXPECT_THAT(statuses(checked({result({9}, plain)}, {{two[0]}, {two[1]}})),
              ElementsAre("missing decode_tps", "missing decode_tps", "new decode_tps"));
  EXPECT_THAT(statuses(checked({result({9}, {{"other", "x"}})}, {{result({9}, plain)}})),
              ElementsAre("missing decode_tps", "new decode_tps"));
}

TEST(Matching, OnlyTheSameHardwareIsUsedOrMissed) {
  const Fields small{{"gpu", "L4"}};
  const Fields large{{"gpu", "H100"}, {"cpu", "EPYC"}};
  const std::vector<Results> records{
      {result({10}, plain, small)},
      {result({90}, plain, large), result({90}, {{"model", "big"}}, large)}};
  EXPECT_THAT(statuses(checked({result({10}, plain, small)}, records)),
              ElementsAre("pass decode_tps"));
  const Report elsewhere = checked({result({10}, plain, {{"gpu", "A10"}})}, records);
  EXPECT_EQ(elsewhere.verdict, Verdict::error);
  EXPECT_THAT(note_texts(elsewhere), ElementsAre(HasSubstr("This run is from A10")));
}

TEST(Pooling, RefusesWhatIsAmbiguous) {
  Results runs{result({9}, plain, {{"gpu", "L4"}}), result({9}, plain, {{"gpu", "H100"}})};
  EXPECT_THAT(error_of([&] { require_one_hardware(pool(runs)); }), HasSubstr("H100"));
  runs[0].unnamed = runs[1].unnamed = true;
  EXPECT_EQ(error_of([&] { require_named(pool(runs)); }), "");
  runs[1].source.file = "b.log";
  EXPECT_THAT(error_of([&] { require_named(pool(runs)); }), says("b.log", "--files"));
}

TEST(Pooling, WarnsOfOtherBuildsAndWorkloads) {
  const auto warned = [](const Results& runs) {
    return warnings({{}, pooling_warnings(pool(runs), plugins().metrics)});
  };
  EXPECT_THAT(warned({result({9}, plain, {{"build", "a"}}), result({9}, plain, {{"build", "b"}})}),
              ElementsAre(HasSubstr("build (b against a)")));
  EXPECT_THAT(
      warned({with(result({9}), "input_tokens", 100), with(result({9}), "input_tokens", 200)}),
      ElementsAre(HasSubstr("workload")));
  EXPECT_THAT(warned({result({9}), result({5})}), IsEmpty());
}

Report compared(const Results& base, const Results& current, const std::vector<Selector>& from = {},
                const std::vector<Selector>& to = {}) {
  const Policy gate = policy("version: 1\nextends: default");
  return judge(match_sides(pool(base), pool(current), from, to), {gate, plugins().metrics},
               {Mode::sides});
}

TEST(Sides, WhatHasOneValueOnEachIsTheChangeUnderTest) {
  const auto side = [](const char* fa, double a, double b) {
    return Results{result({a}, {{"fa", fa}, {"test", "a"}}),
                   result({b}, {{"fa", fa}, {"test", "b"}})};
  };
  const Report report = compared(side("0", 10, 20), side("1", 10, 15));
  EXPECT_THAT(statuses(report), ElementsAre("fail decode_tps", "pass decode_tps"));
  EXPECT_THAT(note_texts(report), Contains("Change under test: fa from '0' to '1'."));
}

TEST(Sides, WhatOneLayoutDoesntPrintIsNoChange) {
  Results table{result({10}, plain)};
  Results record{result({10}, with_fa)};
  table[0].layout = "markdown";
  record[0].layout = "json";
  EXPECT_THAT(note_texts(compared(table, record)), AllOf(Contains(HasSubstr("only one shows fa")),
                                                         Not(Contains(HasSubstr("under test")))));
}

TEST(Sides, PairOnWhatTheWildcardsMatched) {
  const auto at = [](const char* label, double speed) {
    return result({speed}, {{"label", label}});
  };
  const Report report =
      compared({at("a/c1", 10), at("a/c2", 20), at("a/c3", 30)}, {at("bb/c2", 20), at("bb/c1", 5)},
               {{"label", {"a/*"}}}, {{"label", {"bb/*"}}});
  EXPECT_THAT(statuses(report),
              ElementsAre("fail decode_tps", "missing decode_tps", "pass decode_tps"));
  EXPECT_EQ(report.findings.at(0).baseline, 10);
}

TEST(Sides, OtherHardwareIsOnlyAWarning) {
  const Report report =
      compared({result({9}, plain, {{"gpu", "L4"}})}, {result({9}, plain, {{"gpu", "H100"}})});
  EXPECT_EQ(report.verdict, Verdict::warn);
  EXPECT_THAT(warnings({{}, report.warnings}), ElementsAre(HasSubstr("different hardware")));
}

}  // namespace
}  // namespace tokgate::test::matching_test
