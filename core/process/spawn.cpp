#include "process/spawn.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "base/error.hpp"
#include "base/ranges.hpp"
#include "disk/file.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace tokgate {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

std::string content_of(File& file) {
  std::string content(file.size().value_or(0), '\0');
  ::lseek(file.descriptor(), 0, SEEK_SET);
  content.resize(file.read(content));
  return content;
}

}  // namespace

pid_t spawn(std::vector<std::string> words, const ProcessOptions& options,
            const std::array<int, 3>& streams, Attachment attachment) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!options.environment.contains(name) && !contains(options.unset, name))
      variables.emplace_back(*entry);
  }
  for (const auto& [name, value] : options.environment)
    variables.push_back(fmt::format("{}={}", name, value));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (std::size_t i = 0; i < streams.size(); ++i)
    posix_spawn_file_actions_adddup2(&files, streams.at(i), static_cast<int>(i));
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  sigaddset(&ignored_here, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  const int session = attachment == Attachment::detached ? POSIX_SPAWN_SETSID : 0;
  posix_spawnattr_setflags(&attributes, static_cast<short>(POSIX_SPAWN_SETSIGDEF | session));

  // Before glibc 2.29 a child can only inherit its directory.
  const bool moves = !options.directory.empty();
  const int here = moves ? open(".", O_RDONLY | O_CLOEXEC) : -1;
  pid_t child = 0;
  const int code = moves && (here < 0 || chdir(options.directory.c_str()) != 0)
                       ? errno
                       : posix_spawnp(&child, words[0].c_str(), &files, &attributes,
                                      pointers_to(words).data(), pointers_to(variables).data());
  if (here >= 0 && (fchdir(here) != 0 || close(here) != 0))
    throw std::system_error(errno, std::generic_category(), "fchdir");
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (code == 0) return child;
  throw Error({options.directory},
              fmt::format("can't start {}: {}", words[0], std::generic_category().message(code)),
              moves ? "check this folder, and that the program is on PATH"
                    : "install it, or add it to PATH");
}

std::optional<Exit> reaped(pid_t child, int options) {
  int status = 0;
  if (::waitpid(child, &status, options) != child) return std::nullopt;
  return WIFEXITED(status) ? Exit{Ending::exited, WEXITSTATUS(status)}
                           : Exit{Ending::killed, WTERMSIG(status)};
}

Captured capture(std::vector<std::string> words, std::string_view input,
                 const ProcessOptions& options) {
  // Unlike a pipe, a file never fills up, so neither side waits for the other.
  File in = File::temporary();
  File out = File::temporary();
  File err = File::temporary();
  in.write(input);
  ::lseek(in.descriptor(), 0, SEEK_SET);
  const pid_t child =
      spawn(std::move(words), options, {in.descriptor(), out.descriptor(), err.descriptor()},
            Attachment::attached);
  int status = -1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {status == 0, content_of(out), content_of(err)};
}

}  // namespace tokgate
