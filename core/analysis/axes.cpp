#include "analysis/axes.hpp"

#include <fmt/format.h>

#include <cmath>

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
bool is_curve(const Family& family) {
  constexpr std::size_t max_in_a_name = 64;
  const std::size_t count = family.members.size();
  if (sdk::contains(family.axis, " in ")) return count >= 3 && count <= max_in_a_name;
  return count >= 3 || (count == 2 && family.members.rbegin()->first > 1);
}

}  // namespace

std::vector<Family> families_in(std::span<const Case* const> cases) {
  std::map<std::pair<std::string, Case>, std::map<double, std::size_t>> found;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    for (const auto& [key, value] : cases[i]->dimensions) {
      const std::vector<Span> numbers = numbers_in(value);
      if (numbers.size() > max_numbers) continue;
      for (const Span number : numbers) {
        const std::size_t length = number.end - number.start;
        const std::optional<double> x = sdk::parse_plain(value.substr(number.start, length));
        if (!x || !std::isfinite(*x)) continue;
        Case shared = *cases[i];
        shared.dimensions[key] =
            fmt::format("{}*{}", value.substr(0, number.start), value.substr(number.end));
        if (length == value.size()) shared.dimensions.erase(key);
        found[{length == value.size() ? key : axis_name(key, value, number), std::move(shared)}]
            .emplace(*x, i);
      }
    }
  }
  std::vector<Family> families;
  for (auto& [key, members] : found) {
    if (members.size() < 2) continue;
    Family family{key.first, key.second, std::move(members)};
    if (is_curve(family)) families.push_back(std::move(family));
  }
  return families;
}

}  // namespace tokgate
