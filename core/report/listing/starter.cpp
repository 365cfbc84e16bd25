#include "report/listing/starter.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"
#include "report/common/escapes.hpp"

namespace tokgate {
namespace {

std::string runs_input(std::span<const std::string> runs) {
  if (runs.size() == 1) return yaml_text(runs.front());
  std::string block = "|";
  for (const std::string& run : runs) block += "\n        " + run;
  return block;
}

std::string args_line(std::span<const std::string> flags) {
  return flags.empty() ? "" : fmt::format("      args: {}\n", yaml_text(shell_line(flags)));
}

}  // namespace

std::string starter_policy(std::string_view parent, std::string_view baseline) {
  return fmt::format(R"(# `tokgate policy explain RUN` shows which rule governs each metric.
version: 1
extends: {}
baseline: {}

# For one case and metric, the last rule that matches wins.
# rules:
#   - name: decode-speed
#     metric: decode_tps
#     max_drop: 3%
)",
                     yaml_text(parent), yaml_text(baseline));
}

std::string github_snippet(std::string_view version, std::span<const std::string> runs,
                           std::span<const std::string> flags) {
  return fmt::format(
      R"(# GitHub Actions: after the step that writes the runs. OWNER is where you get tokgate from.
# `both` also records each run of the default branch, so the job needs `contents: write`.
# For the label to start a run, add `labeled` to the types of `on: pull_request`.
  - uses: OWNER/tokgate/ci/github@v{}
    with:
      runs: {}
      mode: both
{})",
      version, runs_input(runs), args_line(flags));
}

std::string gitlab_snippet(std::string_view version, std::span<const std::string> runs,
                           std::span<const std::string> flags) {
  return fmt::format(
      R"(# GitLab CI: with the runs as artifacts. GROUP holds your copy of tokgate.
# `both` also records each run of the default branch, so the job must be allowed to push.
# If that copy is private, add this project to its job token allowlist.
# Run the benchmark in merge request pipelines: only those have labels.
include:
  - project: GROUP/tokgate
    ref: v{0}
    file: ci/gitlab/tokgate.yml
    inputs:
      runs: {1}
      mode: both
      source: $CI_SERVER_URL/GROUP/tokgate.git#v{0}
{2})",
      version, runs_input(runs), args_line(flags));
}

}  // namespace tokgate
