#include "context/stable_fields.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.hpp"
#include "context/matches.hpp"
#include "context/secrets.hpp"

namespace tokgate {
namespace {

bool is_flag(std::string_view word) {
  return word.size() > 1 && word.front() == '-' && !sdk::is_digit(word[1]);
}

// A word may be a variable, or a list such as "model=m,seed=1".
std::string stable_word(std::string_view word, std::string_view flag) {
  static const RE2 port(R"((://[\w.-]+|\blocalhost|\b\d+(?:\.\d+){3}):\d{2,5}\b)");
  static const RE2 setting(R"(^[\w.-]+=[^=])");
  // A comma may be part of a password or a query.
  std::string clean = without_secrets(word, flag);
  RE2::GlobalReplace(&clean, port, "\\1");
  if (!sdk::contains(clean, "=")) return clean;
  std::vector<std::string> items;
  for (const std::string_view item : sdk::split(clean, ",")) {
    const std::string_view name = sdk::before(item, "=");
    const std::string_view value = sdk::after(item, "=");
    if (!matches(item, setting)) {
      items.emplace_back(item);
    } else if (!differs_at_every_launch(name, value)) {
      items.push_back(std::string(name) + "=" + without_secrets(value, name));
    }
  }
  return sdk::join(items, ",");
}

// "b2048" and "c16d4096" are settings, although they look like builds.
bool is_made_of_sizes(const std::string& word) {
  static const RE2 number(R"((\d+))");
  re2::StringPiece rest(word);
  double largest = 0;
  for (double size = 0; RE2::FindAndConsume(&rest, number, &size);) {
    int exponent = 0;
    if (std::frexp(size, &exponent) != 0.5 && (size == 0 || std::fmod(size, 256) != 0))
      return false;
    largest = std::max(largest, size);
  }
  return largest >= 16;
}

// A hash such as "a1b2c3d", or a build number behind a declared prefix. A plain number or word is
// neither.
std::string without_builds(const std::string& title, const ToolWords& tools) {
  static const RE2 candidate(R"((.*?)(@?\b[0-9a-f]{7,40}|\b([a-z]+)[0-9]{4,5})\b)");
  static const RE2 mixed(R"([0-9][a-f]|[a-z][0-9]|^@)");
  static const RE2 announced(R"((?i)\b(commit|rev|revision|sha)[ :=]+$)");
  re2::StringPiece rest(title);
  std::string stable;
  for (std::string before, word, prefix; RE2::Consume(&rest, candidate, &before, &word, &prefix);) {
    const bool is_build =
        (prefix.empty() || tools.has(TOKGATE_WORD_BUILD_PREFIX, prefix)) &&
        (matches(before, announced) || (matches(word, mixed) && !is_made_of_sizes(word)));
    if (is_build && !prefix.empty() && before.ends_with('-')) before.pop_back();
    stable += is_build ? before : before + word;
  }
  return stable.append(rest.data(), rest.size());
}

}  // namespace

// The name alone can't tell: --fixed-seed on and --build release are settings.
bool differs_at_every_launch(std::string_view name, std::string_view value) {
  static const RE2 seed(R"((?i)(^|[-_]|hash)seed$)");
  static const RE2 counter(
      R"((?i)(^|[-_])(build|pipeline|job|run)[-_]?(id|iid|number|num|no|attempt)$)");
  static const RE2 large_counter(R"((?i)(^|[-_])(port|build|pipeline)$)");
  static const RE2 negated(R"((?i)(^|[-_])(no|use|enable|disable)[-_])");
  static const RE2 numbers(R"(^(-?\d+(,(-?\d+|None))*|\$.+)$)");
  constexpr std::size_t min_large_digits = 3;
  if (name == "date") return true;
  return matches(value, numbers) && !matches(name, negated) &&
         (matches(name, seed) || matches(name, counter) ||
          (value.size() >= min_large_digits && matches(name, large_counter)));
}

std::string stable_arguments(std::string_view arguments) {
  const std::vector<std::string_view> words = sdk::split(arguments, " ");
  std::vector<std::string> kept;
  std::string_view flag;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (is_flag(word) && i + 1 < words.size() && differs_at_every_launch(word, words[i + 1])) {
      ++i;
      continue;
    }
    std::string clean = stable_word(word, is_flag(word) ? "" : flag);
    if (is_flag(word)) flag = word;
    if (!clean.empty() || word.empty()) kept.push_back(std::move(clean));
  }
  return sdk::join(kept, " ");
}

std::string stable_value(std::string_view key, std::string_view value) {
  if (key == "args" || key == "env") return stable_arguments(value);
  return key == "file" ? without_marked_secrets(value) : without_secrets(value, key);
}

std::string stable_title(std::string_view title, const ToolWords& tools) {
  static const std::string month =
      "(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"
      "Sep(?:tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)";
  // Only whole words: the date in gpt-4o-2024-08-06 is part of a name.
  static const RE2 moment(
      R"((^|[\s(\[=])(?:)"
      R"((?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +)?)" +
      ("(?:" + month + R"( +\d\d?(?:,? \d{4})?|\d\d? )" + month + R"( \d{4}))") +
      R"((?: \d\d:\d\d:\d\d(?: [AP]M)?(?: [A-Z]{2,5}| [-+]\d+)?(?: \d{4})?)?)"
      R"(|\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:-]\d\d(?:[:-]\d\d)?(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d| UTC)?)?)"
      R"(|\d\d?[./]\d\d?[./]20\d\d|\d{8}[-_T]\d{6}Z?)"
      R"(|\d\d?:\d\d:\d\d(?:\.\d+)?|at \d\d?:\d\d|in \d+\.\d+ ?m?s)\b)");
  static const RE2 spaces(R"(\s+([\s,)\]]))");
  static const RE2 leftovers(R"(\s*(\(\)|\[\])|[\s,:=@-]+$)");
  std::string text = without_marked_secrets(title);
  RE2::GlobalReplace(&text, moment, "\\1");
  text = without_builds(text, tools);
  RE2::GlobalReplace(&text, spaces, "\\1");
  RE2::GlobalReplace(&text, leftovers, "");
  return without_secrets(sdk::trim(text));
}

}  // namespace tokgate
