// The quick ways to search a line and to read a number agree with the plain ways.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "properties/property.hpp"
#include "read/markers.hpp"
#include "tokgate/number.hpp"

namespace tokgate::test::searching_test {
namespace {

// Few letters, so that there are many near misses.
std::string drawn_text(std::string_view letters, std::int64_t longest) {
  std::string text(static_cast<std::size_t>(draw(0, longest)), ' ');
  for (char& c : text) c = letters[static_cast<std::size_t>(draw(0, std::ssize(letters) - 1))];
  return text;
}

template <typename Once>
std::string counterexample_in_many(int tries, const Once& once) {
  return counterexample([&] {
    std::string problem;
    for (int i = 0; i < tries && problem.empty(); ++i) problem = once();
    return problem;
  });
}

TEST(Searching, FindsWhatTheStandardLibraryFinds) {
  EXPECT_EQ("", counterexample_in_many(20, [] {
              const std::string text = drawn_text("ab\xC3", 70);
              const std::string part = drawn_text("ab\xC3", 5);
              const auto from = static_cast<std::size_t>(draw(0, 72));
              return sdk::position_of(text, part, from) == text.find(part, from)
                         ? ""
                         : fmt::format("'{}' in '{}'", part, text);
            }));
}

TEST(Searching, TextsOfAnyLengthDifferByOneByteAnywhere) {
  for (std::size_t size = 0; size < 40; ++size) {
    const std::string text(size, 'a');
    EXPECT_TRUE(sdk::same_text(text, std::string(size, 'a'))) << size;
    EXPECT_FALSE(sdk::same_text(text, text + 'a')) << size;
    for (std::size_t at = 0; at < size; ++at) {
      std::string other = text;
      other[at] = 'b';
      EXPECT_FALSE(sdk::same_text(text, other)) << other;
    }
  }
}

TEST(Searching, MarkersOfAnyLengthAreFoundAnywhere) {
  EXPECT_EQ("", counterexample([]() -> std::string {
              constexpr std::string_view letters("ab \0\xC3", 5);
              std::vector<std::vector<std::string>> lists(static_cast<std::size_t>(draw(1, 70)));
              for (auto& list : lists) list = {drawn_text(letters, 12)};
              const Markers markers(lists);
              for (const auto& planted : lists) {
                const std::string line =
                    drawn_text(letters, 9) + planted.front() + drawn_text(letters, 9);
                std::uint64_t wanted = 0;
                for (std::size_t i = 0; i < lists.size(); ++i)
                  wanted |=
                      line.find(lists[i].front()) == std::string::npos ? 0 : Markers::bit_of(i);
                if (markers.find(line) != wanted) return line;
              }
              return {};
            }));
}

TEST(Searching, APatternThatStartsWithAFigureTakesTheFirstPlaceThatFits) {
  EXPECT_EQ("", counterexample_in_many(50, []() -> std::string {
              const std::string text = drawn_text("12., -ss/", 14);
              std::array<std::string_view, 1> wanted;
              bool fits = false;
              for (std::size_t at = 0; at < text.size() && !fits; ++at) {
                const bool is_inside = at > 0 && (sdk::is_alnum(text[at - 1]) ||
                                                  text[at - 1] == '.' || text[at - 1] == ',');
                fits = !is_inside &&
                       sdk::detail::scan_here(std::string_view(text).substr(at), "{} s", wanted);
              }
              const auto found = sdk::scan<1>(text, "{} s");
              return (fits ? found && (*found)[0].data() == wanted[0].data() : !found) ? "" : text;
            }));
}

TEST(Numbers, AreRoundedAsTheCLibraryRoundsThem) {
  EXPECT_EQ("", counterexample_in_many(50, []() -> std::string {
              const std::string text =
                  "1" + drawn_text("0123456789", 9) + "." + drawn_text("0123456789", 9);
              return sdk::parse_plain(text) == std::strtod(text.c_str(), nullptr) ? "" : text;
            }));
}

}  // namespace
}  // namespace tokgate::test::searching_test
