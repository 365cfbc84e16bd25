#include "cli/hints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "disk/tree.hpp"

namespace tokgate {
namespace {

using Synonym = std::pair<std::string_view, std::string_view>;

// What other tools call it.
constexpr std::array<Synonym, 9> command_synonyms{
    {{"diff", "compare"},
     {"accept", "record RUN --accept REASON"},
     {"baseline accept", "record RUN --accept REASON"},
     {"baseline add", "record"},
     {"baseline update", "record"},
     {"plugins", "plugin list"},
     {"log", "history"},
     {"policy show", "policy check NAME"},
     {"policy list", "check --help"}}};

constexpr std::array<Synonym, 7> option_synonyms{{{"-v", "verbose"},
                                                  {"-o", "output"},
                                                  {"-o", "report"},
                                                  {"--output", "report"},
                                                  {"--out", "report"},
                                                  {"--rounds", "max-rounds"},
                                                  {"--filter", "where"}}};

const Option* option_named(const Command& command, std::string_view name) {
  const auto found = std::find_if(command.options.begin(), command.options.end(),
                                  [&](const Option& option) { return option.name == name; });
  return found == command.options.end() ? nullptr : &*found;
}

}  // namespace

Error no_such_command(std::span<const std::string> words, std::span<const Command> commands) {
  std::vector<std::string> family;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (sdk::before(command.name, " ") == words[0])
      family.emplace_back(sdk::after(command.name, " "));
  }
  const bool has_second = !family.empty() && words.size() > 1 && !words[1].starts_with('-');
  const std::string given = has_second ? words[0] + " " + words[1] : words[0];
  if (!family.empty() && !has_second)
    return {fmt::format("`tokgate {}` needs a second word", given),
            "add one of: " + sdk::join(family, ", ")};

  const std::string cause = fmt::format("'{}' is no command", given);
  for (const auto& [typed, meant] : command_synonyms) {
    if (typed == given) return {cause, fmt::format("did you mean `tokgate {}`?", meant)};
  }
  if (has_second) return {cause, suggest(words[1], family)};
  if (given.starts_with('-')) return {cause, "options go after the command; see `tokgate --help`"};
  if (disk().has(given))
    return {cause, fmt::format("did you mean `tokgate show {}`?", shell_quoted(given))};
  const std::string nearest = suggest(given, names);
  return {cause, nearest.starts_with("did you mean") ? nearest : "see `tokgate --help`"};
}

std::string advice_on_option(const Command& command, const std::string& given) {
  for (const auto& [typed, meant] : option_synonyms) {
    if (const Option* option = typed == given ? option_named(command, meant) : nullptr)
      return fmt::format("did you mean --{}{}{}?", meant, option->value.empty() ? "" : " ",
                         option->value);
  }
  if (sdk::is_among(given, {"--threshold", "--tolerance", "--max-drop"}))
    return "limits are rules of a policy, such as `max_drop: 3%`; see --policy";
  if (given == "--accept") return "a change is accepted with `tokgate record RUN --accept REASON`";
  if (command.name == "compare" && (given == "--base" || given == "--new"))
    return "give the two runs as they are: `tokgate compare BASE NEW`";
  std::vector<std::string> names;
  names.reserve(command.options.size());
  for (const Option& option : command.options) names.push_back("--" + std::string(option.name));
  const std::string nearest = suggest(given, names);
  return nearest.starts_with("did you mean") ? nearest : see_help(command);
}

std::string advice_on_lack(const Command& command, const Arguments& arguments) {
  for (const char* name : {"accept", "rank", "commit", "report"}) {
    const Option* option = option_named(command, name);
    if (option == nullptr || !disk().has(arguments.value(*option))) continue;
    return fmt::format("--{0} took '{1}' as its value. Write --{0} {2} {1}", name,
                       arguments.value(*option), option->value);
  }
  return see_help(command);
}

std::string advice_on_surplus(const Command& command, const std::string& operand) {
  if (command.name == "ab") return "put each command in quotes, behind --base and --new";
  if (command.name == "compare")
    return "for several runs on a side, give the folder that holds them";
  const char* meant = sdk::contains(operand, "=") ? "where" : "baseline";
  if (command.max_operands > 0 || option_named(command, meant) == nullptr) return see_help(command);
  return fmt::format("did you mean --{} {}?", meant, shell_quoted(operand));
}

}  // namespace tokgate
