#include "process/signals.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "process/watch.hpp"

namespace tokgate {
namespace {

volatile std::sig_atomic_t interruption = 0;
volatile std::sig_atomic_t wake_descriptor = -1;

// The pipe wakes a wait that begins just after the signal, which a flag alone would not.
void note_signal(int number) {
  const int saved = errno;
  if (number != SIGCHLD) {
    interruption = 1;
    note_interruption(number);
  }
  [[maybe_unused]] const ssize_t written = ::write(wake_descriptor, "", 1);
  errno = saved;
}

}  // namespace

Signals::Signals() : pipe_(open_pipe(O_NONBLOCK)) {
  interruption = 0;
  wake_descriptor = pipe_.writer.descriptor();
  struct sigaction action {};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < watched.size(); ++i) {
    ::sigaction(watched.at(i), nullptr, &previous_.at(i));
    const bool under_nohup = watched.at(i) == SIGHUP && previous_.at(i).sa_handler == SIG_IGN;
    if (!under_nohup) ::sigaction(watched.at(i), &action, nullptr);
  }
}

Signals::~Signals() {
  for (std::size_t i = 0; i < watched.size(); ++i)
    ::sigaction(watched.at(i), &previous_.at(i), nullptr);
}

bool Signals::interrupted() const { return interruption != 0; }

void Signals::wait_until(Clock::time_point deadline) const {
  using std::chrono::milliseconds;
  const auto left = std::clamp(std::chrono::ceil<milliseconds>(deadline - Clock::now()),
                               milliseconds(0), milliseconds(60'000));
  pollfd wake{pipe_.reader.descriptor(), POLLIN, 0};
  ::poll(&wake, 1, static_cast<int>(left.count()));
  std::array<char, 64> drained{};
  while (::read(pipe_.reader.descriptor(), drained.data(), drained.size()) > 0) {
  }
}

}  // namespace tokgate
