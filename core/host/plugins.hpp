// All the plugins of one command.
#pragma once

#include <string>
#include <vector>

#include "disk/tree.hpp"
#include "host/plugin.hpp"

namespace tokgate {

struct PluginPlace {
  std::string path;  ///< A folder, or one plugin.
  std::string origin;
  const Tree* tree = nullptr;  ///< Where it is one YAML file, which needn't be on the disk.
};

struct Plugins {
  std::vector<Plugin> all;  ///< By id.
  Catalog metrics;
  EngineSettings engine_settings;
  std::vector<Warning> warnings;
  std::vector<Warning> skipped;  ///< Folders and YAML files that hold no plugin.
};

/// Loads every library and YAML file in those places. One in a later place replaces one with the
/// same id.
Plugins load_plugins(const std::vector<PluginPlace>& places);

/// Whether that file is loaded when its folder is.
bool is_plugin_name(std::string_view file);

/// The folder above the one that holds the running program.
std::string installation_prefix();

}  // namespace tokgate
