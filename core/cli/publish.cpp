#include "cli/publish.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "cli/github.hpp"
#include "cli/options.hpp"
#include "cli/overwriting.hpp"
#include "cli/running.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "report/common/grid.hpp"
#include "report/common/page.hpp"
#include "report/html/report_kinds.hpp"

namespace tokgate {
namespace {

struct Target {
  const ReportKind* kind;
  std::string file;  ///< Empty for standard output.
};

Target target_of(const std::string& text, const std::vector<std::string>& inputs) {
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  const std::string file = equals == npos ? "" : text.substr(equals + 1);
  const auto* kind = std::ranges::find(report_kinds, name, &ReportKind::name);
  if (kind == report_kinds.end()) {
    const auto names =
        mapped(report_kinds, [](const ReportKind& known) { return std::string(known.name); });
    throw Error(fmt::format("--report takes KIND or KIND=FILE, and there is no kind '{}'", name),
                suggest(name, names));
  }
  if (equals != npos && file.empty())
    throw Error(fmt::format("--report {} names no file", text),
                "check for a variable that isn't set");
  for (const std::string& input : inputs) {
    if (is_same_file(input == "-" ? "/dev/stdin" : input, file) && !is_stream(file))
      throw Error({file}, "a report would overwrite this input", "give the report another name");
  }
  if (is_in_baseline(file))
    throw Error({file}, "a report here would be taken for a record of the baseline",
                "put it in another folder");
  return {kind, file == "-" ? "" : file};
}

std::vector<Target> targets_of(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.operands;
  inputs.push_back(arguments.has(option::policy) ? arguments.value(option::policy) : local_policy);
  std::vector<Target> targets;
  std::set<std::string> files;
  std::vector<std::string> texts = arguments.values(option::report);
  if (arguments.has(option::json)) texts.emplace_back("json");
  for (const std::string& text : texts) {
    const Target& target = targets.emplace_back(target_of(text, inputs));
    if (files.insert(std::filesystem::path(target.file).lexically_normal()).second) continue;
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
  Page page(style_of({}, STDERR_FILENO));
  page.error(error);
  write_standard_error(page.text());
}

void write(const Target& target, Style style,
           const std::function<std::string(const Style&)>& render) {
  style.beside_standard_error = target.file.empty();
  style.colour = style.colour && target.file.empty();
  if (target.file.empty()) return write_standard_output(render(style));
  style.width = page_width;
  style.may_quote_answers = false;
  replace_file(target.file, render(style));
}

void write(const Report& report, const Target& target, const Style& style) {
  write(target, style, [&](const Style& own) { return target.kind->render(report, own); });
}

bool is_data_on_standard_output(const Target& target) {
  return target.file.empty() && target.kind->name != "text";
}

bool is_view(const ReportKind& kind) {
  return sdk::is_among(kind.name, {"text", "json", "markdown", "csv", "html"});
}

bool gives_verdict(std::string_view command) {
  return sdk::is_among(command, {"check", "compare", "run", "ab", "bisect", "report"});
}

// A new file there might be read as an input, or be in the way of `ab`, and it hides no old pass.
bool is_better_left_unmade(const std::string& file, const Arguments& arguments) {
  std::error_code ignored;
  if (std::filesystem::exists(file, ignored)) return false;
  std::vector<std::string> named = arguments.operands;
  for (const auto& [name, values] : arguments.options) append_range(named, values);
  return !is_folder(std::filesystem::absolute(file).parent_path()) ||
         std::ranges::any_of(named, [&](const std::string& place) { return lies_in(file, place); });
}

// The values of --report in words that may not parse.
std::vector<std::string> reports_among(const std::vector<std::string>& words, bool judges) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].starts_with("--report=")) texts.push_back(words[i].substr(words[i].find('=') + 1));
    if (words[i] == "--report" && i + 1 < words.size()) texts.push_back(words[i + 1]);
    if (words[i] == "--json" && judges) texts.emplace_back("json");
  }
  return texts;
}

ExitCode warn_exit_code(const Arguments& arguments) {
  const std::uint64_t code = count_of(arguments, option::warn_exit_code, 0).value_or(exit_passed);
  // A shell keeps the higher ones for itself.
  if (code >= exit_bisect_skip)
    throw Error(fmt::format("--warn-exit-code can't be {}", code),
                "give one below 125; 1 and 2 already mean failed and not judged");
  return static_cast<ExitCode>(code);
}

}  // namespace

void prepare_reports(std::string_view command, const Arguments& arguments) {
  style_of(arguments);
  warn_exit_code(arguments);
  if (!arguments.has(option::report)) return;
  std::vector<Target> targets = targets_of(arguments);
  std::erase_if(targets,
                [](const Target& target) { return target.file.empty() || is_stream(target.file); });
  for (const Target& target : targets) require_no_input(target.file, arguments.operands, command);
  if (!gives_verdict(command) || arguments.has(option::dry_run)) return;
  const Report unfinished{
      .verdict = Verdict::error,
      .error = Error(
          fmt::format("`tokgate {}` is still running, or was stopped before its verdict", command),
          "see whether its job was cancelled or ran out of time, and run it again")};
  for (const Target& target : targets) {
    if (!is_better_left_unmade(target.file, arguments)) write(unfinished, target, style_of({}));
  }
}

std::vector<std::string> output_files(const Arguments& arguments) {
  return mapped(targets_of(arguments), &Target::file);
}

bool wants_plots(const Arguments& arguments) {
  return std::ranges::any_of(targets_of(arguments),
                             [](const Target& target) { return target.kind->name == "html"; });
}

ExitCode publish(const Report& report, const Arguments& arguments) {
  const std::vector<Target> targets = targets_of(arguments);
  for (const Target& target : targets) write(report, target, style_of(arguments));
  if (report.error) print_error(*report.error);
  if (!arguments.has(option::no_github))
    tell_github(report, is_data_on_standard_output(targets.back()));
  if (report.verdict == Verdict::error) return exit_not_judged;
  if (report.verdict == Verdict::warn) return warn_exit_code(arguments);
  return report.verdict == Verdict::fail ? exit_failed : exit_passed;
}

void publish(const Views& views, const Arguments& arguments) {
  const std::vector<Target> targets = targets_of(arguments);
  for (const Target& target : targets) {
    if (is_view(*target.kind)) continue;
    throw Error(
        fmt::format("a {} report needs a verdict, and this command gives none", target.kind->name),
        "use text, json, markdown, csv or html, or run `tokgate check`");
  }
  for (const Target& target : targets)
    write(target, style_of(arguments), views.at(target.kind->name));
}

void publish(Listing listing, const Arguments& arguments) {
  const auto with_tables = [&](bool wanted) -> const Listing& {
    listing.tables = wanted || listing.tables_asked ? listing.make_tables(Tests::side_by_side)
                                                    : std::vector<Grid>();
    return listing;
  };
  // A table of one or two rows would only hide figures.
  const bool is_long = listing.results.size() > 2 && listing.explanations.empty();
  const auto text = [&](const Style& style) {
    return text_listing(with_tables(is_long && !style.verbose), style);
  };
  publish(
      Views{{"text", text},
            {"json", [&](const Style&) { return json_listing(with_tables(false)); }},
            {"markdown", [&](const Style&) { return markdown_listing(with_tables(true)); }},
            {"csv", [&](const Style&) { return csv_grids(listing.make_tables(Tests::apart)); }},
            {"html", [&](const Style& style) { return html_listing(with_tables(true), style); }}},
      arguments);
}

void publish_error(const Error& error, const std::vector<std::string>& words) {
  print_error(error);
  const Report report{.verdict = Verdict::error, .error = error};
  bool has_data = false;
  const std::string command = words.empty() ? "" : words.front();
  const bool judges = gives_verdict(command);
  std::vector<std::string> inputs{local_policy};
  for (const std::string& word : words)
    inputs.push_back(word.starts_with("--policy=") ? word.substr(word.find('=') + 1) : word);
  for (const std::string& text : reports_among(words, judges)) {
    try {
      const Target target = target_of(text, inputs);
      if (!is_stream(target.file)) require_no_input(target.file, inputs, command);
      // On a screen it would only bury the error.
      if (target.file.empty() && (is_terminal(STDOUT_FILENO) || !(judges || is_view(*target.kind))))
        continue;
      has_data = has_data || is_data_on_standard_output(target);
      write(report, target, style_of({}));
    } catch (const Error& further) {
      if (std::string_view(further.what()) != error.what()) print_error(further);
    }
  }
  if (judges && !contains(words, "--no-github")) tell_github(report, has_data);
}

}  // namespace tokgate
