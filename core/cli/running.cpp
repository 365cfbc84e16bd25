#include "cli/running.hpp"

#include <unistd.h>

#include <filesystem>
#include <random>

#include "cli/publish.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "git/revision.hpp"
#include "report/common/escapes.hpp"
#include "report/common/page.hpp"
#include "run/dry_run.hpp"

namespace tokgate {
namespace {

std::string checkout_root() { return work_tree_top(std::filesystem::current_path()); }

}  // namespace

std::vector<Option> with_running_options(std::vector<Option> own) {
  own.insert(own.end(),
             {option::command, option::budget, option::timeout, option::keep, option::dry_run});
  return with_reading_options(with_verdict_options(std::move(own)));
}

RunSettings run_settings(const Arguments& arguments, Progress& line) {
  RunSettings settings{.root = checkout_root(),
                       .keep = arguments.value(option::keep),
                       .timeout = duration_of(arguments, option::timeout)};
  if (const auto budget = duration_of(arguments, option::budget))
    settings.budget_end = Clock::now() + *budget;
  settings.progress = [&line](const std::string& text, bool is_step) {
    is_step ? line.step(text) : line.hint(text);
  };
  settings.show_output = [&line](const std::vector<std::string>& lines) {
    line.clear();
    Page page(style_of({}, STDERR_FILENO));
    for (const std::string& text : lines) page.paragraph({"  |"}, 4, {text});
    write_standard_error(page.text());
  };
  return settings;
}

RoundOptions round_options(const Arguments& arguments) {
  return {.max_rounds = count_of(arguments, option::max_rounds, 1).value_or(30),
          .warmups = count_of(arguments, option::warmup, 0).value_or(0),
          .seed = count_of(arguments, option::seed, 0).value_or(std::random_device()() % 1'000'000),
          .plots = wants_plots(arguments)};
}

ExitCode print_plan(const Arguments& arguments, const SessionOptions& setup,
                    std::span<const std::string> revisions, const std::string& closing) {
  std::optional<Revision> target;
  if (arguments.has(option::from_ref) && !arguments.has(option::approved))
    target.emplace(arguments.value(option::from_ref));
  const Session session(setup, target ? *target : disk());
  std::vector<std::string> lines =
      dry_run_lines(session.policy().build, revisions,
                    cells_of(session, arguments.value(option::command)), checkout_root());
  lines.push_back("# " + closing);
  return print_plan(lines);
}

ExitCode print_plan(std::span<const std::string> lines) {
  for (const std::string& line : lines) write_standard_output(one_line(line) + "\n");
  return exit_passed;
}

}  // namespace tokgate
