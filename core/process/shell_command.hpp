#pragma once

#include <optional>
#include <string>

#include "disk/file.hpp"
#include "process/spawn.hpp"

namespace tokgate {

/// A command that runs in /bin/sh, with no input and no terminal, and both of its streams in a log.
/// Whatever it has started ends with this object, or else with this process, even a killed one.
class ShellCommand {
 public:
  /// `marker` is one of its variables, as NAME=VALUE, that no other process has. If there is one,
  /// it also finds the daemons that have left the command's session.
  ShellCommand(const std::string& command, const std::string& log,
               const ProcessOptions& options = {}, std::string marker = {});
  ShellCommand(const ShellCommand&) = delete;
  ShellCommand& operator=(const ShellCommand&) = delete;
  ~ShellCommand();

  /// How the shell ended, if it has. It doesn't wait.
  std::optional<Exit> exit();
  /// Whether any process of it is left, such as one in the background.
  bool has_processes() const { return signal(0); }

 private:
  bool signal(int number) const;
  void end_watchdog() const;

  std::string marker_;
  pid_t shell_ = 0;
  std::optional<Exit> exit_;
  pid_t watchdog_ = 0;
  Pipe lifeline_ = open_pipe();
};

}  // namespace tokgate
