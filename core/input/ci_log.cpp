#include "input/ci_log.hpp"

#include <algorithm>
#include <array>

#include "base/charset.hpp"
#include "base/text.hpp"

namespace tokgate {
namespace {

constexpr std::string_view truncated = "its CI log was truncated";
constexpr std::string_view cancelled = "its CI job was cancelled or timed out";
constexpr std::string_view gitlab_limit = "Job's log exceeded limit";

constexpr std::array<std::pair<std::string_view, std::string_view>, 10> notices{{
    {gitlab_limit, truncated},
    {"Job execution will continue but no more output", truncated},
    {"This step has been truncated due to its large size", truncated},
    {"The job exceeded the maximum log length", truncated},
    {"[output clipped, log limit", truncated},
    {"##[error]The operation was canceled", cancelled},
    {"Error: The operation was canceled.", cancelled},
    {"##[error]The runner has received a shutdown signal", cancelled},
    {"ERROR: Job failed: canceled", cancelled},
    {"ERROR: Job failed: execution took longer than", cancelled},
}};

constexpr Charset notice_initials = [] {
  std::array<char, notices.size()> letters{};
  for (std::size_t i = 0; i < notices.size(); ++i) letters[i] = notices[i].first.front();
  return Charset({letters.data(), letters.size()});
}();

[[gnu::noinline]] std::string_view notice_in(std::string_view line) {
  for (const auto& [start, reason] : notices) {
    if (line.starts_with(start)) return reason;
  }
  // GitLab may cut the log in the middle of a line, and put its notice behind the rest.
  return line.ends_with(" bytes.") && sdk::contains(line, gitlab_limit) ? truncated : "";
}

}  // namespace

std::string_view incompleteness(std::string_view line) {
  const bool may_have_one =
      !line.empty() && (notice_initials.has(line.front()) || line.back() == '.');
  return may_have_one ? notice_in(line) : std::string_view();
}

void ScriptFilter::take(const Line& line) {
  constexpr std::size_t longest_script = 2000;
  if (!group_.empty() && (line.text.starts_with("##[") || group_.size() == longest_script))
    finish();
  if (group_.empty() && !line.text.starts_with("##[group]Run ")) return sink_(line);
  group_.emplace_back(line);
}

void ScriptFilter::finish() {
  if (group_.empty()) return;
  const std::vector<HeldLine> group = std::exchange(group_, {});
  sink_(group.front().line());
  // A group that someone named "Run tests" has no such line, and holds real output.
  const auto end = std::ranges::find_if(group, [](const HeldLine& held) {
    return held.text.starts_with("shell: ") || held.text == "with:";
  });
  const auto commands = std::count_if(group.begin() + 1, end, [](const HeldLine& held) {
    return !held.text.empty() && !held.text.ends_with('\\');
  });
  if (end != group.end() && commands != 1) return;
  for (auto held = group.begin() + 1; held != end; ++held) {
    HeldLine shown = *held;
    if (end != group.end() && held == group.begin() + 1) shown.text.insert(0, "$ ");
    sink_(shown.line());
  }
}

}  // namespace tokgate
