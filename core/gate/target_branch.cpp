#include "gate/target_branch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "baseline/store.hpp"

namespace tokgate {
namespace {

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
    const bool is_shared = std::binary_search(theirs.begin(), theirs.end(), path);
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

}  // namespace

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

}  // namespace tokgate
