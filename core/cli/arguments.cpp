#include <fmt/format.h>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/command.hpp"

namespace tokgate {
namespace {

namespace po = boost::program_options;

std::string typo_or(const std::string& word, std::span<const std::string> names,
                    const std::string& otherwise) {
  const std::string nearest = suggest(word, names);
  return nearest.starts_with("did you mean") ? nearest : otherwise;
}

std::vector<std::string> flags_of(const Command& command) {
  return mapped(command.options,
                [](const Option& option) { return fmt::format("--{}", option.name); });
}

std::vector<po::option> tokens_of(const Command& command, const std::vector<std::string>& words) {
  po::options_description described;
  for (const Option& option : command.options)
    described.add_options()(std::string(option.name).c_str(),
                            new po::untyped_value(option.value.empty()));
  try {
    // With guessing, adding an option would break scripts that abbreviate another.
    const int style =
        po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(described).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string given = error.get_option_name().substr(0, error.get_option_name().find('='));
    std::vector<std::string> owners;
    for (const Command& other : all_commands()) {
      if (contains(flags_of(other), given)) owners.emplace_back(other.name);
    }
    const std::string others =
        owners.empty() ? "" : ". These commands have it: " + some_of(owners, 6);
    throw Error(fmt::format("`tokgate {}` has no option {}", command.name, given),
                typo_or(given, flags_of(command), see_help(command) + others));
  } catch (const po::invalid_command_line_syntax& error) {
    const bool is_missing = error.kind() == po::invalid_syntax::missing_parameter;
    throw Error(is_missing ? error.get_option_name() + " has no value" : error.what(),
                see_help(command));
  } catch (const po::error& error) {
    throw Error(error.what(), see_help(command));
  }
}

}  // namespace

std::string see_help(const Command& command) {
  return fmt::format("see `tokgate {} --help`", command.name);
}

Error no_such_command(std::span<const std::string> words, std::span<const Command> commands) {
  std::vector<std::string> family;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (sdk::before(command.name, " ") == words[0])
      family.emplace_back(sdk::after(command.name, " "));
  }
  if (family.empty())
    return {fmt::format("'{}' is no command", words[0]),
            typo_or(words[0], names, "see `tokgate --help`")};
  if (words.size() == 1 || words[1].starts_with('-'))
    return {fmt::format("`tokgate {}` needs a second word", words[0]),
            "add one of: " + sdk::join(family, ", ")};
  return {fmt::format("'{} {}' is no command", words[0], words[1]), suggest(words[1], family)};
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  for (const po::option& token : tokens_of(command, words)) {
    const std::string value = token.value.empty() ? "" : token.value.front();
    const auto option = std::ranges::find(command.options, token.string_key, &Option::name);
    if (option == command.options.end()) {
      if (value.empty()) throw Error("an argument is empty", "check for a variable that isn't set");
      arguments.operands.push_back(value);
      continue;
    }
    // `--baseline $UNSET --verbose` must not make a baseline of the next flag.
    const bool separate = token.original_tokens.size() > 1;
    if (!option->value.empty() && (value.empty() || (separate && value.starts_with("--")))) {
      throw Error(fmt::format("--{} has no value", option->name),
                  fmt::format("write --{} {}, and check for a variable that isn't set",
                              option->name, option->value));
    }
    if (arguments.has(*option) && !option->repeatable && !option->value.empty()) {
      throw Error(fmt::format("--{} is given twice", option->name), "keep one");
    }
    arguments.options[token.string_key].push_back(value);
  }
  if (arguments.operands.size() < command.min_operands) {
    throw Error(fmt::format("`tokgate {}` needs {}", command.name, command.operands),
                see_help(command));
  }
  if (arguments.operands.size() > command.max_operands) {
    throw Error(fmt::format("`tokgate {}` has no use for '{}'", command.name,
                            arguments.operands[command.max_operands]),
                see_help(command));
  }
  return arguments;
}

}  // namespace tokgate
