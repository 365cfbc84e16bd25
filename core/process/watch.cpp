#include "process/watch.hpp"

#include <sys/mman.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>
#include <utility>

#ifdef __linux__
#include <sys/prctl.h>
#endif
#ifdef TOKGATE_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

namespace tokgate {
namespace {

using std::chrono::nanoseconds;

struct SharedText {
  void assign(std::string_view text) { size = text.copy(bytes.data(), bytes.size()); }
  std::string text() const { return {bytes.data(), std::min(size, bytes.size())}; }

  std::size_t size;
  std::array<char, 4096> bytes;
};

// Shared memory, in which the child tells its parent what it is doing. While the child lives, the
// parent reads only the atomics.
struct Board {
  std::atomic<std::uint64_t> crossings;  ///< Foreign calls entered and left: odd inside one.
  std::atomic<int> interruption;         ///< A signal that the child has caught.
  bool completed;
  int code;
  std::uint64_t series;
  std::uint64_t line;
  SharedText library;
  SharedText input;
  SharedText suspects;
};

// Only in the child.
Board* board = nullptr;
const ForeignCall* innermost = nullptr;

constexpr std::array requests_to_end{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
volatile std::sig_atomic_t request = 0;

void note_request(int number) {
  if (number != SIGCHLD) request = number;
}

void cross() {
  board->crossings.store(board->crossings.load(std::memory_order_relaxed) + 1,
                         std::memory_order_release);
}

[[noreturn]] void fail_to_start() {
  throw Error("can't start a process: " + std::generic_category().message(errno),
              "raise the limits on processes and memory");
}

[[noreturn]] void be_child(const std::function<int()>& work,
                           [[maybe_unused]] pid_t parent) noexcept {
#ifdef __linux__
  // The child must not outlive a killed parent.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) std::_Exit(EXIT_FAILURE);
#endif
  const int code = work();
  static_cast<void>(std::fflush(nullptr));
  board->code = code;
  board->completed = true;
#ifdef TOKGATE_SANITIZE
  __lsan_do_leak_check();
#endif
  // With exit, foreign destructors would run unwatched.
  std::_Exit(code);
}

// Counts ticks, not time, so that a suspended job or machine doesn't look like a hang.
Exit await(pid_t child, const Board& shared, nanoseconds limit, const sigset_t& open) {
  const nanoseconds tick = std::min<nanoseconds>(limit, std::chrono::milliseconds(100));
  const timespec pause{0, static_cast<long>(tick.count())};
  sigset_t passed_on;
  sigemptyset(&passed_on);
  std::uint64_t seen = 0;
  for (nanoseconds stuck{}; stuck < limit;) {
    const std::optional<Exit> exit = reaped(child, WNOHANG);
    // Also after its end: a signal to the whole group may be waiting here.
    const timespec wait = exit ? timespec{} : pause;
    const bool ticked = ::pselect(0, nullptr, nullptr, nullptr, &wait, &open) == 0;
    if (const int number = request) {
      request = 0;
      sigaddset(&passed_on, number);
      if (!exit) ::kill(child, number);
    }
    if (exit && exit->ending == Ending::killed && sigismember(&passed_on, exit->number) == 1)
      return {Ending::interrupted, exit->number};
    if (exit) return *exit;
    const std::uint64_t now = shared.crossings.load(std::memory_order_acquire);
    if (now % 2 == 0 || now != seen) {
      stuck = {};
    } else if (ticked) {
      stuck += tick;
    }
    seen = now;
    if (shared.interruption != 0) limit = std::min<nanoseconds>(limit, std::chrono::seconds(1));
  }
  ::kill(child, SIGKILL);
  reaped(child, 0);
  return {shared.interruption == 0 ? Ending::timed_out : Ending::interrupted, shared.interruption};
}

Watched outcome_of(const Board& shared, Exit exit) {
  // A leak check may still turn the code into a failure, and nothing may turn it into 0.
  if (shared.completed && exit.ending == Ending::exited)
    return {.code = exit.number == 0 ? shared.code : exit.number};
  if (shared.crossings % 2 == 0) return {.exit = exit, .suspects = shared.suspects.text()};
  return {
      .exit = exit, .library = shared.library.text(), .input = {shared.input.text(), shared.line}};
}

}  // namespace

ForeignCall::ForeignCall(std::string_view library, const Source& input, std::uint64_t series)
    : library_(library), input_(input), series_(series) {
  if (board == nullptr) return;
  outer_ = std::exchange(innermost, this);
  if (outer_ != nullptr) cross();
  post();
}

ForeignCall::~ForeignCall() {
  if (board == nullptr) return;
  cross();
  innermost = outer_;
  if (outer_ != nullptr) outer_->post();
}

void ForeignCall::post() const {
  if (std::exchange(board->series, series_) != series_ || series_ == 0) {
    board->library.assign(library_);
    board->input.assign(input_.file);
  }
  board->line = input_.line;
  cross();
}

std::uint64_t ForeignCall::new_series() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void name_suspects(std::string_view libraries) {
  if (board != nullptr) board->suspects.assign(libraries);
}

void note_interruption(int signal) {
  if (board != nullptr) board->interruption = signal;
}

Watched run_watched(const std::function<int()>& work, nanoseconds call_limit) {
  void* memory =
      ::mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail_to_start();
  auto* shared = new (memory) Board;

  // Signals are blocked from before the fork, so that none is lost. Only pselect unblocks them.
  sigset_t held;
  sigset_t before;
  sigemptyset(&held);
  sigaddset(&held, SIGCHLD);
  for (const int number : requests_to_end) sigaddset(&held, number);
  ::sigprocmask(SIG_BLOCK, &held, &before);
  // While SIGCHLD is ignored, waitpid gets no status.
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child <= 0) {
    ::sigprocmask(SIG_SETMASK, &before, nullptr);
    if (child < 0) fail_to_start();
    board = shared;
    be_child(work, parent);
  }

  struct sigaction action {};
  action.sa_handler = note_request;
  ::sigaction(SIGCHLD, &action, nullptr);
  for (const int number : requests_to_end) ::sigaction(number, &action, nullptr);
  sigset_t open = before;
  sigdelset(&open, SIGCHLD);
  const Exit exit = await(child, *shared, call_limit, open);
  for (const int number : requests_to_end) static_cast<void>(std::signal(number, SIG_DFL));
  ::sigprocmask(SIG_SETMASK, &before, nullptr);
  if (exit.ending == Ending::interrupted) static_cast<void>(std::raise(exit.number));
  return outcome_of(*shared, exit);
}

}  // namespace tokgate
