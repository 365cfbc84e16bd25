#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace tokgate {

/// --warn-exit-code adds one that the user chooses.
enum ExitCode : int {
  exit_passed = 0,
  exit_failed = 1,
  exit_not_judged = 2,
  exit_bisect_skip = 125,  ///< `git bisect run` tries another commit.
  exit_bisect_abort = 128,
};

struct Option {
  std::string_view name;
  std::string_view value;  ///< Its name in the help; empty for a flag.
  std::string_view help;
  bool repeatable = false;
};

struct Arguments {
  std::vector<std::string> operands;
  std::map<std::string, std::vector<std::string>, std::less<>> options;

  bool has(const Option& option) const { return options.contains(option.name); }
  std::vector<std::string> values(const Option& option) const {
    const auto found = options.find(option.name);
    return found == options.end() ? std::vector<std::string>() : found->second;
  }
  /// Empty if it wasn't given.
  std::string value(const Option& option) const {
    return has(option) ? values(option).front() : "";
  }
};

struct Example {
  std::string_view purpose;
  std::string_view command;
};

struct Command {
  std::string_view name;  ///< One word or two.
  std::string_view operands{};
  std::size_t min_operands = 0;
  std::size_t max_operands = 0;
  std::string_view summary;
  std::string_view description;
  std::vector<Option> options{};
  std::vector<Example> examples;
  ExitCode (*run)(const Arguments&);
};

inline constexpr std::size_t any_number = static_cast<std::size_t>(-1);

Command show_command();
Command check_command();
Command compare_command();
Command run_command();
Command ab_command();
Command bisect_command();
Command record_command();
Command report_command();
Command ci_command();
Command init_command();
Command history_command();
Command baseline_list_command();
Command baseline_show_command();
Command baseline_retire_command();
Command baseline_rename_command();
Command baseline_prune_command();
Command policy_suggest_command();
Command policy_check_command();
Command policy_explain_command();
Command plugin_list_command();
Command plugin_new_command();
Command plugin_verify_command();
Command cache_clear_command();
Command generate_command();

/// In the order of the help.
std::vector<Command> all_commands();

/// Runs a whole command line, and prints its errors.
ExitCode run_command_line(const std::vector<std::string>& words);

/// `words` name none of `commands`.
Error no_such_command(std::span<const std::string> words, std::span<const Command> commands);

/// Strictly: no abbreviations, no stray operands, and no flag taken as a value.
Arguments parse_arguments(const Command& command, const std::vector<std::string>& words);

/// As the advice of an error.
std::string see_help(const Command& command);
std::string help_text(const Command& command);
std::string overview_text(std::span<const Command> commands);

}  // namespace tokgate
