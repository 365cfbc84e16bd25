#include "run/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/duration.hpp"
#include "base/ranges.hpp"
#include "disk/folder.hpp"
#include "disk/writing.hpp"
#include "git/program.hpp"
#include "process/port.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

bool succeeded(const Exit& exit) { return exit.ending == Ending::exited && exit.number == 0; }

std::string ending_text(const Exit& exit) {
  if (exit.ending == Ending::timed_out) return "ran past its --timeout, and was ended";
  return fmt::format("{} {}",
                     exit.ending == Ending::killed ? "was killed by signal" : "exited with code",
                     exit.number);
}

// What works in the user's checkout may fail in a revision's, which lacks untracked files.
Error failure(const std::string& subject, const Exit& exit, const std::string& log,
              bool is_in_revision) {
  return {{log},
          subject + " " + ending_text(exit),
          exit.ending == Ending::timed_out ? "raise --timeout, or see why it hangs"
          : is_in_revision ? "read that log. It ran in a clean checkout, so reach files that "
                             "aren't in git through $TOKGATE_ROOT"
                           : "read that log, or run the command by itself"};
}

// No other command has its TOKGATE_OUT, so that marks the daemons which it starts.
std::unique_ptr<ShellCommand> start(const std::string& command, const std::string& log,
                                    const ProcessOptions& options) {
  const auto out = options.environment.find("TOKGATE_OUT");
  return std::make_unique<ShellCommand>(
      command, log, options,
      out == options.environment.end() ? "" : out->first + "=" + out->second);
}

// "the new benchmark 'serve, concurrency=8'".
std::string subject_of(const MatrixCell& cell, const std::string& side) {
  return fmt::format("the {}{}{}", side, side.empty() ? "" : " ",
                     cell.benchmark.empty() ? "command" : "benchmark '" + title_of(cell) + "'");
}

std::string activity_of(const Occasion& occasion, const std::string& doing) {
  return occasion.title.empty() ? doing : occasion.title + ": " + doing;
}

}  // namespace

struct Runner::RunningServer {
  std::unique_ptr<ShellCommand> command;
  std::string log;
  std::string side;
  const MatrixCell* cell;

  [[noreturn]] void fail(const std::string& what, const std::string& advice) const {
    throw CommandError(
        {{log}, fmt::format("the server of {} {}", subject_of(*cell, side), what), advice}, log,
        side, cell->folder);
  }

  // One that was put in the background lives as long as any of its processes.
  void require_alive() const {
    const std::optional<Exit> exit = command->exit();
    if (!exit || (succeeded(*exit) && command->has_processes())) return;
    fail(ending_text(*exit), succeeded(*exit) ? "have `start` keep it in the foreground"
                                              : "read that log, or start the server by itself");
  }
};

Runner::Runner(RunSettings settings) : settings_(std::move(settings)), logs_(settings_.keep) {
  if (!settings_.output.empty()) output_.emplace(settings_.output, logs_.folder());
}

void Runner::build(const std::string& command, const std::string& directory,
                   const std::string& name) {
  if (command.empty()) return;
  announce("building " + name, true);
  std::string file = "build-" + name + ".log";
  std::ranges::replace(file, ' ', '-');
  const std::string log = fs::path(logs_.folder()) / file;
  // With no marker, since a compiler's cache may start a daemon that other builds share.
  ShellCommand shell(command, log, options_for(directory, {}, ""));
  const Exit exit = await(shell, deadline(), nullptr);
  if (!succeeded(exit))
    throw CommandError(failure("the build of " + name, exit, log, is_revision(directory)), log);
}

std::vector<Output> Runner::run(std::span<const MatrixCell> group, const Occasion& occasion) {
  if (!settings_.root.empty()) port_ = free_port();
  std::optional<RunningServer> server;
  if (group.front().server) server = start_server(group.front(), occasion);
  std::vector<Output> outputs;
  for (const MatrixCell& cell : group) {
    if (server) server->cell = &cell;
    outputs.push_back(run_cell(cell, occasion, server ? &*server : nullptr));
  }
  return outputs;
}

Runner::RunningServer Runner::start_server(const MatrixCell& cell, const Occasion& occasion) {
  announce(activity_of(occasion, "starting the server of " + subject_of(cell, occasion.side)),
           occasion.is_step);
  const fs::path folder = fs::path(logs_.folder()) / "servers" / occasion.logs / cell.folder;
  const std::string log = folder / "server.log";
  RunningServer server{
      start(cell.server->start, log,
            options_for(occasion.directory, cell.server_variables, folder / "out")),
      log, occasion.side, &cell};
  const ProcessOptions probing =
      options_for(occasion.directory, cell.server_variables, folder / "ready");
  const Clock::time_point began = Clock::now();
  const Clock::time_point end = std::min(deadline(), began + cell.server->timeout);
  for (Clock::duration gap = 20ms; Clock::now() < end;
       gap = std::min<Clock::duration>(gap * 3 / 2, 1s)) {
    remove_file(folder / "ready.log");
    if (succeeded(await(*start(cell.server->ready, folder / "ready.log", probing), end, &server)))
      return server;
    for (const auto next = std::min(end, Clock::now() + gap); Clock::now() < next;
         server.require_alive())
      pause(next - Clock::now());
  }
  server.fail(
      fmt::format("wasn't ready within {}", duration_text(end - began)),
      fmt::format("see {} for what `ready` printed, or raise {}", (folder / "ready.log").string(),
                  end < began + cell.server->timeout ? "--timeout" : "the server's `timeout`"));
}

Output Runner::run_cell(const MatrixCell& cell, const Occasion& occasion,
                        const RunningServer* server) {
  const std::string subject = subject_of(cell, occasion.side);
  announce(activity_of(occasion, "running " + subject), occasion.is_step);
  // Every run's files have the same names, which a policy may make a dimension.
  fs::path folder = fs::path(logs_.folder()) / occasion.logs;
  if (!cell.folder.empty()) folder /= cell.folder;
  make_folder(folder);
  cells_by_path_.emplace(folder.string() + "/", cell.folder);
  const std::string log = folder.string() + (output_ ? ".log" : "/output.log");
  const std::string out = folder / "out";
  Output output{&cell, occasion.side, log, log, output_.has_value()};
  const auto collect = [&] {
    if (output_) output.results = output_->move_to(folder);
    if (is_folder(out) && !output_ && !list_files(out, Depth::recursive).empty())
      output.results = folder;
  };
  Exit exit;
  try {
    exit = await(*start(cell.command, log, options_for(occasion.directory, cell.variables, out)),
                 deadline(), server);
  } catch (const Stopped&) {
    collect();
    throw;
  }
  collect();
  if (server != nullptr) {
    // A client may see its server die a moment before this process does.
    for (const auto end = Clock::now() + 300ms; !succeeded(exit) && Clock::now() < end;)
      pause(end - Clock::now());
    server->require_alive();
  }
  if (!succeeded(exit))
    throw CommandError(failure(subject, exit, log, is_revision(occasion.directory)), log,
                       occasion.side, cell.folder);
  if (output.results.empty()) {
    throw CommandError({{settings_.output},
                        subject + " didn't write this",
                        "give --output the path that both commands write, or leave it out if they "
                        "print their results"},
                       log);
  }
  return output;
}

ProcessOptions Runner::options_for(const std::string& directory, const Fields& variables,
                                   const std::string& out) const {
  require_time();
  // The CI job's own credentials are nothing for the code under test.
  const std::vector<std::string> credentials{"TOKGATE_TOKEN", "TOKGATE_REMOTE"};
  if (settings_.root.empty()) return {.unset = credentials};
  ProcessOptions options{directory, {variables.begin(), variables.end()}, repository_variables};
  append_range(options.unset, credentials);
  options.unset.emplace_back("TOKGATE_OUT");
  options.environment["TOKGATE_ROOT"] = settings_.root;
  if (!directory.empty()) options.environment["PWD"] = directory;
  if (out.empty()) return options;
  make_folder(out);
  options.environment["TOKGATE_OUT"] = fs::absolute(out);
  options.environment["TOKGATE_PORT"] = std::to_string(port_);
  return options;
}

Exit Runner::await(ShellCommand& command, Clock::time_point end, const RunningServer* server) {
  for (;;) {
    if (interrupted()) throw why_stopped();
    if (const std::optional<Exit> exit = command.exit()) return *exit;
    if (server != nullptr) server->require_alive();
    if (Clock::now() >= end) return {Ending::timed_out};
    pause(end - Clock::now());
  }
}

bool Runner::is_revision(const std::string& directory) const {
  return !directory.empty() && !(directory + "/").starts_with(settings_.root + "/");
}

Clock::time_point Runner::deadline() const {
  return settings_.timeout ? Clock::now() + *settings_.timeout : Clock::time_point::max();
}

void Runner::require_time() const {
  if (interrupted() || Clock::now() >= settings_.budget_end) throw why_stopped();
}

Stopped Runner::why_stopped() const {
  if (interrupted())
    return {"it was interrupted before it could decide",
            "run it again; --budget TIME bounds the wait"};
  return {"the budget ran out before it could decide",
          "raise --budget, or make the benchmark shorter"};
}

void Runner::announce(const std::string& activity, bool is_step) {
  activity_ = activity;
  activity_start_ = Clock::now();
  if (settings_.progress) settings_.progress(activity, is_step);
}

void Runner::pause(Clock::duration duration) {
  require_time();
  const Clock::time_point now = Clock::now();
  if (settings_.progress && now - activity_start_ >= 1s)
    settings_.progress(fmt::format("[{}] {}", duration_text(now - activity_start_), activity_),
                       false);
  signals_.wait_until(
      std::min(settings_.budget_end, now + std::min<Clock::duration>(duration, 1s)));
}

std::string Runner::cell_of(const Source& source) const {
  auto found = cells_by_path_.upper_bound(source.file);
  if (found == cells_by_path_.begin()) return {};
  --found;
  if (!source.file.starts_with(found->first)) return {};
  return found->second;
}

std::set<std::string> Runner::cells_behind(const Finding& finding) const {
  std::set<std::string> folders{cell_of(finding.source)};
  if (!finding.capacity) return folders;
  for (const LoadPoint& point : finding.capacity->points) folders.insert(cell_of(point.source));
  return folders;
}

void Runner::keeping_logs(const std::function<void()>& work) {
  try {
    work();
  } catch (const CommandError& error) {
    logs_.keep();
    if (settings_.show_output) settings_.show_output(last_lines(error.log));
    throw;
  } catch (const Stopped&) {
    throw;
  } catch (const Error&) {
    // Ctrl-C reaches git too.
    if (interrupted()) throw why_stopped();
    if (!is_empty_folder(logs_.folder())) logs_.keep();
    throw;
  }
}

Report with_runner(const RunSettings& settings, const std::function<Report(Runner&)>& work) {
  Runner runner(settings);
  Report report;
  runner.keeping_logs([&] { report = work(runner); });
  runner.logs().account_for(report);
  return report;
}

}  // namespace tokgate
