// From one file to a plugin.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "host/plugin.hpp"

namespace tokgate {

using PluginsById = std::map<std::string, Plugin>;

/// `path` is absolute.
Plugin load_library(const std::string& path);

/// The plugin that one of `known` makes of a YAML file. Nothing if it is another program's file.
std::optional<Plugin> load_definition(const std::string& path, const PluginsById& known);

}  // namespace tokgate
