#include <fmt/format.h>

#include <csignal>
#include <new>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/options.hpp"
#include "cli/publish.hpp"
#include "cli/supervise.hpp"
#include "disk/file.hpp"
#include "process/heap.hpp"

namespace tokgate {
namespace {

using Words = std::vector<std::string>;

ExitCode dispatch(Words words) {
  const std::vector<Command> commands = all_commands();
  if (words.empty()) {
    write_standard_error(overview_text(commands) + "\n");
    throw Error("no command is given", "start with `tokgate show LOG`");
  }
  if (sdk::is_among(words.front(), {"--version", "-V", "version"}))
    return print("tokgate " TOKGATE_VERSION "\n");
  const auto options_end = std::ranges::find(words, "--");
  bool wants_help = std::any_of(words.begin(), options_end, [](const std::string& word) {
    return word == "--help" || word == "-h";
  });
  if (words.front() == "help") {
    wants_help = true;
    words.erase(words.begin());
  }
  if (wants_help && (words.empty() || words.front().starts_with('-')))
    return print(overview_text(commands));

  std::string family_help;
  for (const Command& command : commands) {
    const std::vector<std::string_view> name = sdk::split(command.name, " ");
    if (name.size() <= words.size() && std::equal(name.begin(), name.end(), words.begin())) {
      if (wants_help) return print(help_text(command));
      const Arguments arguments =
          parse_arguments(command, {words.begin() + std::ssize(name), words.end()});
      prepare_reports(command.name, arguments);
      return command.run(arguments);
    }

    if (name.front() == words.front())
      family_help += (family_help.empty() ? "" : "\n") + help_text(command);
  }
  if (wants_help && !family_help.empty()) return print(family_help);
  throw no_such_command(words, commands);
}

ExitCode reporting_errors(const Words& words, const std::function<ExitCode()>& work) {
  try {
    return work();
  } catch (const Error& error) {
    publish_error(error, words);
  } catch (const std::bad_alloc&) {
    publish_error({"there is not enough memory", "split the input, or raise the memory limit"},
                  words);
  } catch (const std::exception& error) {
    publish_error({fmt::format("tokgate itself failed: {}", error.what()),
                   "report it, with the command and its input"},
                  words);
  }
  // To `git bisect run`, exit code 2 would mean a bad commit.
  const bool bisecting = contains(words, "--bisect");
  return bisecting ? exit_bisect_abort : exit_not_judged;
}

}  // namespace

// An error is told by the child that meets it, and the child's death by its parent.
ExitCode run_command_line(const Words& words) {
  const auto work = [&] { return reporting_errors(words, [&] { return dispatch(words); }); };
  // `ci` loads no plugin itself, and each command that it runs has its own child.
  if (!words.empty() && words.front() == "ci") return work();
  return reporting_errors(words, [&] { return supervise(work); });
}

std::vector<Command> all_commands() {
  return {init_command(),
          show_command(),
          record_command(),
          check_command(),
          compare_command(),
          run_command(),
          ab_command(),
          bisect_command(),
          report_command(),
          ci_command(),
          history_command(),
          baseline_list_command(),
          baseline_show_command(),
          baseline_retire_command(),
          baseline_rename_command(),
          baseline_prune_command(),
          policy_suggest_command(),
          policy_check_command(),
          policy_explain_command(),
          plugin_list_command(),
          plugin_new_command(),
          plugin_verify_command(),
          cache_clear_command(),
          generate_command()};
}

}  // namespace tokgate

int main(int argc, char** argv) {
  tokgate::tune_heap();
  // A closed pipe or a full file then gives a message and exit code 2, not a silent death.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    return tokgate::run_command_line({argv + std::min(argc, 1), argv + argc});
  } catch (...) {
    return tokgate::exit_not_judged;
  }
}
