#include "context/command_line.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/digest.hpp"
#include "base/text.hpp"
#include "context/secrets.hpp"
#include "context/stable_fields.hpp"

namespace tokgate {
namespace {

using Words = std::vector<std::string>;

std::string_view without_prompt(std::string_view text) {
  static const RE2 prompt(
      R"((?:\([\w.-]+\) )?(?:\[?[\w.-]+@[^$#%]*[$#%]|(?:PS )?[A-Z]:\\[^>]*>|\S*[$%❯]|\++)\s*)");
  re2::StringPiece rest(text.data(), text.size());
  const bool found = RE2::Consume(&rest, prompt);
  const std::size_t length = text.size() - rest.size();
  // $HOME/bin/x starts with no prompt.
  return found && (text[length - 1] == ' ' || text[length - 1] == '>') ? text.substr(length) : text;
}

bool ends_command(const std::string& word) {
  static const RE2 shell(R"(^(\|.*|&&?|;|#.*|[012&]?>.*|<)$)");
  return RE2::FullMatch(word, shell) && !sdk::contains(word, " ");
}

// Backslashes stay as they are: Windows paths and patterns are likelier than escapes.
Words words_of(std::string_view text) {
  Words words;
  char quote = 0;
  bool open = false;
  bool began_quoted = false;
  for (const char c : text) {
    if (quote == 0 && sdk::is_space(c)) {
      open = false;
      continue;
    }
    if (!std::exchange(open, true)) words.emplace_back();
    if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      // A word keeps its quotes where only they tell it from the shell's syntax.
      if (c == quote && began_quoted && ends_command(words.back()))
        words.back() = "'" + words.back() + "'";
      began_quoted = words.back().empty();
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  return words;
}

bool is_flag(const std::string& word) { return word.starts_with('-') && !sdk::parse_plain(word); }

bool is_assignment(const std::string& word) {
  static const RE2 assignment(R"(^[A-Z_][A-Z0-9_]*=)");
  return RE2::PartialMatch(word, assignment);
}

bool is_number(const std::string& value) {
  static const RE2 numbers(R"(\d+(,\d+)*)");
  return RE2::FullMatch(value, numbers);
}

// "MODEL_PATH" and "--dataset-url" say what is measured, not only where it is.
bool locates_work(const std::string& name) {
  static const RE2 work(R"((?i)(^|[-_])(model|dataset|weights|checkpoint)[-_](path|dir|url)$)");
  return RE2::PartialMatch(name, work);
}

// Flags that say where things go or how they look, and change no measurement. Some only sound so:
// `--no-host 1`, `--output 128`, `--target cuda`. `value` is empty for a flag that has none.
bool is_incidental(const std::string& flag, const std::string& value, const ToolWords& tools) {
  static const RE2 always(
      R"(--(output[-_](file|format|json|dir|path)|(results?|save|append)[-_]\w+)"
      R"(|log[-_].*|verbose.*|verbosity|color|host|port|url))");
  static const RE2 place(R"(--\w+[-_](host|port|url))");
  static const RE2 address(R"([:./$]|^localhost$)");
  if (RE2::FullMatch(flag, always) || tools.has(TOKGATE_WORD_INCIDENTAL_FLAG, flag)) return true;
  if (sdk::is_among(flag, {"-o", "--output", "-u"})) return !is_number(value);
  if (flag == "--target") return RE2::PartialMatch(value, address);
  if (!RE2::FullMatch(flag, place) || locates_work(flag)) return false;
  return !value.empty() && (!is_switch_value(value) || (flag.ends_with("port") && value == "0"));
}

// The same for a variable: COMPILE_CACHE=/tmp/c is a place, and DISABLE_COMPILE_CACHE=1 a setting.
bool is_incidental_variable(const std::string& name, const std::string& value) {
  static const RE2 logging(R"((^|_)G?LOG(S|GING|GER|LEVEL|FILE|DIR)?(_|$))");
  static const RE2 place(R"((PATH|DIR|HOME|HOST|URL|ENDPOINT|PROXY)$)");
  static const RE2 path(R"(^$|^[~$%.]|[/\\])");
  static const RE2 port(R"(^$|^\$|\d\d$)");
  if (RE2::PartialMatch(name, logging)) return true;
  if (name.ends_with("CACHE")) return RE2::PartialMatch(value, path);
  if (name.ends_with("PORT")) return RE2::PartialMatch(value, port);
  return RE2::PartialMatch(name, place) && !is_switch_value(value) && !locates_work(name);
}

// "--max-token 64" and "NUM_KEY_VALUE_HEADS=8" are quantities.
bool holds_secret(const std::string& name, const std::string& value) {
  static const RE2 quantity(R"((?i)(^|[-_])(max|min|num|n|per|size|len|count|bits|dim)([-_]|$))");
  if (!names_secret(name)) return false;
  return !is_number(value) || !RE2::PartialMatch(name, quantity) || surely_names_secret(name);
}

// Such a flag takes no value, so the word behind it is an argument of its own.
bool is_switch(const std::string& flag, const ToolWords& tools) {
  return sdk::is_among(flag, {"-v", "--verbose", "--progress"}) ||
         tools.has(TOKGATE_WORD_SWITCH, flag);
}

std::string without_folders(const std::string& value) {
  static const RE2 path(
      R"(^(/|~|\$|%|\.\.?[/\\]|[A-Za-z]:[/\\])|^[^|(*=]+[/\\][^|(*=]+\.[A-Za-z]{2,12}$)");
  Words parts;
  for (const std::string_view part : sdk::split(value, ",")) {
    parts.emplace_back(RE2::PartialMatch(std::string(part), path) ? sdk::file_name(part) : part);
  }
  return sdk::join(parts, ",");
}

// "model=m,key=1" and "/v1/chat?auth=1"
std::string without_secret_settings(const std::string& value) {
  static const RE2 setting(R"((.*?)([\w-]+)=([^,&;]*))");
  re2::StringPiece rest(value);
  std::string clean;
  for (std::string before, name, given; RE2::Consume(&rest, setting, &before, &name, &given);)
    clean.append(before).append(name).append("=").append(names_secret(name) ? "***" : given);
  return clean.append(rest.data(), rest.size());
}

// A prompt still tells cases apart, but its words stay out of baselines.
std::string text_digest(const std::string& text) {
  return fmt::format("<text:{:06x}>", digest(without_secrets(text)) >> 40);
}

std::string clean_value(const std::string& flag, const std::string& value, const ToolWords& tools) {
  static const RE2 number_list(R"([\d,+*-]+)");
  std::string clean = without_folders(without_secret_settings(without_marked_secrets(value)));
  const bool is_prompt = (sdk::is_among(flag, {"--prompt", "--system-prompt"}) ||
                          tools.has(TOKGATE_WORD_PROMPT_FLAG, flag)) &&
                         !RE2::FullMatch(value, number_list);
  if (!is_prompt && !sdk::contains(clean, " ") && !clean.starts_with('{')) return clean;
  return text_digest(value);
}

// The first operand is a model or a subcommand, and comes first. Any others may be a prompt.
std::string clean_arguments(std::span<const std::string> words, const ToolWords& tools) {
  Words kept;
  Words operands;
  constexpr std::size_t longest_short_flag = 6;
  bool awaits_secret = false;
  bool is_kept = false;
  std::string flag;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (ends_command(word)) break;
    // A key may start with a dash.
    if (std::exchange(awaits_secret, false) && !word.starts_with("--") &&
        word.size() > longest_short_flag)
      continue;
    if (!is_flag(word) && flag.empty()) {
      operands.push_back(word);
      continue;
    }
    if (is_flag(word)) flag = sdk::before(word, "=");
    const bool has_own_value = is_flag(word) && flag != word;
    const bool is_secret_flag = tools.has(TOKGATE_WORD_SECRET_FLAG, flag);
    if (is_flag(word)) {
      const bool has_next =
          i + 1 < words.size() && !is_flag(words[i + 1]) && !ends_command(words[i + 1]);
      const std::string value = has_own_value ? word.substr(flag.size() + 1)
                                : has_next    ? words[i + 1]
                                              : "";
      is_kept = !is_secret_flag && !holds_secret(flag, value) &&
                !is_incidental(flag, value, tools) && !is_switch(flag, tools);
    }
    if (is_kept) {
      if (is_flag(word)) kept.push_back(without_marked_secrets(flag));
      if (flag != word)
        kept.push_back(
            clean_value(flag, has_own_value ? word.substr(flag.size() + 1) : word, tools));
    }
    awaits_secret = flag == word && !is_kept && (is_secret_flag || names_secret(flag));
    if (has_own_value || is_switch(flag, tools)) flag.clear();
  }
  if (!operands.empty()) kept.insert(kept.begin(), clean_value({}, operands.front(), tools));
  if (operands.size() > 1)
    kept.push_back(text_digest(sdk::join(std::span(operands).subspan(1), " ")));
  return stable_arguments(sdk::join(kept, " "));
}

std::string clean_variables(std::span<const std::string> words, const ToolWords& tools) {
  Words kept;
  for (const std::string& word : words) {
    const std::string name(sdk::before(word, "="));
    if (!is_assignment(word)) continue;
    const std::string value = word.substr(name.size() + 1);
    if (!holds_secret(name, value) && !is_incidental_variable(name, value))
      kept.push_back(name + "=" + clean_value(name, value, tools));
  }
  std::sort(kept.begin(), kept.end());
  return stable_arguments(sdk::join(kept, " "));
}

// How many words at the start of `words` name `program`; 0 if they don't.
std::size_t program_length(std::span<const std::string> words, std::string_view program) {
  // "./main" is too plain a name to count without a folder.
  const bool needs_folder = program.starts_with("./");
  const std::vector<std::string_view> wanted =
      sdk::split(program.substr(needs_folder ? 2 : 0), " ");
  std::string_view name = sdk::file_name(words.front());
  if (needs_folder && name == words.front()) return 0;
  if (name.ends_with(".exe")) name.remove_suffix(4);
  const bool named = name == wanted.front() && words.size() >= wanted.size() &&
                     std::equal(wanted.begin() + 1, wanted.end(), words.begin() + 1);
  return named ? wanted.size() : 0;
}

// Whether the program may come later: behind variables, or an argument of one that starts it.
bool is_launcher(const std::string& word) {
  static const RE2 launcher(
      R"(&|sudo|time|env|nice|numactl|taskset|nohup|timeout|stdbuf|srun|docker|podman|uvx?|cd|(ba)?sh|python[\d.]*(\.exe)?)");
  return RE2::FullMatch(std::string(sdk::file_name(word)), launcher);
}

}  // namespace

std::optional<CommandLine> parse_command(std::string_view text, const ToolWords& tools) {
  if (text.size() > 2 && text.starts_with('`') && text.ends_with('`'))
    text = text.substr(1, text.size() - 2);
  const bool prompted = without_prompt(text) != text;
  const Words all = words_of(without_prompt(text));
  const std::span<const std::string> words = all;
  const auto command = [&](const std::string& program, std::size_t at, std::size_t length) {
    return CommandLine{program, clean_arguments(words.subspan(at + length), tools),
                       clean_variables(words.first(at), tools)};
  };
  // A table's row has bars too.
  const auto is_link = [&](const std::string& word) {
    return word == "&&" || (word == "|" && (prompted || sdk::is_among(words[0], {"echo", "cat"})));
  };
  bool launched = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    for (const std::string& program : tools.programs) {
      const std::size_t length = program_length(words.subspan(at), program);
      if (length == 0) continue;
      // Without a flag it is a title or a sentence that starts with the program's name. Only a
      // subcommand may have operands first, and behind a prompt it needs no flag.
      const auto rest = words.subspan(at + length);
      const auto flag = std::ranges::find_if(rest, is_flag);
      if (flag != rest.end() ? flag == rest.begin() || length > 1 : prompted && length > 1)
        return command(program, at, length);
    }
    const std::string_view name = sdk::file_name(words[at]);
    const bool is_script = name != words[at] || name.ends_with(".py") || name.ends_with(".sh");
    if (is_script && sdk::contains(name, "bench") && !is_assignment(words[at]) &&
        at + 1 < words.size() && is_flag(words[at + 1])) {
      return command({}, at, 1);
    }
    launched = launched || is_launcher(words[at]);
    if (launched || is_assignment(words[at]) || is_link(words[at])) continue;
    // Some other program: only what is chained behind it can still be a benchmark.
    at = static_cast<std::size_t>(
        std::find_if(words.begin() + static_cast<std::ptrdiff_t>(at), words.end(), is_link) -
        words.begin());
  }
  return std::nullopt;
}

}  // namespace tokgate
