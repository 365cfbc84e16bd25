#include "cli/options.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "model/wording.hpp"

namespace tokgate {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

std::vector<Option> with_reading_options(std::initializer_list<Option> own) {
  std::vector<Option> options = own;
  options.insert(options.end(), {option::policy, option::where, option::set, option::files,
                                 option::color, option::plugin_dir});
  return options;
}

std::vector<Selector> selectors_of(const Arguments& arguments, const Option& option) {
  std::vector<Selector> selectors;
  for (const std::string& text : arguments.values(option)) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw Error(
          fmt::format("--{} needs {}, and got '{}'", option.name, option.value, text),
          fmt::format(
              "name the dimension, as in --{} label=main; `tokgate show --verbose` lists them",
              option.name));
    }
    selectors.push_back({text.substr(0, equals), {text.substr(equals + 1)}});
  }
  return selectors;
}

std::size_t choice_of(const Arguments& arguments, const Option& option,
                      const std::vector<std::string>& choices) {
  if (!arguments.has(option)) return 0;
  const std::string value = arguments.value(option);
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end())
    throw Error(fmt::format("--{} can't be '{}'", option.name, value), suggest(value, choices));
  return static_cast<std::size_t>(found - choices.begin());
}

Style style_of(const Arguments& arguments, int descriptor) {
  const bool on_terminal =
      isatty(descriptor) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  const std::array colour{on_terminal, true, false};
  return {colour.at(choice_of(arguments, option::color, {"auto", "always", "never"})),
          arguments.has(option::verbose)};
}

}  // namespace tokgate
