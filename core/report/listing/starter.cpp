#include "report/listing/starter.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/wording.hpp"
#include "report/common/escapes.hpp"

namespace tokgate {
namespace {

const char* mode_for(std::span<const std::string> runs) { return runs.empty() ? "run" : "both"; }

const char* other_mode(std::span<const std::string> runs) {
  return runs.empty()
             ? "# On shared runners, use `ab` instead: it needs no baseline, and no push.\n"
             : "";
}

std::string runs_line(std::span<const std::string> runs) {
  if (runs.empty()) return {};
  return fmt::format("      runs: {}\n", runs.size() == 1
                                             ? yaml_text(runs.front())
                                             : "|\n        " + sdk::join(runs, "\n        "));
}

std::string args_line(std::span<const std::string> flags) {
  return flags.empty() ? "" : fmt::format("      args: {}\n", yaml_text(shell_line(flags)));
}

}  // namespace

std::string starter_policy(std::string_view parent, std::string_view baseline,
                           std::string_view build, std::string_view command) {
  std::string commands = build.empty() ? "" : fmt::format("build: {}\n", yaml_text(build));
  if (!command.empty())
    commands += fmt::format("benchmarks:\n  - name: {}\n    run: {}\n", starter_benchmark,
                            yaml_text(command));
  return fmt::format(R"(# `tokgate policy explain RUN` shows which rule governs each metric.
version: 1
extends: {}
baseline: {}
{}
# For one case and metric, the last rule that matches wins.
# rules:
#   - name: decode-speed
#     metric: decode_tps
#     max_drop: 3%
)",
                     yaml_text(parent), yaml_text(baseline), commands);
}

std::string github_snippet(std::string_view version, std::span<const std::string> runs,
                           std::span<const std::string> flags) {
  return fmt::format(
      R"(# GitHub Actions: after the {4}. OWNER is where you get tokgate from.
# `{3}` also records each run of the default branch, so the job needs `contents: write`.
{5}# For the label to start a run, add `labeled` to the types of `on: pull_request`.
  - uses: OWNER/tokgate/ci/github@v{0}
    with:
{1}      mode: {3}
{2})",
      version, runs_line(runs), args_line(flags), mode_for(runs),
      runs.empty() ? "checkout" : "step that writes the runs", other_mode(runs));
}

std::string gitlab_snippet(std::string_view version, std::span<const std::string> runs,
                           std::span<const std::string> flags) {
  return fmt::format(
      R"(# GitLab CI: with {4}. GROUP holds your copy of tokgate.
# `{3}` also records each run of the default branch, so the job must be allowed to push.
{5}# If that copy is private, add this project to its job token allowlist.
# Run the benchmark in merge request pipelines: only those have labels.
include:
  - project: GROUP/tokgate
    ref: v{0}
    file: ci/gitlab/tokgate.yml
    inputs:
{1}      mode: {3}
      source: $CI_SERVER_URL/GROUP/tokgate.git#v{0}
{2})",
      version, runs_line(runs), args_line(flags), mode_for(runs),
      runs.empty() ? "an `image` that can build and run the benchmark" : "the runs as artifacts",
      other_mode(runs));
}

}  // namespace tokgate
