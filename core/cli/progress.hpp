#pragma once

#include <string_view>

namespace tokgate {

/// A line on standard error. A terminal shows only the latest, and a log gets each step.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  void step(std::string_view text);
  /// Only for a terminal.
  void hint(std::string_view text);
  void clear();

 private:
  bool on_terminal_;
  bool shown_ = false;
};

}  // namespace tokgate
