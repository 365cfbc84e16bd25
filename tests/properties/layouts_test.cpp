// Properties that hold for every layout of every producer.
#include "properties/layouts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <filesystem>
#include <set>
#include <sstream>

#include "base/wording.hpp"
#include "properties/property.hpp"
#include "report/listing/listing.hpp"
#include "support/answers.hpp"
#include "support/shell.hpp"
#include "tokgate/text.hpp"
#include "unit/judging.hpp"

namespace tokgate::test::layouts_test {
namespace {

bool is_near(double a, double b) { return std::abs(a - b) <= 1e-7 * std::abs(b); }

std::string what_is_lost(const Result& wanted, const Result& got) {
  if (got.id.format != wanted.id.format) return "read as " + got.id.format;
  if (!got.invalid.empty()) return "invalid: " + got.invalid;
  if (field(got.id.dimensions, "label") != field(wanted.id.dimensions, "label"))
    return fmt::format("the label is '{}'", field(got.id.dimensions, "label"));
  for (const auto& [key, value] : wanted.id.dimensions) {
    if (field(got.id.dimensions, key) != value)
      return fmt::format("{} is '{}', not '{}'", key, field(got.id.dimensions, key), value);
  }
  for (const auto& [name, measurement] : wanted.metrics) {
    const Measurement* found = find_metric(got, name);
    if (found == nullptr || !is_near(found->value, measurement.value))
      return fmt::format("{} is not {}", name, measurement.value);
  }
  return {};
}

std::string what_is_lost(const Rendered& rendered, const std::string& saved) {
  const Reading reading = read(saved);
  std::string problem;
  if (reading.results.size() != rendered.results.size())
    problem = fmt::format("{} results", reading.results.size());
  if (!reading.warnings.empty()) problem = warnings(reading).front();
  if (sdk::contains(json_listing({reading.results, {}, plugins().metrics}), "not-to-be-kept"))
    problem = "a secret was kept";
  for (std::size_t i = 0; problem.empty() && i < rendered.results.size(); ++i)
    problem = what_is_lost(rendered.results[i], reading.results[i]);
  return problem.empty() ? "" : problem + ", from:\n" + saved;
}

std::string saved_somehow(const std::string& text) {
  const std::vector<std::pair<std::string, std::string>> around_lines{
      {"", "\r"},
      {"\x1b[36m", "\x1b[0m"},
      {"    ", "  "},
      {"> ", ""},
      {"#8 12.34 ", ""},
      {"[CI/bench]   | ", ""},
      {"engine-1  | ", ""},
      {"2026-01-02T03:04:05.1234567Z ", ""},
      {"2026-01-02T03:04:05.123456Z 01O ", ""},
      {"[pod/engine/main] 2026-01-02T03:04:05.123456789+01:00 ", ""}};
  const auto& [before, after] =
      around_lines.at(static_cast<std::size_t>(draw(0, std::ssize(around_lines) - 1)));
  std::istringstream lines(draw(0, 1) == 0 ? text : "```\n" + text + "```\n");
  std::string saved;
  for (std::string line; std::getline(lines, line);)
    saved.append(before).append(line).append(after).append("\n");
  return saved;
}

// Other layouts that can show the same run.
std::vector<std::string> siblings_of(const std::string& layout) {
  const std::string family = layout.substr(0, layout.rfind('.') + 1);
  std::vector<std::string> names;
  for (auto other = std::ranges::lower_bound(layout_names(), family);
       other != layout_names().end() && other->starts_with(family); ++other) {
    if (*other != layout) names.push_back(*other);
  }
  return names;
}

using Layout = testing::TestWithParam<std::string>;

TEST_P(Layout, ReadsBackAllThatWasRenderedHoweverItIsSaved) {
  EXPECT_EQ(counterexample([] {
              std::vector<MadeRun> runs = made_runs();
              const Rendered rendered = render(GetParam(), runs);
              const std::string problem = what_is_lost(rendered, rendered.text);
              return problem.empty() ? what_is_lost(rendered, saved_somehow(rendered.text))
                                     : problem;
            }),
            "");
}

TEST_P(Layout, NoCutInventsAFigure) {
  EXPECT_EQ(counterexample([]() -> std::string {
              std::vector<MadeRun> runs = made_runs();
              const Rendered rendered = render(GetParam(), runs);
              const std::string cut = rendered.text.substr(
                  0, static_cast<std::size_t>(draw(1, std::ssize(rendered.text))));
              Reading reading;
              error_of([&] { reading = read(cut); });
              for (std::size_t i = 0; i < reading.results.size(); ++i) {
                for (const auto& [name, got] : reading.results[i].metrics) {
                  const Measurement* wanted = find_metric(rendered.results.at(i), name);
                  // What is missing may be taken for a failure, which makes the run invalid.
                  const bool is_void =
                      (name == "output_tokens" && got.value == 0) ||
                      (name == "requests_failed" && !reading.results[i].invalid.empty());
                  if (wanted != nullptr && !is_void && !is_near(got.value, wanted->value))
                    return fmt::format("{} is {}, from:\n{}", name, got.value, cut);
                }
              }
              return {};
            }),
            "");
}

// No plugin takes another's lines, or lets one run's settings reach the next.
TEST_P(Layout, ReadsTheSameBelowAnyOtherFormat) {
  EXPECT_EQ(counterexample([]() -> std::string {
              const std::vector<std::string>& names = layout_names();
              const std::string& other =
                  names.at(static_cast<std::size_t>(draw(0, std::ssize(names) - 1)));
              if (sdk::before(other, ".") == sdk::before(GetParam(), ".")) return {};
              std::vector<MadeRun> first = made_runs();
              std::vector<MadeRun> second = made_runs();
              const std::string above = render(other, first).text;
              const std::string below = "\n## Next\n" + render(GetParam(), second).text;
              const std::vector<Result> both = read(above + below).results;
              std::vector<Result> alone = read(above).results;
              for (const Result& result : read(below).results) alone.push_back(result);
              const auto is_same = [](const Result& a, const Result& b) {
                return a.id == b.id && keys_of(a.metrics) == keys_of(b.metrics) &&
                       a.invalid == b.invalid;
              };
              return std::equal(both.begin(), both.end(), alone.begin(), alone.end(), is_same)
                         ? ""
                         : above + below;
            }),
            "");
}

using Family = testing::TestWithParam<std::string>;

TEST_P(Family, ARunInTwoLayoutsCountsOnce) {
  for (const std::string& other : siblings_of(GetParam())) {
    EXPECT_EQ(counterexample([&] {
                std::vector<MadeRun> runs = made_runs();
                const Scratch scratch;
                scratch.write("a", render(GetParam(), runs).text);
                scratch.write("b", render(other, runs).text);
                const std::size_t count =
                    read_runs({scratch.folder()}, formats(), plugins()).results.size();
                return count == runs.size()
                           ? ""
                           : fmt::format("{} results of {} runs", count, runs.size());
              }),
              "")
        << other;
  }
}

TEST_P(Family, ABaselineInOneLayoutMatchesARunInAnother) {
  for (const std::string& other : siblings_of(GetParam())) {
    EXPECT_EQ(
        counterexample([&]() -> std::string {
          std::vector<MadeRun> runs = made_runs();
          // AIPerf's CSV names no case, so one run is all that it can stand for.
          if (GetParam().starts_with("aiperf")) runs.resize(1);
          const Report report = checked(
              read(render(other, runs).text).results, {read(render(GetParam(), runs).text).results},
              "extends: none\nrules: [{name: same, metric: '*', max_drop: 1%, max_rise: 1%}]");
          if (report.verdict == Verdict::fail || report.verdict == Verdict::error)
            return sdk::join(statuses(report), ", ");
          return {};
        }),
        "")
        << other;
  }
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](char c) { return !sdk::is_alnum(c); }, '_');
  return name;
}

std::vector<std::string> with_siblings() {
  std::vector<std::string> names = layout_names();
  std::erase_if(names, [](const std::string& name) { return siblings_of(name).empty(); });
  return names;
}

INSTANTIATE_TEST_SUITE_P(All, Layout, testing::ValuesIn(layout_names()), test_name);
INSTANTIATE_TEST_SUITE_P(All, Family, testing::ValuesIn(with_siblings()), test_name);

std::vector<std::string> bundled_ids() {
  std::vector<std::string> ids;
  for (const char* kind : {SOURCE_DIR "/plugins/formats", SOURCE_DIR "/plugins/metrics"}) {
    for (const auto& folder : std::filesystem::directory_iterator(kind))
      ids.push_back(folder.path().filename());
  }
  return ids;
}

using Bundled = testing::TestWithParam<std::string>;

TEST_P(Bundled, PassesVerifyOnAllItsLayouts) {
  const Shell shell;
  if (std::filesystem::exists(SOURCE_DIR "/plugins/metrics/" + GetParam())) {
    shell.write("samples/serving", data("sglang-joined.txt"));
    shell.write("samples/answers", vllm_record(prose(3, 1, 9)));
    shell.write(
        "samples/sweep",
        "| PP | TG | N_KV | T_PP s | S_PP t/s | T_TG s | S_TG t/s |\n|-|-|-|-|-|-|-|\n"
        "| 8 | 8 | 0 | 1.0 | 8.00 | 1.0 | 9.00 |\n| 8 | 8 | 8 | 1.0 | 8.00 | 1.0 | 7.00 |\n");
  }
  for (const std::string& layout : layout_names()) {
    if (!layout.starts_with(GetParam() + ".")) continue;
    counterexample([&] {
      std::vector<MadeRun> runs = made_runs();
      shell.write("samples/" + layout, render(layout, runs).text);
      return "";
    });
  }
  if (GetParam() == "tokgate")
    shell.write("samples/own.json", shell.run("tokgate show tabbyapi.txt --json").out);
  const bool serves = sdk::is_among(GetParam(), {"patterns", "formulas"});
  const Outcome outcome =
      shell.run(fmt::format("tokgate plugin verify {}/{}.* {}", shell_quoted(PLUGIN_DIR),
                            GetParam(), serves ? "" : "samples"));
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(sdk::contains(outcome.out, "skipped"), serves) << outcome.out;
}

INSTANTIATE_TEST_SUITE_P(All, Bundled, testing::ValuesIn(bundled_ids()), test_name);

TEST(Layouts, CoverEveryBundledProducer) {
  std::set<std::string> covered{"tokgate"};
  for (const std::string& name : layout_names()) covered.emplace(sdk::before(name, "."));
  for (const Plugin& plugin : plugins().all)
    EXPECT_EQ(covered.contains(plugin.id), plugin.format.has_value()) << plugin.id;
}

}  // namespace
}  // namespace tokgate::test::layouts_test
