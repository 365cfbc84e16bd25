#include "gate/ci_plan.hpp"

#include "base/ranges.hpp"

namespace tokgate {
namespace {

std::string why_not_record(const CiBuild& build) {
  if (!build.request.empty() || !build.target.empty() || build.branch.empty())
    return "this is no build of the default branch";
  // Recording the push of a record would push another, without end. A nightly there still records.
  const bool is_record = build.event == "push" && build.subject == "Record benchmark results";
  return is_record ? "this commit only adds a record" : "";
}

}  // namespace

CiPlan plan_ci(CiBuild build) {
  if (build.mode == "ab" && build.target.empty())
    return {.pass_note = "Nothing is compared: this is no change with a target."};
  CiPlan plan{{build.mode == "both" ? "check" : build.mode}};
  append_range(plan.judging, build.report_flags);
  if (build.mode == "report") return plan;
  if (build.mode == "ab") plan.judging.push_back(build.target);

  if (build.from_ref == "none") build.from_ref = build.target = "";
  const std::string& gate = build.from_ref.empty() ? build.target : build.from_ref;
  if (!gate.empty()) {
    plan.judging.push_back("--from-ref=" + gate);
    if (!build.request.empty() && !build.label.empty())
      plan.judging.push_back("--label=" + build.label);
    if (build.approved) plan.judging.emplace_back("--approved");
  }
  // A slow or partly invalid run is recorded too: without its bad days, a history understates the
  // noise.
  CommandWords recording = build.path_flags;
  recording.emplace_back("--skip-invalid");
  if (!build.commit.empty()) recording.push_back("--commit=" + build.commit);
  const std::string why_not = why_not_record(build);
  if (build.mode == "run" && why_not.empty() && gate.empty()) {
    plan.judging.emplace_back("--record");
    append_range(plan.judging, recording);
    return plan;
  }
  if (build.mode == "run" && why_not.empty())
    plan.remark = "Nothing is recorded: with from-ref, the baseline is that revision's.\n";
  // A retry would find its first try's record on the data branch, or on the runner's disk. Nightly
  // runs there may all be of one commit.
  const bool may_meet_itself = !build.data_branch.empty() || build.event == "push";
  if (build.mode != "ab" && !build.commit.empty() && may_meet_itself)
    plan.judging.push_back("--commit=" + build.commit);
  if (build.mode == "record") plan.judging.clear();
  if (build.mode != "record" && build.mode != "both") return plan;
  if (!why_not.empty()) return {plan.judging, {}, "Nothing is recorded: " + why_not + ".\n"};
  recording.insert(recording.begin(), "record");
  return {plan.judging, recording};
}

}  // namespace tokgate
