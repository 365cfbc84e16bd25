#include "disk/writing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>

#include "base/error.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

File open_for_writing(const std::string& path, int flags, const std::string& name) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) fail_on_file(name, "write it");
  return {descriptor, name};
}

std::string folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

// Links such as /dev/stdout stand for an open file, which must not be swapped for another.
fs::path behind_links(fs::path path) {
  constexpr int max_links = 40;
  std::error_code error;
  for (int i = 0; i < max_links && fs::is_symlink(path, error); ++i) {
    const std::string folder = fs::canonical(folder_of(path), error);
    if (error || folder.starts_with("/proc/") || folder == "/dev" || folder == "/dev/fd") break;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

// The file gets its name only when it is whole. False where the system has no such files.
bool link_whole([[maybe_unused]] const std::string& path, [[maybe_unused]] std::string_view content,
                [[maybe_unused]] const std::string& name) {
#ifdef O_TMPFILE
  const int descriptor = ::open(folder_of(path).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return false;
  File file(descriptor, name);
  file.write(content);
  file.sync();
  const std::string handle = fmt::format("/proc/self/fd/{}", descriptor);
  return ::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
#else
  return false;
#endif
}

void write_new(const std::string& path, std::string_view content, const std::string& name) {
  if (link_whole(path, content, name)) return;
  File file = open_for_writing(path, O_CREAT | O_EXCL, name);
  try {
    file.write(content);
    file.sync();
  } catch (const Error&) {
    ::unlink(path.c_str());
    throw;
  }
}

// So that the name outlasts a loss of power too.
void sync_folder(const std::string& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) ::fsync(File(descriptor, folder).descriptor());
}

}  // namespace

void replace_file(const std::string& path, std::string_view content) {
  const fs::path target = behind_links(path);
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(target, ignored);
  // A link may lead to a file that can be written, but not swapped.
  const bool is_fixed = target != path && ::access(folder_of(target).c_str(), W_OK) != 0;
  if (fs::exists(status) && (!fs::is_regular_file(status) || is_fixed))
    return open_for_writing(path, O_CREAT | O_TRUNC, path).write(content);

  const fs::path folder = folder_of(target);
  try {
    make_folder(folder);
  } catch (const Error& error) {
    throw Error({path}, fmt::format("can't write it: {}", placed(error.source(), error.what())),
                error.advice());
  }
  if (fs::exists(status) || !link_whole(target, content, path)) {
    const std::string temporary =
        folder / fmt::format(".tokgate-{:08x}.tmp", std::random_device()());
    write_new(temporary, content, path);
    if (fs::exists(status)) fs::permissions(temporary, status.permissions(), ignored);
    if (::rename(temporary.c_str(), target.c_str()) != 0) {
      const int code = errno;
      ::unlink(temporary.c_str());
      // The file is a mount of its own, as in a container.
      if (code == EBUSY) return open_for_writing(path, O_TRUNC, path).write(content);
      errno = code;
      fail_on_file(path, "write it");
    }
  }
  sync_folder(folder);
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(behind_links(path), ignored);
  return fs::exists(status) && !fs::is_regular_file(status);
}

void create_file(const std::string& path, std::string_view content) {
  write_new(path, content, path);
}

void append_to_file(const std::string& path, std::string_view content) {
  open_for_writing(path, O_CREAT | O_APPEND, path).write(content);
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0 && errno != ENOENT) fail_on_file(path, "delete it");
}

}  // namespace tokgate
