// What `init` writes and prints.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tokgate {

inline constexpr const char* starter_benchmark = "bench";

/// It has a build and a benchmark where their commands aren't empty.
std::string starter_policy(std::string_view parent, std::string_view baseline,
                           std::string_view build, std::string_view command);

/// Without `runs`, the job runs the benchmarks. `flags` are those that every check of these runs
/// needs.
std::string github_snippet(std::string_view version, std::span<const std::string> runs,
                           std::span<const std::string> flags);
std::string gitlab_snippet(std::string_view version, std::span<const std::string> runs,
                           std::span<const std::string> flags);

}  // namespace tokgate
