// Running builds, servers and benchmarks, one at a time and within their time.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "process/shell_command.hpp"
#include "process/signals.hpp"
#include "run/cells.hpp"
#include "run/logs.hpp"
#include "run/output_path.hpp"

namespace tokgate {

struct RunSettings {
  /// The top of the user's checkout. Empty for the two commands of `ab`, which get no variables.
  std::string root{};
  std::string keep{};    ///< The folder for the logs; a temporary one if empty.
  std::string output{};  ///< What those two commands write; if empty, they print their results.
  std::optional<Clock::duration> timeout{};
  Clock::time_point budget_end = Clock::time_point::max();
  /// `is_step` if it is worth a line in a log, and not just on a terminal.
  std::function<void(const std::string& text, bool is_step)> progress{};
  /// Gets the last lines of the command that ends it all with an error.
  std::function<void(const std::vector<std::string>& lines)> show_output{};
};

/// Where, and as what, some cells are run.
struct Occasion {
  std::string directory{};  ///< The working directory, if it is another than tokgate's.
  std::string logs{};       ///< Such as "base/round-03".
  std::string side{};       ///< "base" or "new", if there are two.
  std::string title{};      ///< Such as "round 3 of 30".
  bool is_step = false;
};

/// What one cell left behind.
struct Output {
  const MatrixCell* cell;
  std::string side;
  std::string log;
  std::string results;         ///< The log, or a file or a folder.
  bool has_log_apart = false;  ///< The log isn't among the results.
};

/// A build, a server or a benchmark failed, or gave nothing that can be read.
struct CommandError : Error {
  CommandError(const Error& error, std::string its_log, std::string its_side = "",
               std::string its_cell = "")
      : Error(error),
        log(std::move(its_log)),
        side(std::move(its_side)),
        cell(std::move(its_cell)) {}
  std::string log;
  std::string side;
  std::string cell;  ///< Its folder.
};

/// Ctrl-C or the end of the budget.
struct Stopped : Error {
  using Error::Error;
};

class Runner {
 public:
  /// Throws if it would overwrite anything.
  explicit Runner(RunSettings settings);

  /// Does nothing for an empty command. `name` is the revision's.
  void build(const std::string& command, const std::string& directory, const std::string& name);
  /// Runs one of `server_groups`, and ends its server.
  std::vector<Output> run(std::span<const MatrixCell> group, const Occasion& occasion);
  /// The folder of the cell that wrote this file.
  std::string cell_of(const Source& source) const;
  /// The same for all that a finding rests on, which for a capacity is its whole sweep.
  std::set<std::string> cells_behind(const Finding& finding) const;

  void announce(const std::string& activity, bool is_step);
  /// For that long, or until a child ends.
  void pause(Clock::duration duration);
  /// What would be thrown for Ctrl-C or the budget.
  Stopped why_stopped() const;
  bool interrupted() const { return signals_.interrupted(); }
  const RunSettings& settings() const { return settings_; }

  /// Calls `work`. If that fails, the logs are kept and the failed command's last lines are shown.
  void keeping_logs(const std::function<void()>& work);
  Logs& logs() { return logs_; }

 private:
  struct RunningServer;

  void require_time() const;
  bool is_revision(const std::string& directory) const;
  Clock::time_point deadline() const;
  ProcessOptions options_for(const std::string& directory, const Fields& variables,
                             const std::string& out) const;
  Exit await(ShellCommand& command, Clock::time_point end, const RunningServer* server);
  RunningServer start_server(const MatrixCell& cell, const Occasion& occasion);
  Output run_cell(const MatrixCell& cell, const Occasion& occasion, const RunningServer* server);

  Signals signals_;
  RunSettings settings_;
  Logs logs_;
  std::optional<OutputPath> output_;
  int port_ = 0;
  std::map<std::string, std::string> cells_by_path_;
  std::string activity_;
  Clock::time_point activity_start_;
};

/// Calls `work` under `Runner::keeping_logs`, and says in its report where the logs are.
Report with_runner(const RunSettings& settings, const std::function<Report(Runner&)>& work);

}  // namespace tokgate
