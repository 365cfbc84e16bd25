#include "process/shell_command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

#include "base/error.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace tokgate {
namespace {

// For a server to free its port and its GPU.
constexpr std::chrono::seconds grace(3);

// In a session of its own, so that all that it starts can be ended, and nothing else.
pid_t spawn(std::string command, const std::string& log) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // Appending keeps what is there when a command writes to /dev/stderr.
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0666);
  posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

  std::string name = "sh";
  std::string flag = "-c";
  const std::array<char*, 4> words{name.data(), flag.data(), command.data(), nullptr};
  pid_t child = 0;
  const int code = posix_spawn(&child, "/bin/sh", &files, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (code != 0) {
    throw Error({log},
                "can't start /bin/sh with this log: " + std::generic_category().message(code),
                "check the folder's permissions, and the limit on processes");
  }
  return child;
}

// The live processes of a session. `timeout` and shells with job control start groups of their own
// in it. Nothing where there is no /proc.
std::optional<std::vector<pid_t>> members_of(pid_t session) {
  std::error_code error;
  std::vector<pid_t> members;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id <= 0 || ::getsid(id) != session) continue;
    std::string status;
    std::getline(std::ifstream(entry->path() / "stat"), status, '\0');
    const std::size_t name_end = status.rfind(')');
    if (name_end != std::string::npos && status.compare(name_end, 3, ") Z") != 0)
      members.push_back(id);
  }
  return error ? std::nullopt : std::optional(members);
}

// Whether there was anyone to get it.
bool signal_session(pid_t leader, int signal) {
  const std::optional<std::vector<pid_t>> members = members_of(leader);
  if (!members) return ::kill(-leader, signal) == 0;
  for (const pid_t member : *members) ::kill(member, signal);
  return !members->empty();
}

void end_session(pid_t leader, bool is_reaped) {
  const Clock::time_point end = Clock::now() + grace;
  for (bool alive = signal_session(leader, SIGTERM); alive && Clock::now() < end + grace;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    is_reaped = is_reaped || reaped(leader, WNOHANG);
    alive = signal_session(leader, Clock::now() < end ? 0 : SIGKILL);
  }
  if (!is_reaped) reaped(leader, WNOHANG);
}

}  // namespace

Exit run_shell_command(const std::string& command, const std::string& log,
                       Clock::time_point deadline, const Signals& signals) {
  const pid_t child = spawn(command, log);
  std::optional<Exit> exit;
  while (!(exit = reaped(child, WNOHANG)) && !signals.interrupted() && Clock::now() < deadline)
    signals.wait_until(deadline);
  end_session(child, exit.has_value());
  if (signals.interrupted()) return {Ending::interrupted};
  return exit.value_or(Exit{Ending::timed_out});
}

}  // namespace tokgate
