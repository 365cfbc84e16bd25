#include "disk/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"

namespace tokgate {

void fail_on_file(const std::string& name, std::string_view action) {
  const int code = errno;
  const char* advice = "check the path and its permissions";
  if (code == ENOENT) advice = "check the path, and that the step which makes it has run";
  if (code == EISDIR) advice = "name a file, not a folder";
  if (code == ENOSPC || code == EFBIG || code == EDQUOT)
    advice = "free some space and run it again";
  if (code == EPIPE) advice = "let the reading program take all of the output";
  throw Error({name}, fmt::format("can't {}: {}", action, std::generic_category().message(code)),
              advice);
}

File File::open(const std::string& path) {
  const int descriptor =
      path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail_on_file(display_name(path), "read it");
  return {descriptor, display_name(path)};
}

File File::temporary() {
  std::error_code ignored;
  std::string path = std::filesystem::temp_directory_path(ignored) / "tokgate-XXXXXX";
  const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail_on_file(path, "write a temporary file (TMPDIR says where)");
  ::unlink(path.c_str());
  return {descriptor, path};
}

File::~File() { ::close(descriptor_); }

std::optional<std::uint64_t> File::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return static_cast<std::uint64_t>(status.st_size);
}

std::size_t File::read(std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t got = ::read(descriptor_, buffer.data() + filled, buffer.size() - filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail_on_file(name_, "read it");
    if (got > 0) filled += static_cast<std::size_t>(got);
  }
  bytes_read_ += filled;
  return filled;
}

void File::rewind() {
  if (::lseek(descriptor_, -static_cast<off_t>(bytes_read_), SEEK_CUR) < 0)
    fail_on_file(name_, "read it");
  bytes_read_ = 0;
}

std::string File::peek(std::uint64_t offset, std::size_t size, std::size_t spare) const {
  return read_at(static_cast<std::uint64_t>(::lseek(descriptor_, 0, SEEK_CUR)) + offset, size,
                 spare);
}

std::string File::read_at(std::uint64_t offset, std::size_t size, std::size_t spare) const {
  std::string bytes(size + spare, '\0');
  const ssize_t got = ::pread(descriptor_, bytes.data(), size, static_cast<off_t>(offset));
  if (got < 0) fail_on_file(name_, "read it");
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = ::write(descriptor_, bytes.data(), bytes.size());
    if (put < 0 && errno != EINTR) fail_on_file(name_, "write it");
    if (put > 0) bytes.remove_prefix(static_cast<std::size_t>(put));
  }
}

void File::sync() {
  // Some file systems can't sync, which is no reason to give up.
  if (::fsync(descriptor_) != 0 && errno != EINVAL && errno != ENOTSUP)
    fail_on_file(name_, "write it");
}

Pipe open_pipe(int flags) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) {
    throw Error("can't make a pipe: " + std::generic_category().message(errno),
                "raise the limit on open files");
  }
  for (const int descriptor : ends) {
    ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    ::fcntl(descriptor, F_SETFL, flags);
  }
  return {{ends[0], "a pipe"}, {ends[1], "a pipe"}};
}

std::string display_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

void require_at_most(std::size_t mib, std::uint64_t bytes, const std::string& name) {
  if (bytes <= mib << 20) return;
  throw Error({name}, fmt::format("it is larger than the limit of {} MiB", mib),
              "check that this is the right file");
}

std::string read_file(const std::string& path, std::size_t max_mib) {
  File file = File::open(path);
  const std::uint64_t expected = file.size().value_or(0);
  require_at_most(max_mib, expected, file.name());
  std::string content;
  // A byte more than its size shows the end in one call. A pipe has no size, and a file may grow.
  for (std::size_t wanted = expected + 1;; wanted = 1 << 16) {
    const std::size_t size = content.size();
    content.resize(size + wanted);
    const std::size_t got = file.read({content.data() + size, wanted});
    content.resize(size + got);
    require_at_most(max_mib, content.size(), file.name());
    if (got < wanted) return content;
  }
}

void write_standard_output(std::string_view text) {
  File(::dup(STDOUT_FILENO), "standard output").write(text);
}

void write_standard_error(const std::string& text) {
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

}  // namespace tokgate
