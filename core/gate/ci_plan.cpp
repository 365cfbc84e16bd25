#include "gate/ci_plan.hpp"

namespace tokgate {

CiPlan plan_ci(CiBuild build) {
  if (build.from_ref == "none") build.from_ref = build.target = "";
  // A slow or partly invalid run is recorded too: without its bad days, a history understates the
  // noise.
  CiPlan plan{.record_flags = {"--skip-invalid"}};
  if (const std::string& gate = build.from_ref.empty() ? build.target : build.from_ref;
      !gate.empty()) {
    plan.gate_flags.push_back("--from-ref=" + gate);
    if (!build.request.empty() && !build.label.empty())
      plan.gate_flags.push_back("--label=" + build.label);
    if (build.approved) plan.gate_flags.emplace_back("--approved");
  }
  plan.check_flags = plan.gate_flags;
  if (!build.commit.empty()) {
    plan.record_flags.push_back("--commit=" + build.commit);
    // A retry would find its first try's record on the data branch.
    if (!build.data_branch.empty()) plan.check_flags.push_back("--commit=" + build.commit);
  }
  // Recording the push of a record would push another, without end. A nightly there still records.
  if (build.event == "push" && build.subject == "Record benchmark results")
    plan.why_not_record = "this commit only adds a record";
  if (!build.request.empty() || !build.target.empty() || build.branch.empty())
    plan.why_not_record = "this is no build of the default branch";
  return plan;
}

}  // namespace tokgate
