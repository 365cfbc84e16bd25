#include "context/tool_words.hpp"

#include "base/ranges.hpp"
#include "model/selector.hpp"

namespace tokgate {

void ToolWords::add(std::uint32_t kind, const std::string& glob) {
  if (kind >= globs_.size() || glob.empty()) return;
  std::vector<std::string>& known = globs_[kind];
  if (!contains(known, glob)) known.push_back(glob);
}

bool ToolWords::has(std::uint32_t kind, std::string_view text) const {
  // Most lines of a log pass through here, and their first character rules out most globs.
  return std::ranges::any_of(globs_[kind], [&](const std::string& glob) {
    return (text.starts_with(glob[0]) || glob[0] == '*' || glob[0] == '?') &&
           glob_matches(glob, text);
  });
}

std::vector<std::string> ToolWords::markers(std::uint32_t kind) const {
  std::vector<std::string> all;
  for (const std::string& glob : globs_[kind]) {
    std::string& longest = all.emplace_back();
    for (std::size_t start = 0, end = 0; start < glob.size(); start = end + 1) {
      end = std::min(glob.find_first_of("*?", start), glob.size());
      if (end - start > longest.size()) longest = glob.substr(start, end - start);
    }
  }
  return all;
}

}  // namespace tokgate
