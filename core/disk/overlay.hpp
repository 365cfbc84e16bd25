#pragma once

#include <algorithm>

#include "disk/tree.hpp"

namespace tokgate {

/// A folder's files in two trees together, to be listed and then read. Where both trees have a
/// file, it is the upper's.
class Overlay : public Tree {
 public:
  Overlay(const Tree& upper, const Tree& lower) : upper_(upper), lower_(lower) {}

  bool is_folder(const std::string& path) const override {
    return upper_.is_folder(path) || lower_.is_folder(path);
  }
  std::vector<std::string> files_in(const std::string& folder) const override {
    const std::vector<std::string> below = lower_.files_in(folder);
    above_ = upper_.files_in(folder);
    std::vector<std::string> files;
    std::set_union(above_.begin(), above_.end(), below.begin(), below.end(),
                   std::back_inserter(files));
    return files;
  }
  std::string read(const std::string& path, std::size_t max_mib) const override {
    return owner_of(path).read(path, max_mib);
  }
  std::string name_of(const std::string& path) const override {
    return owner_of(path).name_of(path);
  }

 private:
  // By the last listing: asking a revision for each of thousands of names would be slow.
  const Tree& owner_of(const std::string& path) const {
    return std::ranges::binary_search(above_, path) ? upper_ : lower_;
  }

  const Tree& upper_;
  const Tree& lower_;
  mutable std::vector<std::string> above_;
};

}  // namespace tokgate
