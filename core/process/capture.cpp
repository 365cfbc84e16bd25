#include "process/capture.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace tokgate {
namespace {

std::string content_of(File& file) {
  std::string content(static_cast<std::size_t>(::lseek(file.descriptor(), 0, SEEK_END)), '\0');
  ::lseek(file.descriptor(), 0, SEEK_SET);
  content.resize(file.read(content));
  return content;
}

}  // namespace

File nameless_file() {
  std::error_code ignored;
  std::string path = std::filesystem::temp_directory_path(ignored) / "tokgate-XXXXXX";
  const int descriptor = ::mkstemp(path.data());
  if (descriptor < 0) {
    throw Error({path}, "can't make a temporary file: " + std::generic_category().message(errno),
                "set TMPDIR to a folder that you can write to");
  }
  ::unlink(path.c_str());
  return {descriptor, path};
}

Captured capture(std::vector<std::string> words, std::string_view input) {
  std::array streams{nameless_file(), nameless_file(), nameless_file()};
  streams[STDIN_FILENO].write(input);
  ::lseek(streams[STDIN_FILENO].descriptor(), 0, SEEK_SET);
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (std::size_t i = 0; i < streams.size(); ++i)
    posix_spawn_file_actions_adddup2(&files, streams.at(i).descriptor(), static_cast<int>(i));
  pid_t child = 0;
  const int code =
      posix_spawnp(&child, words[0].c_str(), &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (code != 0) {
    throw Error(fmt::format("can't start {}: {}", words[0], std::generic_category().message(code)),
                "install it, or add it to PATH");
  }
  int status = -1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {status == 0, content_of(streams[STDOUT_FILENO]), content_of(streams[STDERR_FILENO])};
}

}  // namespace tokgate
