#include "disk/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "model/error.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& name, std::string_view action) {
  const int code = errno;
  const char* advice = "check the path and its permissions";
  if (code == ENOENT) advice = "check the path, and that the step which makes it has run";
  if (code == ENOSPC || code == EFBIG || code == EDQUOT)
    advice = "free some space and run it again";
  if (code == EPIPE) advice = "let the reading program take all of the output";
  throw Error({name}, fmt::format("can't {}: {}", action, std::generic_category().message(code)),
              advice);
}

File open_for_writing(const std::string& path, int flags, const std::string& name) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) fail(name, "write it");
  return {descriptor, name};
}

}  // namespace

File File::open(const std::string& path) {
  const int descriptor =
      path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail(display_name(path), "read it");
  return {descriptor, display_name(path)};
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
    if (got < 0 && errno != EINTR) fail(name_, "read it");
    if (got > 0) filled += static_cast<std::size_t>(got);
  }
  bytes_read_ += filled;
  return filled;
}

std::string File::peek(std::uint64_t offset, std::size_t size, std::size_t spare) const {
  std::string bytes(size + spare, '\0');
  const off_t start = ::lseek(descriptor_, 0, SEEK_CUR) + static_cast<off_t>(offset);
  const ssize_t got = ::pread(descriptor_, bytes.data(), size, start);
  if (got < 0) fail(name_, "read it");
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = ::write(descriptor_, bytes.data(), bytes.size());
    if (put < 0 && errno != EINTR) fail(name_, "write it");
    if (put > 0) bytes.remove_prefix(static_cast<std::size_t>(put));
  }
}

void File::sync() {
  // Some file systems can't sync, which is no reason to give up.
  if (::fsync(descriptor_) != 0 && errno != EINVAL && errno != ENOTSUP) fail(name_, "write it");
}

std::string display_name(const std::string& path) { return path == "-" ? "<stdin>" : path; }

void require_at_most(std::size_t mib, std::uint64_t bytes, const std::string& name) {
  if (bytes <= mib << 20) return;
  throw Error({name}, fmt::format("it is larger than the limit of {} MiB", mib),
              "check that this is the right file");
}

std::string read_file(const std::string& path, std::size_t most_mib) {
  File file = File::open(path);
  const std::uint64_t expected = file.size().value_or(0);
  require_at_most(most_mib, expected, file.name());
  std::string content;
  // A byte more than its size shows the end in one call. A pipe has no size, and a file may grow.
  for (std::size_t wanted = expected + 1;; wanted = 1 << 16) {
    const std::size_t size = content.size();
    content.resize(size + wanted);
    const std::size_t got = file.read({content.data() + size, wanted});
    content.resize(size + got);
    require_at_most(most_mib, content.size(), file.name());
    if (got < wanted) return content;
  }
}

void replace_file(const std::string& path, std::string_view content) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    open_for_writing(path, O_CREAT | O_TRUNC, path).write(content);
    return;
  }
  const fs::path folder = fs::path(path).parent_path();
  if (!folder.empty()) fs::create_directories(folder, ignored);
  const std::string temporary = folder / fmt::format(".tokgate-{:08x}.tmp", std::random_device()());
  File file = open_for_writing(temporary, O_CREAT | O_EXCL, path);
  try {
    file.write(content);
    file.sync();
    if (::rename(temporary.c_str(), path.c_str()) != 0) fail(path, "write it");
  } catch (const Error&) {
    ::unlink(temporary.c_str());
    throw;
  }
}

void append_to_file(const std::string& path, std::string_view content) {
  open_for_writing(path, O_CREAT | O_APPEND, path).write(content);
}

void create_file(const std::string& path, std::string_view content) {
  File file = open_for_writing(path, O_CREAT | O_EXCL, path);
  try {
    file.write(content);
  } catch (const Error&) {
    ::unlink(path.c_str());
    throw;
  }
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail(path, "delete it");
}

void write_standard_output(std::string_view text) {
  File(::dup(STDOUT_FILENO), "standard output").write(text);
}

void write_standard_error(const std::string& text) {
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

}  // namespace tokgate
