// What `check` shares with `run`, and in part with `ab`.
#pragma once

#include "cli/options.hpp"
#include "gate/check.hpp"
#include "gate/target_branch.hpp"
#include "model/baseline_changes.hpp"

namespace tokgate {

namespace option {
inline constexpr Option no_baseline{
    "no-baseline", "", "Apply only the rules that need no baseline, and let that pass"};
inline constexpr Option bisect{
    "bisect", "",
    "For `git bisect run`: exit 125 to skip a commit that can't be judged, and 128 "
    "to stop if the policy or the baseline is at fault"};
inline constexpr Option accept{
    "accept", "REASON",
    "A deliberate change: the run's cases start a new level, and the reason is kept"};
inline constexpr Option skip_invalid{"skip-invalid", "",
                                     "Store the valid results, although some are invalid"};
}  // namespace option

/// These throw if the options contradict each other.
CheckOptions check_options(const Arguments& arguments);
TargetOptions target_options(const Arguments& arguments, Step recording);

/// Empty if there is no --accept. Throws if it is blank.
std::string reason_to_accept(const Arguments& arguments);

/// For --path-file.
void write_path(const Recorded& done, const Arguments& arguments);

/// Publishes the report, and gives the exit code that --bisect or else the verdict asks for.
ExitCode publish_check(const Report& report, const Arguments& arguments);

}  // namespace tokgate
