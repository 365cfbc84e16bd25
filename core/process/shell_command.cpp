#include "process/shell_command.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <thread>
#include <vector>

namespace tokgate {
namespace {

namespace fs = std::filesystem;

// The time between SIGTERM and SIGKILL, for a server to free its port and its GPU.
constexpr std::chrono::seconds grace(3);

// The command tells the watchdog its session before it starts, so it is never unwatched. That
// pipe ends only when this process has died without ending the command.
constexpr const char* launcher_script = R"(echo $$ >&0; exec /bin/sh -c "$0" </dev/null)";
constexpr const char* watchdog_script = R"(read -r id || exit; read -r _
for signal in TERM KILL; do
  [ -d /proc/self ] || kill -s $signal -- "-$id"
  for stat in /proc/[0-9]*/stat; do
    read -r line <"$stat" && set -- ${line##*) } && [ "$4" = "$id" ] && kill -s $signal "${line%% *}"
  done
  [ $signal = KILL ] || sleep 3
done)";

bool has_variable(const fs::path& process, const std::string& marker) {
  std::ifstream variables(process / "environ");
  for (std::string variable; std::getline(variables, variable, '\0');) {
    if (variable == marker) return true;
  }
  return false;
}

// The live processes of a session, and those with the marker. `timeout` and shells with job control
// start groups of their own in a session. Nothing where there is no /proc.
std::optional<std::vector<pid_t>> members_of(pid_t session, const std::string& marker) {
  std::error_code error;
  std::vector<pid_t> members;
  for (fs::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id <= 0) continue;
    if (::getsid(id) != session && (marker.empty() || !has_variable(entry->path(), marker)))
      continue;
    std::string status;
    std::getline(std::ifstream(entry->path() / "stat"), status, '\0');
    const std::size_t name_end = status.rfind(')');
    if (name_end != std::string::npos && status.compare(name_end, 3, ") Z") != 0)
      members.push_back(id);
  }
  return error ? std::nullopt : std::optional(members);
}

}  // namespace

ShellCommand::ShellCommand(const std::string& command, const std::string& log,
                           const ProcessOptions& options, std::string marker)
    : marker_(std::move(marker)) {
  // Appending keeps what is there when a command writes to /dev/stderr.
  const File output(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), log);
  if (output.descriptor() < 0) fail_on_file(log, "write it");
  const File nothing = File::open("/dev/null");
  watchdog_ = spawn({"/bin/sh", "-c", watchdog_script}, {},
                    {lifeline_.reader.descriptor(), nothing.descriptor(), nothing.descriptor()},
                    Attachment::detached);
  try {
    shell_ = spawn({"/bin/sh", "-c", launcher_script, command}, options,
                   {lifeline_.writer.descriptor(), output.descriptor(), output.descriptor()},
                   Attachment::detached);
  } catch (...) {
    end_watchdog();
    throw;
  }
}

ShellCommand::~ShellCommand() {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point kill_at = Clock::now() + grace;
  // A stopped process handles SIGTERM only after SIGCONT.
  for (bool alive = signal(SIGTERM) && signal(SIGCONT); alive && Clock::now() < kill_at + grace;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    exit();
    alive = signal(Clock::now() < kill_at ? 0 : SIGKILL);
  }
  exit();
  end_watchdog();
}

std::optional<Exit> ShellCommand::exit() {
  if (!exit_) exit_ = reaped(shell_, WNOHANG);
  return exit_;
}

void ShellCommand::end_watchdog() const {
  ::kill(watchdog_, SIGKILL);
  reaped(watchdog_, 0);
}

// Signals all of the command's processes. Returns whether there were any.
bool ShellCommand::signal(int number) const {
  const std::optional<std::vector<pid_t>> members = members_of(shell_, marker_);
  if (!members) return ::kill(-shell_, number) == 0;
  for (const pid_t member : *members) ::kill(member, number);
  return !members->empty();
}

}  // namespace tokgate
