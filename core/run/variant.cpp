#include "run/variant.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>

#include "base/text.hpp"
#include "context/secrets.hpp"
#include "disk/folder.hpp"
#include "disk/tree.hpp"
#include "process/shell_command.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

bool is_empty_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(fs::symlink_status(path, ignored)) && fs::is_empty(path, ignored);
}

std::string temporary_folder() {
  std::error_code error;
  std::string path = fs::temp_directory_path(error) / "tokgate-ab-XXXXXX";
  if (error || ::mkdtemp(path.data()) == nullptr) {
    throw Error("can't make a temporary folder: " +
                    (error ? error.message() : std::generic_category().message(errno)),
                "set TMPDIR to a folder that you can write, or add --keep DIR");
  }
  return path;
}

Error failure(const Variant& variant, const Exit& exit, const std::string& log) {
  const std::string subject = fmt::format("the {} command", variant.name);
  if (exit.ending == Ending::timed_out)
    return {{log},
            subject + " ran past its --timeout, and was ended",
            "raise --timeout, or see why it hangs"};
  return {{log},
          exit.ending == Ending::killed
              ? fmt::format("{} was killed by signal {}", subject, exit.number)
              : fmt::format("{} exited with code {}", subject, exit.number),
          "run it by itself, or add --keep DIR to see all that it printed"};
}

}  // namespace

Runner::Runner(RunSettings settings) : settings_(std::move(settings)), folder_(settings_.keep) {
  settings_.output = fs::path(settings_.output).lexically_normal();
  while (settings_.output.size() > 1 && settings_.output.ends_with('/'))
    settings_.output.pop_back();
  if (disk().has(folder_) && !is_empty_folder(folder_)) {
    throw Error({folder_}, "--keep would mix new logs with what is here",
                "name a new or an empty folder");
  }
  if (!folder_.empty()) make_folder(folder_);
  // One that holds the working directory, or the logs, must never be moved.
  output_was_folder_ = is_empty_folder(settings_.output) && !is_same_file(settings_.output, ".") &&
                       !is_same_file(settings_.output, folder_);
  if (disk().has(settings_.output) && !output_was_folder_) {
    throw Error({settings_.output},
                "this is there already, and would be taken for a command's results",
                "move it away, or give the commands and --output another name");
  }
  if (folder_.empty()) folder_ = temporary_folder();
}

Runner::~Runner() {
  std::error_code ignored;
  if (settings_.keep.empty()) fs::remove_all(folder_, ignored);
}

std::optional<std::string> Runner::run(const Variant& variant, const std::string& occasion) {
  const Clock::time_point start = Clock::now();
  if (interrupted() || start >= settings_.budget_end) return std::nullopt;
  // Every run's file has the same name, which a policy may make a dimension.
  const std::string folder = fs::path(folder_) / variant.name / occasion;
  make_folder(folder);
  last_log_ = folder + (settings_.output.empty() ? "/output.log" : ".log");
  const Clock::time_point deadline =
      settings_.timeout ? std::min(settings_.budget_end, start + *settings_.timeout)
                        : settings_.budget_end;
  const Exit exit = run_shell_command(variant.command, last_log_, deadline, signals_);
  std::string results = settings_.output.empty() ? last_log_ : collect_output(folder);

  const bool out_of_budget = exit.ending == Ending::timed_out && deadline == settings_.budget_end;
  if (exit.ending == Ending::interrupted || out_of_budget) return std::nullopt;
  if (exit.ending != Ending::exited || exit.number != 0) throw failure(variant, exit, last_log_);
  if (results.empty()) {
    throw Error({settings_.output}, fmt::format("the {} command didn't write this", variant.name),
                "give --output the path that both commands write, or leave it out if they print "
                "their results");
  }
  return results;
}

// Moved away, so that no run can append to an earlier one's results, or pass them off as its own.
std::string Runner::collect_output(const std::string& folder) const {
  if (!disk().has(settings_.output) || is_empty_folder(settings_.output)) return {};
  const fs::path target = folder / fs::path(settings_.output).filename();
  std::error_code error;
  fs::copy(settings_.output, target, fs::copy_options::recursive, error);
  if (!error) fs::remove_all(settings_.output, error);
  if (error) {
    throw Error({settings_.output}, "can't move these results away: " + error.message(),
                "check the permissions, and the free space");
  }
  if (output_was_folder_) make_folder(settings_.output);
  return target;
}

std::string Runner::shortened(std::string text) const {
  const std::string prefix = folder_ + "/";
  for (std::size_t at = 0; settings_.keep.empty() && (at = text.find(prefix)) != std::string::npos;)
    text.erase(at, prefix.size());
  return text;
}

std::vector<std::string> Runner::last_lines() const {
  constexpr std::streamoff max_bytes = 1000;
  constexpr std::size_t max_lines = 6;
  std::ifstream log(last_log_, std::ios::binary | std::ios::ate);
  if (!log) return {};
  const bool is_cut = log.tellg() > max_bytes;
  log.seekg(std::max<std::streamoff>(0, log.tellg() - max_bytes));
  const std::string end{std::istreambuf_iterator<char>(log), {}};
  std::vector<std::string_view> lines = sdk::split(end, "\n");
  // The start of a line says whether its end is a secret.
  if (is_cut && lines.size() > 2) lines.erase(lines.begin());
  std::erase(lines, "");
  std::vector<std::string> last;
  for (const std::string_view line : std::span(lines).last(std::min(lines.size(), max_lines)))
    last.push_back(without_secrets(line));
  return last;
}

}  // namespace tokgate
