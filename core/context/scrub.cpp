#include "context/scrub.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace tokgate {
namespace {

bool matches(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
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
