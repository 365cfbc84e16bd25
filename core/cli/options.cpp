#include "cli/options.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "base/date.hpp"
#include "base/duration.hpp"
#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "cli/progress.hpp"
#include "disk/folder.hpp"

namespace tokgate {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<Option> with_reading_options(std::vector<Option> own) {
  own.insert(own.end(), {option::policy, option::where, option::set, option::machine, option::files,
                         option::format, option::color, option::plugin_dir});
  return own;
}

std::vector<Option> with_verdict_options(std::vector<Option> own) {
  own.insert(own.end(), {option::report, option::json, option::verbose, option::warn_exit_code,
                         option::no_github});
  return own;
}

std::vector<Option> with_baseline_options(std::initializer_list<Option> own) {
  std::vector<Option> options{option::baseline, option::baseline_ref, option::where,
                              option::hardware, option::of_machine};
  options.insert(options.end(), own);
  options.insert(options.end(), {option::policy, option::plugin_dir});
  return options;
}

std::vector<std::string> flags_among(const Arguments& arguments,
                                     std::initializer_list<Option> options) {
  std::vector<std::string> words;
  for (const Option& flag : options) {
    for (const std::string& value : arguments.values(flag))
      words.insert(words.end(), {"--" + std::string(flag.name), value});
  }
  return words;
}

void refuse_together(const Arguments& arguments,
                     std::initializer_list<std::pair<Option, Option>> pairs) {
  for (const auto& [one, other] : pairs) {
    if (arguments.has(one) && arguments.has(other))
      throw Error(fmt::format("--{} and --{} contradict each other", one.name, other.name),
                  "keep one");
  }
}

void require_with(const Arguments& arguments, std::initializer_list<Option> options,
                  const Option& needed) {
  for (const Option& flag : options) {
    if (arguments.has(flag) && !arguments.has(needed))
      throw Error(fmt::format("--{} means nothing without --{}", flag.name, needed.name),
                  fmt::format("add --{}{}{}, or leave it out", needed.name,
                              needed.value.empty() ? "" : " ", needed.value));
  }
}

std::vector<PluginPlace> plugin_places(const Arguments& arguments) {
  constexpr const char* path = "TOKGATE_PLUGIN_PATH";
  std::vector<PluginPlace> places{{installation_prefix() + "/" TOKGATE_PLUGIN_DIR, bundled_origin}};
  // An empty entry does not mean the working directory, as it does in PATH.
  for (const std::string_view folder : sdk::split(variable(path), ":")) {
    if (!folder.empty()) places.push_back({std::string(folder), path});
  }
  for (const std::string& folder : arguments.values(option::plugin_dir))
    places.push_back({folder, "--plugin-dir"});
  return places;
}

SessionOptions session_options(const Arguments& arguments) {
  SessionOptions options{.policy = arguments.value(option::policy),
                         .baseline = arguments.value(option::baseline),
                         .baseline_ref = arguments.value(option::baseline_ref),
                         .hardware = arguments.value(option::hardware),
                         .machine = arguments.value(option::machine),
                         .where = selectors_of(arguments, option::where),
                         .set = selectors_of(arguments, option::set),
                         .same_output = arguments.has(option::same_output),
                         .formats = arguments.values(option::format),
                         .plugin_dirs = arguments.values(option::plugin_dir),
                         .plugin_places = plugin_places(arguments),
                         .shipped_policies = installation_prefix() + "/" TOKGATE_POLICY_DIR};
  if (arguments.has(option::files))
    options.files = choice_of(arguments, option::files) == "cases" ? Files::cases : Files::repeats;
  options.start_progress = [] {
    return std::bind_front(&ReadingProgress::operator(), std::make_shared<ReadingProgress>());
  };
  return options;
}

std::vector<Selector> selectors_of(const Arguments& arguments, const Option& option) {
  std::vector<Selector> selectors;
  for (const std::string& text : arguments.values(option)) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == npos) {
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

std::string choice_of(const Arguments& arguments, const Option& option) {
  const std::vector<std::string_view> words = sdk::split(option.value, "|");
  const std::vector<std::string> choices(words.begin(), words.end());
  std::string value = arguments.has(option) ? arguments.value(option) : choices.front();
  if (!contains(choices, value))
    throw Error(fmt::format("--{} can't be '{}'", option.name, value), suggest(value, choices));
  return value;
}

std::optional<std::uint64_t> count_of(const Arguments& arguments, const Option& option,
                                      std::uint64_t least) {
  if (!arguments.has(option)) return std::nullopt;
  const std::string text = arguments.value(option);
  std::uint64_t count = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (problem != std::errc() || end != text.data() + text.size() || count < least) {
    throw Error(fmt::format("--{} can't be '{}'", option.name, text),
                fmt::format("give a whole number, {} or more", least));
  }
  return count;
}

std::optional<std::chrono::nanoseconds> duration_of(const Arguments& arguments,
                                                    const Option& option) {
  if (!arguments.has(option)) return std::nullopt;
  return duration_from(arguments.value(option), fmt::format("--{}", option.name));
}

std::string day_of(const Arguments& arguments, const Option& option) {
  std::string day = day_in(arguments.value(option));
  if (day.empty() && arguments.has(option))
    throw Error(fmt::format("--{} can't be '{}'", option.name, arguments.value(option)),
                "give a day as YYYY-MM-DD, such as 2026-10-17");
  return day;
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

std::optional<std::size_t> terminal_width(int descriptor) {
  winsize size{};
  if (::ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col < 2) return std::nullopt;
  return size.ws_col;
}

Style style_of(const Arguments& arguments, int descriptor) {
  const bool on_terminal = is_terminal(descriptor) && variable("NO_COLOR").empty();
  std::error_code ignored;
  const std::string here = std::filesystem::current_path(ignored);
  const std::string colour = choice_of(arguments, option::color);
  return {colour == "auto" ? on_terminal : colour == "always",
          arguments.has(option::verbose),
          false,
          std::clamp(terminal_width(descriptor).value_or(page_width), narrowest_page, page_width),
          work_tree_top(here),
          here,
          is_terminal(descriptor)};
}

}  // namespace tokgate
