#include "read/crashes.hpp"

#include "base/ranges.hpp"
#include "tokgate/crash.hpp"

namespace tokgate {

std::vector<std::string> Crashes::markers(const ToolWords& tools) {
  std::vector<std::string> all = tools.markers(TOKGATE_WORD_FATAL_LINE);
  append_range(all, tools.markers(TOKGATE_WORD_ERROR_LINE));
  append_range(all, sdk::crash_markers);
  return all;
}

void Crashes::consider(const Line& line) {
  constexpr std::size_t max_signs = 10'000;
  sdk::Crash crash =
      tools_.has(TOKGATE_WORD_FATAL_LINE, line.text) ? sdk::Crash::fatal : sdk::crash_in(line.text);
  if (crash == sdk::Crash::none && tools_.has(TOKGATE_WORD_ERROR_LINE, line.text))
    crash = sdk::Crash::error;
  if (crash == sdk::Crash::interrupt) {
    while (!signs_.empty() && !signs_.back().is_fatal && signs_.back().line > last_output_)
      signs_.pop_back();
    return;
  }
  const bool is_ignored = ignored_ != 0 && ignored_ + 1 == line.number;
  if (crash == sdk::Crash::none || is_ignored) return;
  if (signs_.size() == max_signs) signs_.pop_back();
  signs_.push_back({line.number, crash == sdk::Crash::fatal, last_text_ > last_output_});
}

// Where its start is unknown, the model's text begins with words of its own below the tool's.
void Crashes::forget_generated(std::uint64_t first_line) {
  const auto is_generated = [&](const Sign& sign) {
    return first_line != 0 ? sign.line >= first_line : sign.line > last_output_ && sign.after_text;
  };
  while (!signs_.empty() && is_generated(signs_.back())) signs_.pop_back();
}

}  // namespace tokgate
