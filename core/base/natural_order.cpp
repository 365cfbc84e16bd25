#include "base/natural_order.hpp"

#include <algorithm>
#include <compare>
#include <tuple>

#include "base/text.hpp"

namespace tokgate {
namespace {

std::size_t end_of_digits(std::string_view text, std::size_t at) {
  while (at < text.size() && sdk::is_digit(text[at])) ++at;
  return at;
}

// Takes the number off the start of `text`. It is compared as digits, so none is too long.
auto take_number(std::string_view& text) {
  const std::size_t point = end_of_digits(text, 0);
  const bool has_fraction = point < text.size() && text[point] == '.';
  const std::size_t end = has_fraction ? end_of_digits(text, point + 1) : point;
  std::size_t first = 0;
  while (first < point && text[first] == '0') ++first;
  const std::tuple number{point - first, std::string_view(text.data() + first, end - first), end};
  text.remove_prefix(end);
  return number;
}

}  // namespace

[[gnu::flatten]] bool naturally_less(std::string_view a, std::string_view b) {
  auto same = static_cast<std::size_t>(std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first -
                                       a.begin());
  while (same > 0 && (sdk::is_digit(a[same - 1]) || a[same - 1] == '.')) --same;
  a.remove_prefix(same);
  b.remove_prefix(same);
  while (!a.empty() && !b.empty()) {
    if (sdk::is_digit(a.front()) && sdk::is_digit(b.front())) {
      const auto ours = take_number(a);
      const auto theirs = take_number(b);
      if (const auto order = ours <=> theirs; std::is_neq(order)) return std::is_lt(order);
    } else if (a.front() == b.front()) {
      a.remove_prefix(1);
      b.remove_prefix(1);
    } else {
      break;
    }
  }
  return a.substr(0, 1) < b.substr(0, 1);
}

}  // namespace tokgate
