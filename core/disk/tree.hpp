// Where policies and baselines are read from: the disk, or something that stands in for it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace tokgate {

/// Paths are as the user would give them on disk. This class itself is the disk.
class Tree {
 public:
  Tree() = default;
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  virtual ~Tree() = default;

  /// A dangling link counts, so that it is an error and no default takes its place.
  virtual bool has(const std::string& path) const;
  virtual bool is_folder(const std::string& path) const;
  virtual bool is_same(const std::string& a, const std::string& b) const;
  /// Sorted, without subfolders and hidden files. Empty if it is no folder.
  virtual std::vector<std::string> files_in(const std::string& folder) const;
  /// Refuses a file of more than `max_mib`. Errors name the path as it was given.
  virtual std::string read(const std::string& path, std::size_t max_mib) const;
  /// For messages.
  virtual std::string name_of(const std::string& path) const { return path; }
};

const Tree& disk();

}  // namespace tokgate
