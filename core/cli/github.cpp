#include "cli/github.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "cli/options.hpp"
#include "disk/file.hpp"
#include "disk/writing.hpp"
#include "report/common/page.hpp"
#include "report/verdict/github.hpp"
#include "report/verdict/reports.hpp"

namespace tokgate {
namespace {

// A step's summary that grows past this is dropped whole.
constexpr std::size_t summary_bytes = 1 << 20;

// A third of what is left, so that further gates in the same step have room too.
std::string summary_for(const Report& report, const std::string& path) {
  struct stat status {};
  const std::size_t used =
      ::stat(path.c_str(), &status) == 0 ? static_cast<std::size_t>(status.st_size) : 0;
  const std::string gap = used == 0 ? "" : "\n\n";
  const std::size_t left = summary_bytes - std::min(summary_bytes, used + gap.size());
  const std::string text =
      markdown_within(report, std::max(left / 3, std::min<std::size_t>(left, 8000)));
  return text.empty() ? "" : gap + text;
}

// As after `>file 2>&1`.
bool streams_are_joined() {
  struct stat out {};
  struct stat err {};
  return ::fstat(STDOUT_FILENO, &out) == 0 && ::fstat(STDERR_FILENO, &err) == 0 &&
         out.st_dev == err.st_dev && out.st_ino == err.st_ino && !S_ISCHR(out.st_mode);
}

void append(const std::string& path, std::string_view text) {
  try {
    if (!path.empty()) append_to_file(path, text);
  } catch (const Error& error) {
    Page page(style_of({}, STDERR_FILENO));
    page.warnings({{{error.what(), error.source()}}}, 1);
    write_standard_error(page.text());
  }
}

}  // namespace

void tell_github(const Report& report, bool guard_output) {
  if (variable("GITHUB_ACTIONS") != "true") return;
  const std::string summary(variable("GITHUB_STEP_SUMMARY"));
  append(summary, summary_for(report, summary));
  append(std::string(variable("GITHUB_OUTPUT")), github_outputs(report));
  if (!guard_output || !streams_are_joined())
    write_standard_error(github_annotations(report, style_of({}, STDERR_FILENO)));
}

}  // namespace tokgate
