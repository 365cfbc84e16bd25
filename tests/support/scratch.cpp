#include "support/scratch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "disk/file.hpp"
#include "disk/writing.hpp"

namespace tokgate::test {

Scratch::Scratch()
    : folder_(std::filesystem::canonical(std::filesystem::temp_directory_path()) /
              "tokgate-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("no temporary folder");
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view content) const {
  replace_file(path(name), content);
  return path(name);
}

std::string Scratch::read(std::string_view name) const { return read_file(path(name), 64); }

std::string data(std::string_view name) {
  return read_file(SOURCE_DIR "/tests/data/" + std::string(name), 1);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos)
    throw std::logic_error("nothing to replace: " + std::string(from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace tokgate::test
