#include "report/verdict/remedy.hpp"

#include <fmt/format.h>

#include <set>

#include "base/wording.hpp"

namespace tokgate {
namespace {

// What it would take to pass. An invalid run has no remedy but a sound one.
struct Needs {
  bool accepting = false;
  bool retiring = false;
  std::set<std::string> rules{};  ///< Those whose limit no record moves.
};

Needs needs_of(const Report& report, const RemedyOptions& options) {
  const bool has_baseline = !options.recording.command.empty();
  Needs needs;
  for (const Finding& finding : report.findings) {
    if (!finding.blocking || finding.status == Status::invalid) continue;
    const auto* compared = reason_as<Compared>(finding);
    if (compared != nullptr && (!has_baseline || !needs_baseline(compared->cited.limit.kind))) {
      needs.rules.insert("'" + compared->cited.rule + "'");
    } else if (has_baseline) {
      (finding.status == Status::missing ? needs.retiring : needs.accepting) = true;
    }
  }
  return needs;
}

Step accepting(Step recording) {
  recording.command.insert(recording.command.end(), {"--accept", "REASON"});
  return recording;
}

Step approving(const std::string& label) {
  return {label.empty()
              ? "Check again with --approved, which lets the change use its own files. In CI, that "
                "is a maintainer's decision."
              : fmt::format(
                    "Ask a maintainer to label the request `{}`, which lets it use its own files. "
                    "Then push again or start a new pipeline: a retried job may not see the label.",
                    label),
          {},
          true};
}

}  // namespace

std::vector<Step> remedy_for(const Report& report, const RemedyOptions& options,
                             bool gate_is_at_issue) {
  if (report.verdict < Verdict::fail) return {};
  const Needs needs = needs_of(report, options);
  std::vector<Step> steps;
  if (needs.retiring)
    steps.push_back({"For what was renamed or removed, run the command that is shown with it."});
  if (needs.accepting) steps.push_back(accepting(options.recording));
  if (!needs.rules.empty()) {
    steps.push_back(
        {fmt::format("In the policy, move the limit of the rule {}.", some_of(needs.rules, 4))});
  }
  if (!gate_is_at_issue && steps.empty()) return steps;
  steps.push_back({steps.empty() ? "Commit the policy and the baseline as they should be."
                                 : "Commit that with the change.",
                   {},
                   true});
  if (options.approved) return steps;
  steps.push_back(approving(options.label));
  if (gate_is_at_issue && steps.size() > 2) {
    const Step shortcut{
        "If the change's own edits of the gate cover this already, go to the last step."};
    steps.insert(steps.begin(), shortcut);
  }
  return steps;
}

std::vector<Step> local_remedy_for(const Report& report, const RemedyOptions& options) {
  if (!needs_of(report, options).accepting || count_of(report, Status::invalid) > 0) return {};
  return {accepting(options.recording)};
}

}  // namespace tokgate
