#include "cli/options.hpp"
#include "disk/folder.hpp"
#include "gate/policy_tools.hpp"
#include "report/setup/setup.hpp"

namespace tokgate {
namespace {

constexpr Option run_option{
    "run", "RUN", "Also try the rules on this run, which may declare metrics of its own", true};
constexpr Option all_cases_option{"verbose", "", "Name every case"};
constexpr Option policy_file_option{
    "output", "FILE", "Write it to FILE, which must be new. Default: standard output"};

ExitCode policy_check(const Arguments& arguments) {
  SessionOptions options = session_options(arguments);
  if (!arguments.operands.empty()) {
    if (!options.policy.empty()) throw Error("the policy is named twice", "leave out --policy");
    options.policy = arguments.operands.front();
  }
  Session session(options);
  const std::vector<Warning> warnings = validate_policy(session, arguments.values(run_option));
  return print(
      validation_text(session.policy(), warnings, TOKGATE_POLICY_DIR, style_of(arguments)));
}

ExitCode policy_explain(const Arguments& arguments) {
  Session session(session_options(arguments));
  const GovernedCases cases = explain_policy(session, arguments.operands);
  return print(arguments.has(option::json)
                   ? governance_json(cases, session.policy(), session.warnings())
                   : governance_text(cases, session.warnings(), style_of(arguments)));
}

ExitCode policy_suggest(const Arguments& arguments) {
  SessionOptions options = session_options(arguments);
  // The shell has emptied that file before the policy could be read from it.
  if (options.policy.empty() && is_same_file(local_policy, "/dev/stdout"))
    options.policy = "default";
  Session session(options);
  const std::string output = arguments.value(policy_file_option);
  const auto [suggestion, text] = suggest_policy(session, output);
  return print(output.empty() ? text : suggested_text(suggestion, output, style_of(arguments)));
}

}  // namespace

Command policy_check_command() {
  return {
      .name = "policy check",
      .operands = "[FILE|NAME]",
      .max_operands = 1,
      .summary = "Validate a policy",
      .description =
          "Exits 2 at the first fault, with its line. With a baseline or a run, it also warns of "
          "rules that govern nothing.",
      .options = {option::policy, option::baseline, run_option, option::color, option::plugin_dir},
      .examples = {{"The policy that `check` would use here", "tokgate policy check"},
                   {"Do its rules match anything?",
                    "tokgate policy check quiet-gpu --run bench.log"}},
      .run = policy_check};
}

Command policy_explain_command() {
  return {.name = "policy explain",
          .operands = "RUN...",
          .min_operands = 1,
          .max_operands = any_number,
          .summary = "Show which rule governs which metric of a run",
          .description =
              "It lists each limit with its rule and line, the rules that a later one overruled, "
              "and the metrics that nothing gates.",
          .options = with_reading_options({option::json, all_cases_option}),
          .examples = {{"What would gate this run?",
                        "tokgate policy explain bench.log --policy quiet-gpu"}},
          .run = policy_explain};
}

Command policy_suggest_command() {
  return {.name = "policy suggest",
          .summary = "Write a policy that fits a baseline's noise",
          .description =
              "It extends the present policy with a rule for each case that has ten records, and "
              "says what size of regression each can detect.",
          .options = with_baseline_options({policy_file_option}),
          .examples = {{"Fit the limits to this machine",
                        "tokgate policy suggest --baseline baselines/main --output fitted.yaml"}},
          .run = policy_suggest};
}

}  // namespace tokgate
