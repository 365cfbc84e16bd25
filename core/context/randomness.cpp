#include "context/randomness.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <set>

#include "base/charset.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

// Each score is about twice the bits by which a character is likelier in a key than in a name.
constexpr int min_score = 28;
constexpr std::size_t min_length = 20;
constexpr std::size_t min_stretch = 14;
constexpr std::size_t max_usual_run = 10;
// From this length on, a random key often holds a round number or a word by chance, so neither
// rules it out.
constexpr std::size_t long_key = 32;
constexpr int separator_score = -8;

int letter_score(char c) {
  static constexpr Charset common("aeilnorstAEILNORST");
  static constexpr Charset uncommon("bfgkvwyBFGKVWY");
  static constexpr Charset rare("jqxzJQXZ");
  return common.has(c) ? -2 : uncommon.has(c) ? 2 : rare.has(c) ? 4 : 0;
}

// From and to a lower-case letter, an upper-case one and a digit.
int step_score(char from, char to) {
  static constexpr std::array<std::array<int, 3>, 3> scores{{{-1, 4, 3}, {0, 0, 2}, {4, 3, -1}}};
  const auto kind = [](char c) { return sdk::is_lower(c) ? 0U : sdk::is_upper(c) ? 1U : 2U; };
  return scores.at(kind(from)).at(kind(to));
}

// "pp512tg128b2048" changes between letters and digits as often as a key does.
bool lists_sizes(std::string_view word) {
  static constexpr Charset digits("0123456789");
  const bool is_short = word.size() < long_key;
  std::size_t sizes = 0;
  std::size_t others = 0;
  while (!word.empty()) {
    const std::size_t length = digits.run_in(word);
    std::uint64_t number = 0;
    for (const char c : word.substr(0, length))
      number = 10 * number + static_cast<unsigned>(c - '0');
    const bool is_round = std::has_single_bit(number) || number % 128 == 0 || number % 100 == 0;
    if (is_short && number >= 128 && std::has_single_bit(number)) return true;
    if (number >= 16 || !is_round) ++(is_round ? sizes : others);
    word.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return sizes >= 2 && sizes > others;
}

// Letters such as "instruct" or "lockwise", which a short key hardly ever has in a row.
bool spells_a_word(std::string_view word) {
  constexpr std::size_t min_letters = 7;
  constexpr int max_score = -6;
  std::size_t letters = 0;
  int score = 0;
  for (const char c : word) {
    letters = sdk::is_lower(c) ? letters + 1 : 0;
    score = letters == 0 ? 0 : score + letter_score(c);
    if (letters >= min_letters && score <= max_score) return true;
  }
  return false;
}

bool is_explained_otherwise(std::string_view word) {
  constexpr std::size_t min_different = 10;
  return std::set(word.begin(), word.end()).size() < min_different || lists_sizes(word) ||
         (word.size() < long_key && spells_a_word(word));
}

}  // namespace

bool looks_random(std::string_view word) {
  static constexpr Charset vowels("aeiouyAEIOUY");
  if (word.size() < min_length) return false;
  // The best stretch counts, so that a readable prefix hides no key.
  int score = 0;
  std::size_t stretch = 0;
  std::size_t run = 0;
  std::size_t consonants = 0;
  char previous = 0;
  for (const char c : word) {
    run = sdk::is_alnum(c) ? run + 1 : 0;
    consonants = sdk::is_letter(c) && !vowels.has(c) ? consonants + 1 : 0;
    score += run == 0 ? separator_score : letter_score(c);
    if (run > 1) score += step_score(previous, c);
    if (run > max_usual_run) score += 1;
    if (consonants > 2) score += 2;
    previous = c;
    stretch = score < 0 ? 0 : stretch + 1;
    score = std::max(score, 0);
    if (score >= min_score && stretch >= min_stretch) return !is_explained_otherwise(word);
  }
  return false;
}

}  // namespace tokgate
