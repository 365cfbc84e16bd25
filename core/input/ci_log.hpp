// The lines that a CI system adds to a log.
#pragma once

#include <utility>
#include <vector>

#include "input/line.hpp"

namespace tokgate {

/// If a CI system says in this line that its log is incomplete, the reason in words; else empty.
std::string_view incompleteness(std::string_view line);

/// GitHub Actions echoes a step's script ahead of its output, and a script can look like results.
/// This leaves out all but a script of one command, which is passed on as a shell would show it.
class ScriptFilter {
 public:
  explicit ScriptFilter(LineSink sink) : sink_(std::move(sink)) {}

  bool may_take(std::string_view text) const { return !group_.empty() || text.starts_with('#'); }
  void take(const Line& line);
  void finish();

 private:
  LineSink sink_;
  /// A group that may be an echo, from its first line.
  std::vector<HeldLine> group_;
};

}  // namespace tokgate
