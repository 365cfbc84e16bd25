// Taking values from a policy's YAML, with errors that name their line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/yaml.hpp"
#include "model/selector.hpp"

namespace tokgate {

class NodeReader {
 public:
  using Names = std::vector<std::string>;

  explicit NodeReader(std::string file) : file_(std::move(file)) {}

  const std::string& file() const { return file_; }
  Source at(const Yaml& node) const;
  [[noreturn]] void fail(const Yaml& node, const std::string& cause,
                         const std::string& advice) const;

  /// Null if the map lacks that key.
  static const Yaml* find(const Yaml& map, std::string_view key);
  const Yaml& required(const Yaml& map, std::string_view key, std::string_view example) const;
  void require_map(const Yaml& node, std::string_view example) const;
  void allow_keys(const Yaml& map, const Names& allowed) const;

  std::string text(const Yaml& node) const;
  /// One value, or a list of them.
  std::vector<const Yaml*> each(const Yaml& node) const;
  Names texts(const Yaml& node) const;
  double number(const Yaml& node) const;
  /// The value of a `where`.
  std::vector<Selector> selectors(const Yaml& node) const;

 private:
  std::string file_;
};

}  // namespace tokgate
