// From one file to a plugin.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "disk/tree.hpp"
#include "host/plugin.hpp"

namespace tokgate {

using PluginsById = std::map<std::string, Plugin>;

/// `path` is absolute.
Plugin load_library(const std::string& path);

/// The plugin that one of `known` makes of a YAML file. Nothing if it is another program's file.
/// A null `tree` is the disk.
std::optional<Plugin> load_definition(const std::string& path, const PluginsById& known,
                                      const Tree* tree);

}  // namespace tokgate
