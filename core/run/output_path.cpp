#include "run/output_path.hpp"

#include <filesystem>

#include "disk/folder.hpp"
#include "disk/tree.hpp"
#include "run/logs.hpp"

namespace tokgate {

namespace fs = std::filesystem;

OutputPath::OutputPath(const std::string& path, const std::string& logs)
    : path_(fs::path(path).lexically_normal()) {
  while (path_.size() > 1 && path_.ends_with('/')) path_.pop_back();
  // One that holds the working directory, or the logs, must never be moved.
  was_folder_ = is_empty_folder(path_) && !is_same_file(path_, ".") && !is_same_file(path_, logs);
  if (disk().has(path_) && !was_folder_) {
    throw Error({path_}, "this is there already, and would be taken for a command's results",
                "move it away, or give the commands and --output another name");
  }
}

std::string OutputPath::move_to(const std::string& folder) const {
  if (!disk().has(path_) || is_empty_folder(path_)) return {};
  const fs::path target = folder / fs::path(path_).filename();
  std::error_code error;
  fs::copy(path_, target, fs::copy_options::recursive, error);
  if (!error) fs::remove_all(path_, error);
  if (error) {
    throw Error({path_}, "can't move these results away: " + error.message(),
                "check the permissions, and the free space");
  }
  if (was_folder_) make_folder(path_);
  return target;
}

}  // namespace tokgate
