#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/suggest.hpp"
#include "base/wording.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "gate/recorded.hpp"
#include "policy/load.hpp"
#include "report/common/page.hpp"
#include "report/listing/suggestion_yaml.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

constexpr Option output_option{"output", "FILE",
                               "Write it to FILE, which must be new. Default: standard output"};

// As a policy in the file `output` has to write it.
std::string path_from(const std::string& output, const std::string& path) {
  if (output.empty()) return path;
  std::error_code ignored;
  const fs::path relative =
      fs::relative(fs::absolute(path), fs::absolute(output).parent_path(), ignored);
  return relative.empty() ? path : relative.string();
}

ExitCode suggest_policy(const Arguments& arguments) {
  SessionOptions options = session_options(arguments);
  // The shell has emptied that file before the policy could be read from it.
  if (options.policy.empty() && is_same_file("tokgate.yaml", "/dev/stdout"))
    options.policy = "default";
  const std::string output = arguments.value(output_option);
  std::error_code ignored;
  if (fs::is_regular_file(output, ignored))
    throw Error({output}, "this file is there already",
                "name a new one; it will extend the policy that you use now");

  Session session(options);
  const History baseline = session.load(session.required_baseline_folder());
  session.check_policy();
  const HistorySummary history_summary = selected_history(session, baseline, ChangePoints::skip);
  std::vector<const Case*> recorded;
  for (const auto& entry : history_summary.keys) recorded.push_back(&entry.first);
  Suggestion suggestion = suggest_limits(history_summary, session.rules(), recorded);
  if (suggestion.cases.empty()) {
    throw Error({history_summary.baseline}, "no metric here is gated, or says which way is better",
                "give --policy one with a `max_drop` or `max_rise` for them");
  }
  const Policy& policy = session.policy();
  suggestion.extends = policy.shipped ? policy.name : path_from(output, policy.name);
  suggestion.baseline = path_from(output, history_summary.baseline);

  const std::string text = suggestion_yaml(suggestion);
  if (text.size() > max_policy_mib << 20)
    throw Error(
        fmt::format("a rule for each of these cases would be beyond a policy's limit of {} MiB",
                    max_policy_mib),
        "choose some with --where, and give the rest one rule");
  if (output.empty()) {
    write_standard_output(text);
    return exit_passed;
  }
  replace_file(output, text);
  Page page(style_of({}, STDOUT_FILENO));
  const auto fitted =
      std::count_if(suggestion.cases.begin(), suggestion.cases.end(),
                    [](const SuggestedCase& entry) { return entry.where.has_value(); });
  page.paragraph(
      {fitted == 0
           ? fmt::format("Wrote {}, but with no rule: a case needs {} records for one.", output,
                         suggestion.enough_records)
           : fmt::format("Wrote {0}, with limits for {1}. Its comments say what they can detect. "
                         "Use it with --policy {0}, or move its rules into {2}.",
                         output, counted(static_cast<std::size_t>(fitted), "case"), local_policy)});
  write_standard_output(page.text());
  return exit_passed;
}

}  // namespace

Command policy_suggest_command() {
  return {.name = "policy suggest",
          .operands = "",
          .min_operands = 0,
          .max_operands = 0,
          .summary = "Write a policy that fits a baseline's noise",
          .description =
              "It extends the present policy with a rule for each case that has ten records, and "
              "says what size of regression each can detect.",
          .options = with_baseline_options({output_option}),
          .examples = {{"Fit the limits to this machine",
                        "tokgate policy suggest --baseline baselines/main --output fitted.yaml"}},
          .run = suggest_policy};
}

}  // namespace tokgate
