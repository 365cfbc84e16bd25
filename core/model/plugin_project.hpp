#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tokgate {

/// What `plugin new` writes.
struct PluginProject {
  std::filesystem::path folder;
  std::string kind;
  std::string language;
  std::string id{};
  std::vector<std::string> files{};
  bool replaces_bundled = false;

  bool is_compiled() const { return language != "yaml"; }
  std::string source() const { return is_compiled() ? "plugin." + language : id + ".yaml"; }
};

}  // namespace tokgate
