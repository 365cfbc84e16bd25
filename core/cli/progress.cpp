#include "cli/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "report/common/page.hpp"

namespace tokgate {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

Progress::Progress() : on_terminal_(is_terminal(STDERR_FILENO)) {}

void Progress::step(std::string_view text) {
  if (on_terminal_) return hint(text);
  write_standard_error(wrap(text, page_width).at(0) + "\n");
}

void Progress::hint(std::string_view text) {
  if (!on_terminal_) return;
  // A line that wraps can't be written over.
  write_standard_error(erase_line +
                       wrap(text, terminal_width(STDERR_FILENO).value_or(page_width) - 1).at(0));
  shown_ = true;
}

void Progress::clear() {
  if (std::exchange(shown_, false)) write_standard_error(erase_line);
}

void ReadingProgress::operator()(const std::string& file, std::uint64_t done, std::uint64_t size) {
  // A pipe from a benchmark is slow, but its output is short, and the terminal is the benchmark's.
  if ((size == 0 && done >> 20 == 0) || Clock::now() < due_) return;
  due_ = Clock::now() + std::chrono::milliseconds(100);
  line_.hint(size < done ? fmt::format("{} MiB of {} read", done >> 20, file)
                         : fmt::format("{}% of {} read", 100 * done / size, file));
}

}  // namespace tokgate
