#include "input/run_files.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <system_error>

#include "base/error.hpp"
#include "disk/file.hpp"
#include "disk/folder.hpp"

namespace tokgate {
namespace {

namespace fs = std::filesystem;

// Where names collide, each takes in another folder of its path.
void tell_apart(std::vector<RunFile>& files) {
  for (bool grown = true; grown;) {
    grown = false;
    std::map<std::string, std::size_t> uses;
    for (const RunFile& file : files) ++uses[file.name];
    for (RunFile& file : files) {
      const std::string path = fs::path(file.path).lexically_normal();
      if (uses[file.name] == 1 || file.name.size() + 2 > path.size()) continue;
      file.name = path.substr(path.rfind('/', path.size() - file.name.size() - 2) + 1);
      grown = true;
    }
  }
}

}  // namespace

std::vector<RunFile> run_files(const std::vector<std::string>& runs) {
  std::vector<RunFile> files;
  std::set<std::string> seen;
  const auto add = [&](const std::string& path, const std::string& name,
                       const std::string& folder) {
    std::error_code error;
    const std::string real = fs::canonical(path, error);
    if (seen.insert(error ? path : real).second) files.push_back({path, name, folder});
  };
  for (const std::string& run : runs) {
    if (run == "-" || !is_folder(run)) {
      add(run, fs::path(display_name(run)).filename(), {});
      continue;
    }
    const std::vector<std::string> found = list_files(run, Depth::recursive);
    if (found.empty())
      throw Error({run}, "this folder is empty",
                  "check that the benchmark ran, and where it writes");
    for (const std::string& path : found) add(path, fs::path(path).lexically_relative(run), run);
  }
  tell_apart(files);
  return files;
}

}  // namespace tokgate
