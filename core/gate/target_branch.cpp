#include "gate/target_branch.hpp"

#include <fmt/format.h>

#include <set>

#include "base/ranges.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"
#include "report/verdict/remedy.hpp"

namespace tokgate {
namespace {

// How the work tree's gate differs from the target's, in words.
struct Edits {
  std::vector<std::string> changes{};
  std::string lag{};  ///< Records that it lacks. A branch that is behind looks the same.
};

// A checkout may have turned line ends into CRLF.
bool has_same_text(const Revision& target, const std::string& path) {
  try {
    std::string theirs = target.read(path, max_record_mib);
    std::string ours = disk().read(path, max_record_mib);
    std::erase(theirs, '\r');
    std::erase(ours, '\r');
    return theirs == ours;
  } catch (const Error&) {
    return false;
  }
}

void compare_records(const Revision& target, const std::string& folder, Edits& edits) {
  const std::vector<std::string> theirs = record_files(folder, target);
  std::size_t added = 0;
  std::size_t changed = 0;
  std::size_t shared = 0;
  for (const std::string& path : record_files(folder)) {
    const bool is_shared = std::ranges::binary_search(theirs, path);
    ++(is_shared ? shared : added);
    if (is_shared && !has_same_text(target, path)) ++changed;
  }
  if (added > 0)
    edits.changes.push_back(fmt::format("{} has {}", folder, counted(added, "new record")));
  if (changed > 0)
    edits.changes.push_back(fmt::format("{} has {}", folder, counted(changed, "edited record")));
  if (shared < theirs.size())
    edits.lag = fmt::format("{} lacks {}", folder, counted(theirs.size() - shared, "record"));
}

// `folder` may be empty.
Edits edits_to(const Revision& target, const std::vector<std::string>& policy_files,
               const std::string& folder) {
  Edits edits;
  std::set<std::string> seen;
  for (const std::string& path : policy_files) {
    if (!target.covers(path) || !seen.insert(target.name_of(path)).second) continue;
    const bool theirs = target.has(path);
    const bool ours = disk().has(path);
    if (theirs && ours ? !has_same_text(target, path) : theirs != ours)
      edits.changes.push_back(path + (!theirs ? " is new" : ours ? " differs" : " is gone"));
  }
  if (!folder.empty() && target.covers(folder)) compare_records(target, folder, edits);
  return edits;
}

// Says whose files were used, and warns of edits.
void note_target(Report& report, const Revision& target, const Edits& edits, bool approved) {
  const std::string commit = short_commit(target.commit());
  const std::string name =
      commit == target.name() ? commit : fmt::format("{} ({})", target.name(), commit);
  std::vector<std::string> changes = edits.changes;
  if (approved && !edits.lag.empty()) changes.push_back(edits.lag);
  std::string note =
      approved ? fmt::format(
                     "By approval, the gate's files are this change's own, not those of {}.", name)
               : fmt::format("The gate's files are those of {}.", name);
  if (!approved && !edits.lag.empty()) note += fmt::format(" Here, {} of those.", edits.lag);
  report.notes.insert(report.notes.begin(), note);
  if (changes.empty()) return;
  const Warning warning{
      fmt::format("this change edits the gate: {}. {}", sdk::join(changes, "; "),
                  approved ? "That is approved, and was used" : "That was not used")};
  report.warnings.insert(report.warnings.begin(), warning);
  report.verdict = std::max(report.verdict, Verdict::warn);
}

}  // namespace

Judged judge_under_target(const SessionOptions& setup, const TargetOptions& options,
                          const std::function<Report(Session&)>& judge) {
  Judged judged;
  auto& [target, session, report] = judged;
  if (!options.from_ref.empty()) target = std::make_unique<Revision>(options.from_ref);
  bool target_is_at_fault = false;
  try {
    session = std::make_unique<Session>(setup, target && !options.approved ? *target : disk());
    report = judge(*session);
  } catch (const Error& error) {
    // The change may be the one that adds the gate, or mends it.
    if (!target || options.throws) throw;
    report = {.verdict = Verdict::error, .error = error};
    target_is_at_fault = error.source().file.starts_with(target->name() + ":");
  }
  if (!target) return judged;

  std::vector<std::string> files = session ? session->policy().files : std::vector<std::string>();
  if (session) append_range(files, session->policy().plugins);
  if (setup.policy.empty() || !session)
    files.push_back(setup.policy.empty() ? local_policy : setup.policy);
  const Edits edits =
      edits_to(*target, files, session && options.uses_baseline ? session->baseline_folder() : "");
  note_target(report, *target, edits, options.approved);
  report.remedy = remedy_for(report, {options.recording, options.approved, options.label},
                             !options.approved && (target_is_at_fault || !edits.changes.empty()));
  const bool may_be_behind = !edits.lag.empty() || (session && session->baseline_folder().empty() &&
                                                    edits.changes.empty());
  if (may_be_behind && report.verdict >= Verdict::fail && options.uses_baseline)
    report.notes.emplace_back(
        "If this branch is behind its target, bring it up to date before you accept anything.");
  return judged;
}

}  // namespace tokgate
