#include "context/stable_fields.hpp"

#include <re2/re2.h>

#include <vector>

#include "base/text.hpp"
#include "context/secrets.hpp"

namespace tokgate {
namespace {

bool matches(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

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

}  // namespace

// By the value too: --fixed-seed on and --build release are settings.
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

}  // namespace tokgate
