#include "context/secrets.hpp"

#include <algorithm>

#include "base/charset.hpp"
#include "base/text.hpp"
#include "context/matches.hpp"
#include "context/randomness.hpp"

namespace tokgate {
namespace {

constexpr std::string_view mask = "***";
constexpr std::size_t min_key_length = 19;

// Most values are short names or numbers. A key is longer, and the rest need one of these signs.
bool is_too_plain(std::string_view text) {
  return text.size() < min_key_length && text.find_first_of(" =:") == npos;
}

// Whether `value` is a secret because of its name. The value counts too, since jwt=off and
// token_budget=512 are settings.
bool is_secret_under(std::string_view name, std::string_view value) {
  static const RE2 likely(
      R"((?i)(passphrase|passcode|passwd|credentials?|authorization|cookie|bearer|webhook)"
      R"(|(^|[-_])(jwt|dsn|creds?|pw|(private|access)[-_]?key))$)");
  static const RE2 possible(R"((?i)(^|[-_])(token|key|auth|pass|pwd|pat|sig|jwt)([-_]|$))");
  static const RE2 login(R"(^[\w.@-]+:[^/]*[^/0-9][^/]*$)");
  static const RE2 opaque(R"(^[A-Za-z0-9]{12,}=*$)");
  static const RE2 mixed(R"([0-9][A-Za-z]|[A-Za-z][0-9])");
  constexpr std::size_t min_password_length = 4;
  if (name.empty() || value.size() < min_password_length) return false;
  if ((name == "-u" || name.ends_with("-user")) && matches(value, login)) return true;
  if (matches(name, likely)) return !is_switch_value(value);
  return matches(value, opaque) && matches(value, mixed) && matches(name, possible);
}

// Whether what follows `text` names a model, a file or a revision, however random it looks.
bool announces_content(std::string_view text) {
  static const RE2 content(
      R"((?i)(^|[^a-z])(rev(ision)?s?|commit|git|refs?|sha\d*|md5|blake\w*|hash|digest|checksum)"
      R"(|fingerprint|version|build|tag|branch|snapshots?|blobs?|resolve|tree|image|config|variant)"
      R"(|models?|pretrained|weights|checkpoint|ckpt|tokenizer|adapter|lora|draft|engine|dataset)"
      R"(|file|devices?)([-_](id|name|path|dir|commit))?[-_ =:/"']*$|^(-md?|name|test|task)$|@$)");
  constexpr std::size_t max_context = 40;
  return matches(text.substr(text.size() - std::min(text.size(), max_context)), content);
}

// Where a word stands.
struct Place {
  std::string_view name;
  std::string_view before;
  std::string_view after;
};

bool is_file_name(const Place& place) {
  static const RE2 extension(R"(^(\.[\w-]{1,12})*\.[a-z][a-z0-9]{1,11}($|[^\w.@/:+-]))");
  return matches(place.after, extension);
}

bool is_secret_word(std::string_view word, const Place& place) {
  // A title has lost the long groups of a UUID, as it loses any build's hash.
  static const RE2 hexadecimal(
      R"((?i)^(.*?)[0-9a-f]{32}|^([0-9a-f]{8})?(-[0-9a-f]{4}){3}(-|-[0-9a-f]{12})?$)");
  static const RE2 one_kind(R"(^([0-9]*|[a-f]*)$)");
  re2::StringPiece lead;
  const bool is_hexadecimal = RE2::PartialMatch({word.data(), word.size()}, hexadecimal, &lead);
  if (is_hexadecimal ? matches(word, one_kind) : !looks_random(word)) return false;
  if (is_file_name(place) || announces_content(place.before)) return false;
  if (is_hexadecimal && announces_content({lead.data(), lead.size()})) return false;
  const bool is_value_of_name =
      !sdk::contains(place.before, "=") && !sdk::contains(place.before, "://");
  return !is_value_of_name || !announces_content(place.name);
}

// Base 64 has slashes too, but no words or dashes between them.
bool is_path(std::string_view word, const Place& place) {
  static const RE2 readable(R"([-_]|(^|/)[a-z]{4,}(/|$)|^//)");
  return sdk::contains(word, "/") &&
         (place.before.ends_with('.') || matches(word, readable) || is_file_name(place));
}

std::string without_random_words(std::string_view text, std::string_view name) {
  static constexpr Charset of_words = Charset("-_+/").with_letters_and_digits();
  static constexpr Charset of_parts = Charset("-_+").with_letters_and_digits();
  constexpr std::size_t min_word_length = 15;
  constexpr std::size_t max_key_length = 200;
  std::string clean;
  std::size_t path_end = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto place_of = [&](std::size_t length) {
      return Place{name, text.substr(0, at), text.substr(at + length)};
    };
    // In an address, a key with slashes may be all the rest of the path.
    if (at < path_end && path_end - at <= max_key_length && at > 0 && text[at - 1] == '/' &&
        sdk::contains(text.substr(0, at), "://") &&
        !is_path(text.substr(at, path_end - at), place_of(path_end - at)) &&
        is_secret_word(text.substr(at, path_end - at), place_of(path_end - at)))
      path_end = at;
    std::size_t length = (at < path_end ? of_parts : of_words).run_in(text.substr(at));
    if (at >= path_end && length >= min_word_length &&
        is_path(text.substr(at, length), place_of(length))) {
      path_end = at + length;
      continue;
    }
    if (length < min_word_length || !is_secret_word(text.substr(at, length), place_of(length))) {
      length = std::max<std::size_t>(length, 1);
      clean += text.substr(at, length);
      at += length;
      continue;
    }
    clean += mask;
    at += length;
    while (at < text.size() && text[at] == '=') ++at;
  }
  return clean;
}

}  // namespace

bool names_secret(std::string_view name) {
  // In the plural, or with more behind it, "token" is a unit: --max-tokens, --tokenizer.
  static const RE2 secret(
      R"((?i)(^|[-_])(key|pass|pwd|pat|auth|cookie|headers?|sig)([-_]|$))"
      R"(|api-?key|secret|passw|credential|authorization|signature|(key|token)$|(?-i:^-H$))");
  return matches(name, secret);
}

bool surely_names_secret(std::string_view name) {
  static const RE2 secret(R"((?i)api[-_]?key|secret|password|(hf|auth|access|api)[-_]token$)");
  return matches(name, secret);
}

bool is_switch_value(std::string_view value) {
  static const RE2 switches(
      R"((?i)^([01](,[01])*|true|false|on|off|yes|no|none|auto|(en|dis)abled?)$)");
  return matches(value, switches);
}

std::string without_marked_secrets(std::string_view text) {
  if (is_too_plain(text)) return std::string(text);
  static const RE2 key(
      R"(\b(sk-|hf_|gh[pousr]_|github_pat_|glpat-|nvapi-|xox[abp]-|AKIA)[\w-]{16,})"
      R"(|(?i:bearer) +[\w.~+/=-]{6,})");
  static const RE2 named(R"re((?i)(--[\w-]*(?:key|secret|password|token)[ =]+["']?)re"
                         R"re(|(?:api[-_ ]?key|secret|password|[-_]token)"?\s*[=:]\s*"?|token=))re"
                         R"re([^\s"',;&]+)re");
  static const RE2 address(R"((://)(?:[^/@\s]+@)?([^?\s]*)(?:\?\S*)?)");
  std::string clean(text);
  RE2::GlobalReplace(&clean, key, "***");
  RE2::GlobalReplace(&clean, named, "\\1***");
  RE2::GlobalReplace(&clean, address, "\\1\\2");
  return clean;
}

std::string without_secrets(std::string_view text, std::string_view name) {
  if (is_secret_under(name, text)) return std::string(mask);
  if (is_too_plain(text)) return std::string(text);
  // Keys that are too short or too regular to look random, or that come in parts.
  static const RE2 key(
      R"(\beyJ[\w-]{8,}\.[\w.-]+|\b(A[SB]IA[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,20})\b|\b(AIza|ya29\.)[\w.-]{30,})"
      R"(|\b([sr]k_(live|test)_|gsk_|r8_|xai-|pplx-|npm_|whsec_|hv[sb]\.)[A-Za-z0-9]{20,}[\w-]*)"
      R"(|\b(gl(rt|dt|ptt|cbt)-|xapp-\d-|xox[ers]-|dckr_pat_|pypi-Ag)[\w.-]{16,})"
      R"(|\b\d{8,10}:AA[\w-]{30,}|-----BEGIN [A-Z ]*PRIVATE KEY-----.*)");
  static const RE2 named(
      R"re(((?i:authorization"?\s*[=:]\s*"?(?:(?:basic|token|digest|negotiate) +)?)re"
      R"re(|(?:passphrase|passwd|\bjwt|\bx-[\w-]*(?:key|auth))"?\s*[=:]\s*"?)re"
      R"re(|--(?:[\w-]+-)?(?:pass|passphrase|passwd|pwd|jwt|cookie|credentials?)[ =]+["']?))re"
      R"re(|\b[A-Z0-9_]+_(?:KEY|PAT|PWD|PASS|AUTH|JWT)=["']?|--user[ =]["']?[\w.-]+:))re"
      R"re([^\s"',;&-][^\s"',;&]{5,})re");
  static const RE2 cookies(R"re((?i)(\bcookie: *)[\w.-]+=[^"']*)re");
  // Unlike in name:tag@revision, a host follows.
  static const RE2 login(R"((://)[^/\s]*@|(^|[\s=,"'(])[\w.%-]+:/?[^\s/@][^\s,]*@()"
                         R"([\w.-]+\.[a-z]{2,}\b|[\w.-]+:\d{2,5}\b|\d+(?:\.\d+){3}|localhost\b))");
  static const RE2 parts(R"(\*\*\*(?:\.[\w-]{1,27})?\.\*\*\*)");
  std::string clean = without_marked_secrets(text);
  RE2::GlobalReplace(&clean, key, "***");
  RE2::GlobalReplace(&clean, named, "\\1***");
  RE2::GlobalReplace(&clean, cookies, "\\1***");
  RE2::GlobalReplace(&clean, login, R"(\1\2\3)");
  clean = without_random_words(clean, name);
  while (sdk::contains(clean, mask) && RE2::Replace(&clean, parts, "***")) continue;
  return clean;
}

bool holds_literal_secret(const std::string& command) {
  static const RE2 word(R"(((?:"[^"]*"|'[^']*'|\$\([^)]*\)|\S)+))");
  static const RE2 token(R"((\w[\w-]*))");
  static const RE2 small_number(R"(^\d{1,6}$)");
  re2::StringPiece rest(command);
  std::string literal;
  for (std::string next; RE2::FindAndConsume(&rest, word, &next);) {
    const bool is_expanded = sdk::contains(next, "$");
    literal.append(is_expanded || matches(next, small_number) ? mask : next).append(" ");
    // A variable's default may still be a key.
    re2::StringPiece inside(next);
    for (std::string part; is_expanded && RE2::FindAndConsume(&inside, token, &part);) {
      if (without_marked_secrets(part) != part) return true;
    }
  }
  return without_secrets(literal) != literal;
}

}  // namespace tokgate
