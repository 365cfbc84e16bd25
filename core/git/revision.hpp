// The files of a git revision, read with the `git` program and without a checkout.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "disk/tree.hpp"

namespace tokgate {

/// Of the repository that holds the working directory. A path that leads out of it is read from
/// the disk, where no commit can change it. Links in the work tree are never followed.
class Revision : public Tree {
 public:
  /// Throws if git doesn't have it, with the command that would fetch it.
  explicit Revision(const std::string& ref);

  bool has(const std::string& path) const override;
  bool is_folder(const std::string& path) const override;
  bool is_same(const std::string& a, const std::string& b) const override;
  std::vector<std::string> files_in(const std::string& folder) const override;
  std::string read(const std::string& path, std::size_t max_mib) const override;
  /// As git would take it: "main:tokgate.yaml".
  std::string name_of(const std::string& path) const override;

  bool covers(const std::string& path) const { return inside(path).has_value(); }
  /// Short, as people write it.
  const std::string& name() const { return name_; }
  const std::string& commit() const { return commit_; }

 private:
  struct Object {
    std::string type{};  ///< "blob", "tree", "missing", or how a link went astray.
    std::string id{};
    std::string content{};
  };

  /// The path from the top of the repository.
  std::optional<std::string> inside(const std::string& path) const;
  const Object& object_at(const std::string& inner) const;
  void load(std::span<const std::string> inner_paths) const;

  std::string name_;
  std::string commit_;
  std::filesystem::path top_;
  std::filesystem::path prefix_;
  mutable std::map<std::string, Object> objects_;
};

}  // namespace tokgate
