#include "gate/policy_tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "analysis/suggest.hpp"
#include "baseline/store.hpp"
#include "disk/writing.hpp"
#include "gate/recorded.hpp"
#include "policy/load.hpp"
#include "report/listing/suggestion_yaml.hpp"

namespace tokgate {
namespace {

std::vector<Governance> governance_of(const Case& id, const Point& point, const Rules& rules) {
  std::vector<Governance> all;
  for (const std::string_view metric : metrics_of(point)) {
    const Result& run = *run_with(point, metric);
    Governance& entry =
        all.emplace_back(Governance{std::string(metric), rules.limits(id, metric, &run)});
    std::stable_partition(
        entry.limits.begin(), entry.limits.end(),
        [](const AppliedLimit& applied) { return applied.rule->severity != Severity::warn; });
    for (const Rule& rule : rules.policy.rules) {
      const auto is_from_rule = [&](const AppliedLimit& applied) { return applied.rule == &rule; };
      if (!applies_to(rule, run, metric) || std::ranges::any_of(entry.limits, is_from_rule))
        continue;
      if (rule.severity == Severity::off) {
        entry.ended_by = &rule;
      } else {
        entry.overruled.push_back(&rule);
      }
    }
  }
  return all;
}

// As a policy in the file `output` has to write it.
std::string path_from(const std::string& output, const std::string& path) {
  if (output.empty()) return path;
  std::error_code ignored;
  const std::filesystem::path relative = std::filesystem::relative(
      std::filesystem::absolute(path), std::filesystem::absolute(output).parent_path(), ignored);
  return relative.empty() ? path : relative.string();
}

}  // namespace

std::vector<Warning> validate_policy(Session& session, const std::vector<std::string>& runs) {
  const Run run = runs.empty() ? Run() : session.read(runs);
  const std::string folder = session.baseline_folder();
  const bool has_baseline = !session.options().baseline.empty() || !record_files(folder).empty();
  if (has_baseline) session.load(folder);
  session.check_policy();
  if (has_baseline || !runs.empty()) session.note_idle_rules({&run});

  std::vector<Warning> warnings = session.warnings();
  if (!folder.empty() && !has_baseline)
    warnings.push_back({"the policy's baseline holds no record yet", {folder}});
  if (std::ranges::none_of(session.policy().rules,
                           [](const Rule& rule) { return rule.severity <= Severity::warn; }))
    warnings.push_back(
        {"it has no rule beyond validity, so `check` would compare nothing. Add `extends: default`",
         {session.policy().name}});
  return warnings;
}

GovernedCases explain_policy(Session& session, const std::vector<std::string>& runs) {
  Run run = session.read(runs);
  session.check_policy();
  session.note_idle_rules({&run});
  narrow(run, session.where());
  GovernedCases cases;
  for (const auto& [id, point] : pool(run.results))
    cases[id] = governance_of(id, point, session.rules());
  return cases;
}

std::pair<Suggestion, std::string> suggest_policy(Session& session, const std::string& output) {
  if (std::error_code ignored; std::filesystem::is_regular_file(output, ignored))
    throw Error({output}, "this file is there already",
                "name a new one; it will extend the policy that you use now");
  const HistorySummary summary = levels(session);
  session.check_policy();
  Suggestion suggestion = suggest_limits(summary, session.rules());
  if (suggestion.cases.empty())
    throw Error({summary.baseline}, "no metric here is gated, or says which way is better",
                "give --policy one with a `max_drop` or `max_rise` for them");
  const Policy& policy = session.policy();
  suggestion.extends = policy.shipped ? policy.name : path_from(output, policy.name);
  suggestion.baseline = path_from(output, summary.baseline);
  const std::string text = suggestion_yaml(suggestion);
  if (text.size() > max_policy_mib << 20)
    throw Error(
        fmt::format("a rule for each of these cases would be beyond a policy's limit of {} MiB",
                    max_policy_mib),
        "choose some with --where, and give the rest one rule");
  if (!output.empty()) replace_file(output, text);
  return {std::move(suggestion), text};
}

}  // namespace tokgate
