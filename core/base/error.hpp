#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace tokgate {

/// A place in a file. Either part may be unknown: empty, or 0.
struct Source {
  std::string file{};
  std::uint64_t line = 0;
};

inline std::string to_text(const Source& source) {
  return source.line == 0 ? source.file : source.file + ":" + std::to_string(source.line);
}

/// "run.log:4: this row is cut off".
inline std::string placed(const Source& source, const std::string& message) {
  return source.file.empty() ? message : to_text(source) + ": " + message;
}

struct Warning {
  std::string message;
  Source source{};
};

/// Anything that keeps a command from judging. It ends the command with exit code 2.
class Error : public std::runtime_error {
 public:
  Error(Source source, const std::string& cause, std::string advice)
      : std::runtime_error(cause), source_(std::move(source)), advice_(std::move(advice)) {}
  Error(const std::string& cause, std::string advice) : Error({}, cause, std::move(advice)) {}

  const Source& source() const { return source_; }
  const std::string& advice() const { return advice_; }

 private:
  Source source_;
  std::string advice_;
};

}  // namespace tokgate
