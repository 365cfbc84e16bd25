#include "cli/publish.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "model/wording.hpp"
#include "report/page.hpp"
#include "report/reports.hpp"

namespace tokgate {
namespace {

struct Target {
  const ReportKind* kind;
  std::string file;  ///< Empty for standard output.
};

Target target_of(const std::string& text, const std::vector<std::string>& inputs) {
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  const std::string file = equals == std::string::npos ? "" : text.substr(equals + 1);
  const ReportKind* kind = nullptr;
  std::vector<std::string> names;
  for (const ReportKind& known : report_kinds) {
    if (known.name == name) kind = &known;
    names.emplace_back(known.name);
  }
  if (kind == nullptr)
    throw Error(fmt::format("there is no report of the kind '{}'", name), suggest(name, names));
  if (equals != std::string::npos && file.empty())
    throw Error(fmt::format("--report {} names no file", text),
                "check for a variable that isn't set");
  for (const std::string& input : inputs) {
    if (is_same_file(input, file) && !is_folder(file))
      throw Error({file}, "a report would overwrite this input", "give the report another name");
  }
  if (is_in_baseline(file))
    throw Error({file}, "a report here would be taken for a record of the baseline",
                "put it in another folder");
  return {kind, file == "-" ? "" : file};
}

std::vector<Target> targets_of(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.operands;
  inputs.push_back(arguments.has(option::policy) ? arguments.value(option::policy)
                                                 : "tokgate.yaml");
  std::vector<Target> targets;
  std::set<std::string> files;
  for (const std::string& text : arguments.values(option::report)) {
    const Target& target = targets.emplace_back(target_of(text, inputs));
    if (files.insert(target.file).second) continue;
    throw Error(fmt::format("two reports would go to {}",
                            target.file.empty() ? "standard output" : target.file),
                "give each its own file: --report KIND=FILE");
  }
  if (!files.contains("")) targets.push_back({&report_kinds.front(), ""});
  // Files first: a closed pipe must not cost them.
  std::stable_partition(targets.begin(), targets.end(),
                        [](const Target& target) { return !target.file.empty(); });
  return targets;
}

void print_error(const Error& error) {
  Page page(style_of({}, STDERR_FILENO).colour);
  page.error(error);
  write_standard_error(page.text());
}

void write(const Report& report, const Target& target, const Style& style) {
  if (!target.file.empty())
    return replace_file(target.file, target.kind->render(report, {false, style.verbose}));
  write_standard_output(target.kind->render(report, {style.colour, style.verbose, true}));
}

}  // namespace

void check_report_targets(const Arguments& arguments) {
  targets_of(arguments);
  style_of(arguments, STDOUT_FILENO);
}

ExitCode publish(const Report& report, const Arguments& arguments) {
  for (const Target& target : targets_of(arguments))
    write(report, target, style_of(arguments, STDOUT_FILENO));
  if (report.error) print_error(*report.error);
  if (report.verdict == Verdict::error) return exit_not_judged;
  return report.verdict == Verdict::fail ? exit_failed : exit_passed;
}

void publish_error(const Error& error, const std::vector<std::string>& words) {
  print_error(error);
  const std::string flag = "--report";
  std::vector<std::string> inputs{"tokgate.yaml"};
  for (const std::string& word : words)
    inputs.push_back(word.starts_with("--policy=") ? word.substr(word.find('=') + 1) : word);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool joined = words[i].starts_with(flag + "=");
    if (!joined && (words[i] != flag || i + 1 == words.size())) continue;
    try {
      write({.verdict = Verdict::error, .error = error},
            target_of(joined ? words[i].substr(flag.size() + 1) : words[i + 1], inputs), {});
    } catch (const Error& further) {
      if (std::string_view(further.what()) != error.what()) print_error(further);
    }
  }
}

}  // namespace tokgate
