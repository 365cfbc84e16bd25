#include "input/ci_script.hpp"

#include <algorithm>

namespace tokgate {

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
  const auto end = std::find_if(group.begin(), group.end(), [](const HeldLine& held) {
    return held.text.starts_with("shell: ") || held.text == "with:";
  });
  const auto commands = std::count_if(group.begin() + 1, end, [](const HeldLine& held) {
    return !held.text.empty() && !held.text.ends_with('\\');
  });
  if (end != group.end() && commands != 1) return;
  for (auto held = group.begin() + 1; held != end; ++held) {
    HeldLine shown = *held;
    shown.is_marked = false;
    if (end != group.end() && held == group.begin() + 1) shown.text.insert(0, "$ ");
    sink_(shown.line());
  }
}

}  // namespace tokgate
