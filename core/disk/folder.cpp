#include "disk/folder.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>

#include "base/error.hpp"

namespace tokgate {

namespace fs = std::filesystem;

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error)
    throw Error({path}, "can't make this folder: " + error.message(),
                "check the path and its permissions");
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

std::string work_tree_top(const std::string& folder) {
  std::error_code ignored;
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (exists(above / ".git", ignored)) return above;
  }
  return folder;
}

std::vector<std::string> list_files(const std::string& folder, Depth depth) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || depth == Depth::flat) entry.disable_recursion_pending();
    // A dangling link is listed, so that reading it fails by name.
    std::error_code ignored;
    if (!hidden && (entry->is_regular_file(ignored) || !entry->exists(ignored))) {
      files.push_back(entry->path());
    }
  }
  if (error) {
    throw Error({folder}, "can't list this folder: " + error.message(),
                "check the path and its permissions");
  }
  std::sort(files.begin(), files.end());
  return files;
}

}  // namespace tokgate
