#include "disk/tree.hpp"

#include <filesystem>

#include "disk/file.hpp"
#include "disk/folder.hpp"

namespace tokgate {

bool Tree::has(const std::string& path) const {
  std::error_code ignored;
  return exists(std::filesystem::symlink_status(path, ignored));
}

bool Tree::is_folder(const std::string& path) const { return tokgate::is_folder(path); }

bool Tree::is_same(const std::string& a, const std::string& b) const { return is_same_file(a, b); }

std::vector<std::string> Tree::files_in(const std::string& folder) const {
  return tokgate::is_folder(folder) ? list_files(folder, Depth::flat) : std::vector<std::string>();
}

std::string Tree::read(const std::string& path, std::size_t max_mib) const {
  return read_file(path, max_mib);
}

const Tree& disk() {
  static const Tree tree;
  return tree;
}

}  // namespace tokgate
