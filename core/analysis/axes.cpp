#include "analysis/axes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <tuple>

#include "base/ranges.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

// A command line repeats what other dimensions say, and has dozens of numbers.
constexpr std::size_t max_numbers = 8;

struct Span {
  std::size_t start;
  std::size_t end;
};

std::vector<Span> numbers_in(std::string_view text) {
  std::vector<Span> spans;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!sdk::is_digit(text[i])) continue;
    const std::size_t start = i;
    while (i < text.size() && (sdk::is_digit(text[i]) || (text[i] == '.' && i + 1 < text.size() &&
                                                          sdk::is_digit(text[i + 1]))))
      ++i;
    spans.push_back({start, i});
  }
  return spans;
}

std::string axis_name(const std::string& key, std::string_view value, Span number) {
  std::size_t end = number.start;
  if (end > 0 && sdk::contains("=:_- ", value.substr(end - 1, 1))) --end;
  std::size_t start = end;
  while (start > 0 && sdk::is_letter(value[start - 1])) --start;
  return fmt::format("{} in {}", start == end ? "the number" : value.substr(start, end - start),
                     key);
}

// Two values in a name may be anything, a hundred are a serial number, and 0 and 1 are a switch.
bool is_curve(const std::map<double, std::size_t>& members, bool is_inside_a_name) {
  constexpr std::size_t max_in_a_name = 64;
  const std::size_t count = members.size();
  if (is_inside_a_name) return count >= 3 && count <= max_in_a_name;
  return count >= 3 || (count == 2 && members.rbegin()->first > 1);
}

// Leaves those dimensions out for each format whose cases can be told apart without them.
void drop_needless(std::vector<Case>& cases, std::initializer_list<const char*> keys) {
  std::vector<Case> bare = cases;
  std::set<Case> seen;
  std::set<std::string> needing_them;
  for (Case& id : bare) {
    for (const char* key : keys) id.dimensions.erase(key);
    if (!seen.insert(id).second) needing_them.insert(id.format);
  }
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!needing_them.contains(cases[i].format)) cases[i] = std::move(bare[i]);
  }
}

// A command line repeats the number that a sweep varies, and more prompts are often sent as the
// load grows, so its cases would differ in several places.
std::vector<Case> without_echoes(std::span<const Case* const> cases) {
  std::vector<Case> named = mapped(cases, [](const Case* id) { return *id; });
  drop_needless(named, {"args", "env"});
  drop_needless(named, {"num_prompts"});
  return named;
}

// Where the command line is needed, the argument that repeats the swept value gives way.
void mask_echo(Case& shared, const std::string& value) {
  std::vector<std::string_view> words = sdk::split(field(shared.dimensions, "args"), " ");
  const auto echo = std::find(words.rbegin(), words.rend(), value);
  if (echo == words.rend() || !shared.dimensions.contains("args")) return;
  *echo = "*";
  shared.dimensions["args"] = sdk::join(words, " ");
}

}  // namespace

std::vector<Family> families_in(std::span<const Case* const> cases) {
  std::map<std::tuple<std::string, Case, bool>, std::map<double, std::size_t>> found;
  const std::vector<Case> named = without_echoes(cases);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const auto& [key, value] : named[i].dimensions) {
      const std::vector<Span> numbers = numbers_in(value);
      if (numbers.size() > max_numbers) continue;
      for (const Span number : numbers) {
        const std::size_t length = number.end - number.start;
        const std::optional<double> x = sdk::parse_plain(value.substr(number.start, length));
        if (!x || !std::isfinite(*x)) continue;
        Case shared = named[i];
        shared.dimensions[key].replace(number.start, length, "*");
        if (length == value.size()) {
          shared.dimensions.erase(key);
          mask_echo(shared, value);
        }
        found[{length == value.size() ? key : axis_name(key, value, number), std::move(shared),
               length < value.size()}]
            .emplace(*x, i);
      }
    }
  }
  std::vector<Family> families;
  for (auto& [key, members] : found) {
    const auto& [axis, shared, is_inside_a_name] = key;
    if (is_curve(members, is_inside_a_name)) families.push_back({axis, shared, std::move(members)});
  }
  return families;
}

}  // namespace tokgate
