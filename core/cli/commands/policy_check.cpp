#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "cli/options.hpp"
#include "disk/file.hpp"
#include "gate/session.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

constexpr Option run_option{
    "run", "RUN", "Also try the rules on this run, which may declare metrics of its own", true};

ExitCode check(const Arguments& arguments) {
  SessionOptions options = session_options(arguments);
  if (!arguments.operands.empty()) {
    if (!options.policy.empty()) throw Error("the policy is named twice", "leave out --policy");
    options.policy = arguments.operands.front();
  }
  Session session(options);
  const Policy& policy = session.policy();
  const Run run = arguments.has(run_option) ? session.read(arguments.values(run_option)) : Run();
  const std::string folder = session.baseline_folder();
  const bool has_baseline = arguments.has(option::baseline) || !record_files(folder).empty();
  if (has_baseline) session.load(folder);
  session.check_policy();
  if (has_baseline || arguments.has(run_option)) session.note_idle_rules({&run});

  std::vector<Warning> warnings = session.warnings();
  if (!folder.empty() && !has_baseline)
    warnings.push_back({"the policy's baseline holds no record yet", {folder}});
  if (std::none_of(policy.rules.begin(), policy.rules.end(), [](const Rule& rule) {
        return rule.severity == Severity::fail || rule.severity == Severity::warn;
      })) {
    warnings.push_back(
        {"it has no rule beyond validity, so `check` would compare nothing. Add `extends: default`",
         {policy.name}});
  }
  const auto shipped = std::count_if(policy.rules.begin(), policy.rules.end(),
                                     [](const Rule& rule) { return rule.shipped; });
  Page page(style_of(arguments, STDOUT_FILENO));
  page.paragraph({"OK", Tone::green}, 4,
                 {fmt::format("{} has {}, {} of them shipped.", policy.name,
                              counted(policy.rules.size(), "rule"), shipped)});
  const auto is_shipped_gate = [](const Rule& rule) {
    return rule.shipped && rule.severity == Severity::fail;
  };
  if (!policy.shipped && std::none_of(policy.rules.begin(), policy.rules.end(), is_shipped_gate))
    page.paragraph(
        {"Only its own rules gate speed. `extends: default` would add the usual limits."}, 4);
  if (policy.shipped)
    page.paragraph({fmt::format("Its file is {}/{}.yaml in the installation.", TOKGATE_POLICY_DIR,
                                policy.name)},
                   4);
  page.warnings(warnings, warnings.size());
  write_standard_output(page.text());
  return exit_passed;
}

}  // namespace

Command policy_check_command() {
  return {
      .name = "policy check",
      .operands = "[FILE|NAME]",
      .min_operands = 0,
      .max_operands = 1,
      .summary = "Validate a policy",
      .description =
          "Exits 2 at the first fault, with its line. With a baseline or a run, it also warns "
          "of rules that govern nothing.",
      .options = {option::policy, option::baseline, run_option, option::color, option::plugin_dir},
      .examples = {{"The policy that `check` would use here", "tokgate policy check"},
                   {"Do its rules match anything?",
                    "tokgate policy check quiet-gpu --run bench.log"}},
      .run = check};
}

}  // namespace tokgate
