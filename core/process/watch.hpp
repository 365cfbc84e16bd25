// Running work that calls foreign code, which may crash, exit or never return.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "process/spawn.hpp"

namespace tokgate {

/// While it lives, that library's code is running, and the time limit applies. It reads no clock
/// and makes no system call. One inside another starts the time anew.
class ForeignCall {
 public:
  /// `input` has no file while the library is being loaded.
  /// The calls of one `series` have the same library and file, which are then noted only once.
  ForeignCall(std::string_view library, const Source& input, std::uint64_t series = 0);
  ForeignCall(const ForeignCall&) = delete;
  ForeignCall& operator=(const ForeignCall&) = delete;
  ~ForeignCall();

  static std::uint64_t new_series();

 private:
  void post() const;

  std::string_view library_;
  const Source& input_;
  std::uint64_t series_;
  const ForeignCall* outer_ = nullptr;
};

/// The libraries to name if the work dies outside any ForeignCall, since one of them may have
/// corrupted memory earlier.
void name_suspects(std::string_view libraries);

/// For a signal handler that lets the work wind down: a foreign call that hangs is then not waited
/// for, and the program dies of that signal.
void note_interruption(int signal);

struct Watched {
  std::optional<int> code{};  ///< What the work returned. If it never did, the rest says why.
  Exit exit{};
  std::string library{};  ///< Of the ForeignCall that it ended in, if any.
  Source input{};
  std::string suspects{};
};

/// Runs `work` in a child process, and returns in the parent alone. A signal that asks this
/// process to end goes to the child, and if that dies of it, so does this one.
Watched run_watched(const std::function<int()>& work, std::chrono::nanoseconds call_limit);

}  // namespace tokgate
