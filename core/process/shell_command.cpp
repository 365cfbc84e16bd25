#include "process/shell_command.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>
#include <system_error>
#include <thread>
#include <vector>

#include "disk/file.hpp"

namespace tokgate {
namespace {

// For a server to free its port and its GPU.
constexpr std::chrono::seconds grace(3);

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
                       Clock::time_point deadline, const Signals& signals,
                       const ProcessOptions& options) {
  const File nothing = File::open("/dev/null");
  // Appending keeps what is there when a command writes to /dev/stderr.
  const File output(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), log);
  if (output.descriptor() < 0) fail_on_file(log, "write it");
  const pid_t child =
      spawn({"/bin/sh", "-c", command}, options,
            {nothing.descriptor(), output.descriptor(), output.descriptor()}, Attachment::detached);
  std::optional<Exit> exit;
  while (!(exit = reaped(child, WNOHANG)) && !signals.interrupted() && Clock::now() < deadline)
    signals.wait_until(deadline);
  end_session(child, exit.has_value());
  if (signals.interrupted()) return {Ending::interrupted};
  return exit.value_or(Exit{Ending::timed_out});
}

}  // namespace tokgate
