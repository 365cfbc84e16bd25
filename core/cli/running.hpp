// What the commands that start benchmarks share.
#pragma once

#include <span>

#include "cli/options.hpp"
#include "cli/progress.hpp"
#include "run/ab_run.hpp"

namespace tokgate {

namespace option {
inline constexpr Option command{"command", "CMD",
                                "Run this shell command, in place of the policy's benchmarks"};
inline constexpr Option budget{"budget", "TIME",
                               "Stop after this time in all, such as 90s, 20m or 2h"};
inline constexpr Option timeout{"timeout", "TIME",
                                "A build, a server's start or a run that takes longer has failed"};
inline constexpr Option keep{"keep", "DIR",
                             "Keep every log in DIR, which must be new or empty. Default: only on "
                             "failure, in a temporary one"};
inline constexpr Option dry_run{"dry-run", "", "Print what would run, and run nothing"};
inline constexpr Option max_rounds{"max-rounds", "N",
                                   "Stop a comparison after N runs of each side. Default: 30"};
inline constexpr Option warmup{"warmup", "N",
                               "First run each side N times, and ignore the results"};
inline constexpr Option seed{"seed", "N", "For the order within rounds. Default: a random one"};
}  // namespace option

/// `own`, and then those of every command that starts benchmarks.
std::vector<Option> with_running_options(std::vector<Option> own);

/// They show their progress on `line`.
RunSettings run_settings(const Arguments& arguments, Progress& line);
RoundOptions round_options(const Arguments& arguments);

/// For --dry-run. An empty revision is the work tree, and `closing` says what would follow.
ExitCode print_plan(const Arguments& arguments, const SessionOptions& setup,
                    std::span<const std::string> revisions, const std::string& closing);
ExitCode print_plan(std::span<const std::string> lines);

}  // namespace tokgate
