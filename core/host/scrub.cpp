#include "host/scrub.hpp"

#include <re2/re2.h>

#include "tokgate/text.hpp"

namespace tokgate {
namespace {

bool matches(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

// "a1b2c3d" and llama.cpp's "b3746", but neither a plain number nor a plain word.
bool is_build(std::string_view word) {
  static const RE2 hash(R"(^[0-9a-f]{7,40}$)");
  static const RE2 mixed(R"([0-9][a-f]|[a-f][0-9])");
  static const RE2 release(R"(^b[0-9]{4,5}$)");
  return (matches(word, hash) && matches(word, mixed)) || matches(word, release);
}

}  // namespace

bool names_secret(std::string_view name) {
  // "token" alone is mostly a unit here: --max-tokens, --tokenizer, --top-token.
  static const RE2 secret(
      R"((?i)(^|[-_])(api-?key|key|secret|password|passwd|pass|auth|authorization|credentials?|cookie|headers?)([-_]|$))"
      R"(|(^-*|[-_])token$|^-hft$|^-H$)");
  return matches(name, secret) && name != "-h";
}

std::string without_secrets(std::string_view text) {
  static const RE2 key(
      R"(\b(sk-|hf_|gh[pousr]_|github_pat_|glpat-|nvapi-|xox[abp]-|AKIA)[\w-]{6,}|(?i:bearer) +[\w.~+/=-]{6,})");
  static const RE2 assignment(
      R"re((?i)((?:api[-_ ]?key|secret|password|(?:hf|auth|access|api)[-_]token)"?\s*[=:]\s*"?))re"
      R"re([^\s",;&]+)re");
  static const RE2 login(R"((://)[^/@\s]+@)");
  std::string clean(text);
  RE2::GlobalReplace(&clean, key, "***");
  RE2::GlobalReplace(&clean, assignment, "\\1***");
  RE2::GlobalReplace(&clean, login, "\\1");
  return clean;
}

std::string stable_title(std::string_view title) {
  // Only whole words: the date in gpt-4o-2024-08-06 is part of a name.
  static const RE2 moment(
      R"((^|[\s(\[])(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +\w+ +\w+ +(?:\d{4} +)?\d\d:\d\d:\d\d(?: [AP]M)?(?: [A-Z]{2,5}| [-+]\d+)?(?: \d{4})?)"
      R"(|\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:-]\d\d(?:[:-]\d\d)?(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d| UTC)?)?)"
      R"(|\d{8}[-_T]\d{6}Z?|\d\d?:\d\d:\d\d(?:\.\d+)?)\b)");
  static const RE2 leftovers(R"(\s*(\(\s*\)|\[\s*\])|[\s,:@-]+$)");
  std::string text = without_secrets(title);
  RE2::GlobalReplace(&text, moment, "\\1");

  std::string stable;
  for (const std::string_view word : sdk::split(text, " ")) {
    const std::size_t start = std::min(word.find_first_not_of("(["), word.size());
    const std::size_t end = std::max(word.find_last_not_of(")],.:") + 1, start);
    std::string kept(word);
    if (is_build(word.substr(start, end - start))) kept.erase(start, end - start);
    const bool only_punctuation = kept.find_first_not_of(")],.") == std::string::npos;
    stable.append(only_punctuation ? "" : " ").append(kept);
  }
  RE2::GlobalReplace(&stable, leftovers, "");
  return std::string(sdk::trim(stable));
}

}  // namespace tokgate
