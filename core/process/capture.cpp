#include "process/capture.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"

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

Captured capture(std::vector<std::string> words, std::string_view input,
                 const ProcessOptions& options) {
  std::array streams{nameless_file(), nameless_file(), nameless_file()};
  streams[STDIN_FILENO].write(input);
  ::lseek(streams[STDIN_FILENO].descriptor(), 0, SEEK_SET);
  const pid_t child =
      spawn(std::move(words), options,
            {streams[0].descriptor(), streams[1].descriptor(), streams[2].descriptor()},
            Attachment::attached);
  int status = -1;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {status == 0, content_of(streams[STDOUT_FILENO]), content_of(streams[STDERR_FILENO])};
}

}  // namespace tokgate
