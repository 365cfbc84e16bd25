#include <fmt/format.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/hints.hpp"

namespace tokgate {
namespace {

namespace po = boost::program_options;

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
    throw Error(fmt::format("`tokgate {}` has no option {}", command.name, given),
                advice_on_option(command, given));
  } catch (const po::error& error) {
    throw Error(error.what(), see_help(command));
  }
}

}  // namespace

std::string see_help(const Command& command) {
  return fmt::format("see `tokgate {} --help`", command.name);
}

Arguments parse_arguments(const Command& command, const std::vector<std::string>& words) {
  Arguments arguments;
  for (const po::option& token : tokens_of(command, words)) {
    const std::string value = token.value.empty() ? "" : token.value.front();
    const auto option =
        std::find_if(command.options.begin(), command.options.end(),
                     [&](const Option& known) { return known.name == token.string_key; });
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
                advice_on_lack(command, arguments));
  }
  if (arguments.operands.size() > command.max_operands) {
    throw Error(fmt::format("`tokgate {}` has no use for '{}'", command.name,
                            arguments.operands[command.max_operands]),
                advice_on_surplus(command, arguments.operands[command.max_operands]));
  }
  return arguments;
}

}  // namespace tokgate
