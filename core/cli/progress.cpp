#include "cli/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "report/page.hpp"

namespace tokgate {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

// A line that wraps can't be written over.
std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1U
                                                                           : page_width;
}

}  // namespace

Progress::Progress() : on_terminal_(is_terminal(STDERR_FILENO)) {}

void Progress::step(std::string_view text) {
  if (on_terminal_) return hint(text);
  write_standard_error(wrap(text, page_width).at(0) + "\n");
}

void Progress::hint(std::string_view text) {
  if (!on_terminal_) return;
  write_standard_error(erase_line + wrap(text, terminal_width()).at(0));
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
